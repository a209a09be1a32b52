import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createSecureServer } from 'node:http2';
import { type AddressInfo, connect } from 'node:net';
import { join } from 'node:path';
import { createServer } from 'node:tls';
import { isolatedTest } from '../support/isolated.ts';
import { type Pool, startPool } from '../support/pool.ts';
import { dispatched, reviewed, scriptTeam, teamJob } from '../support/team.ts';
import { startWorld, until, type World, type WorldOptions, writeFile } from '../support/world.ts';
import { gate, numbered } from '../support/worlds.ts';

let open: { world: World; pool: Pool } | undefined;

async function openPool(options: WorldOptions) {
  const world = await startWorld(options);
  open = { world, pool: await startPool(world) };
  return open;
}

afterEach(async () => {
  await open?.pool.close();
  await open?.world.close();
  open = undefined;
});

isolatedTest(
  'a sprint ends rightly when one worker is killed, and two are cut off and return',
  async () => {
    const { world, pool } = await openPool({
      issues: numbered(3, { body: 'Depends on: none', milestone: 'Launch' }),
      settings: {
        temporal: { failoverSeconds: 4 },
        commands: { verify: 'while [ "$WORKER" = killed ] && [ -e README.md ]; do sleep 0.5; done' },
      },
    });
    const [lateCable, thinkingCable] = await Promise.all([pool.cable(), pool.cable()]);
    const [killed, late, thinking] = await Promise.all([
      pool.worker('killed'),
      pool.worker('late', lateCable),
      pool.worker('thinking', thinkingCable),
    ]);
    const committed = join(world.folder, 'may-commit');
    writeFile(
      join(late.home, 'clones/github.com/acme/app/.git/hooks/pre-commit'),
      `#!/bin/sh\ntouch committing; until [ -e ${committed} ]; do sleep 0.2; done\n`,
    );
    world.agent.script(async (call) => {
      await world.agent.started(3);
      call.write(`issue-${world.issueOf(call)}.txt`, `by ${call.env.WORKER}`);
      return call.env.WORKER === 'thinking' ? { hang: 'silent' } : 'Done.';
    });
    const callOn = (worker: string) => world.agent.calls.find(({ env }) => env.WORKER === worker)!;

    const run = world.locus('run', '--sprint', 'Launch');
    await Promise.all([
      run.printed(`Verifying on ${killed.name}`),
      run.printed(`Committing on ${late.name}`),
    ]);
    await until(() => existsSync(join(callOn('late').cwd, 'committing')));
    killed.command.kill('SIGKILL');
    lateCable.cut();
    thinkingCable.cut();
    const spare = await pool.worker('spare');
    const { exitCode, stderr } = await run;

    expect({ exitCode, stderr }).toMatchObject({
      exitCode: 0,
      stderr: expect.stringContaining('takes it over, from its last checkpoint'),
    });
    const branch = 'locus/sprint-launch';
    const tip = world.github.remote.oid(branch);
    const authorOf = (worker: string) =>
      world.github.remote.git('show', `${branch}:issue-${world.issueOf(callOn(worker))}.txt`);
    expect(['killed', 'late', 'thinking'].map(authorOf)).toEqual(['by killed', 'by spare', 'by spare']);
    expect(world.agent.calls).toHaveLength(5);
    expect(world.github.remote.git('rev-list', '--count', `main..${branch}`)).toBe('3');
    expect(world.github.pullRequests).toMatchObject([{ head: branch, draft: false }]);
    expect(pool.sharedRefs()).toEqual([]);

    // One pushes a checkpoint after the end, and removes it on its return. The other stops its agent.
    await until(() => spare.worktrees().length === 0);
    writeFile(committed, '');
    await until(() => pool.sharedRefs().length > 0);
    lateCable.mend();
    thinkingCable.mend();
    await callOn('thinking').ended;
    await until(() => [pool.sharedRefs(), late.worktrees(), thinking.worktrees()].flat().length === 0);
    expect(world.github.remote.oid(branch)).toBe(tip);

    const logs = await world.locus('logs', String(world.issueOf(callOn('killed'))));
    expect(logs.stderr).toContain(`${killed.name} does not answer`);
    expect(logs.stdout).toContain(`issue-${world.issueOf(callOn('killed'))}.txt`);
  },
  300_000,
);

isolatedTest(
  'a run waits aloud for a worker, which confines it, keeps a secret at home, survives a restart and drains',
  async () => {
    const secret = 'dummy-7Hq2-secret-of-the-worker';
    const { world, pool } = await openPool({
      issues: numbered(1),
      settings: {
        temporal: { failoverSeconds: 2 },
        sandbox: { enabled: false, passEnv: ['DEPLOY_TOKEN'] },
        commands: { setup: 'test -z "$DEPLOY_TOKEN"', verify: 'test -z "$DEPLOY_TOKEN$LOCUS_POOL_KEY"' },
      },
    });
    const [first, second] = [gate(), gate()];
    world.agent.script(async (call) => {
      await (call.resumedSession ? second : first).opened;
      call.write('config.txt', call.resumedSession ? 'nothing secret' : secret);
    });
    const run = world.locus('run', '1');
    await run.printed('No worker with this key serves acme/app');
    const env = { DEPLOY_TOKEN: secret };
    const before = await pool.worker('only', { env });
    await world.agent.started();
    before.command.kill('SIGKILL');
    first.open();
    await run.printed('No worker has taken the next step');

    const worker = await pool.worker('only', { env });
    await world.agent.started(2);
    expect(pool.sharedRefs()).toEqual([]);
    worker.command.kill('SIGTERM');
    await worker.printed('Draining');
    const [workers, logs] = await Promise.all([world.locus('workers', '--json'), world.locus('logs', '1')]);
    second.open();

    expect(JSON.parse(workers.stdout).workers).toMatchObject([
      {
        name: before.name,
        state: 'draining',
        busy: [expect.stringMatching(/\/1$/)],
        repositories: ['acme/app'],
        sandbox: 'os',
      },
    ]);
    expect(logs.stdout).toContain('config.txt');
    expect(await run).toMatchObject({ exitCode: 0 });
    expect((await worker.command).exitCode).toBe(0);
    expect(world.agent.calls).toHaveLength(2);
    expect(world.github.remote.git('cat-file', '--batch-all-objects', '--batch')).not.toContain(secret);
    expect(JSON.parse((await world.locus('runs', '--json')).stdout).runs).toMatchObject([{ status: 'done' }]);
    expect(existsSync(join(world.locusHome, 'private/engine/state.json'))).toBe(false);
  },
  300_000,
);

isolatedTest('uncommitted files leave the machine only with --pool, and not for good', async () => {
  const { world, pool } = await openPool({});
  await pool.worker('only');
  scriptTeam(world, {
    dispatch: () => dispatched(teamJob('edit', 'lead', 'write')),
    edit: (call) => call.write('draft.txt', `${readFileSync(join(call.cwd, 'draft.txt'), 'utf8')}, and more`),
    review: () => reviewed(),
  });
  world.write('draft.txt', 'Uncommitted');
  const withAgent = { env: { PATH: `${world.agent.binFolder}:${world.env.PATH}` } };
  expect(await world.locusWith(withAgent, 'team', 'run', 'Extend it')).toMatchObject({ exitCode: 3 });
  expect(world.agent.calls.map(({ env }) => env.WORKER)).toEqual([undefined]);
  expect(pool.sharedRefs()).toEqual([]);

  const environments = () => readdirSync(join(world.locusHome, 'private/runs'));
  const before = environments();
  expect(await world.locus('team', 'run', 'Extend it now', '--pool')).toMatchObject({ exitCode: 3 });
  expect(await world.locus('team', 'approve', 'last')).toMatchObject({ exitCode: 0 });
  expect(environments()).toEqual(before);
  expect((await world.locus('team', 'run', 'Extend it now', '--pool')).stderr).toContain(
    'nothing is started',
  );
  expect(await world.locus('team', 'apply', 'last')).toMatchObject({ exitCode: 0 });
  expect(readFileSync(join(world.root, 'draft.txt'), 'utf8')).toBe('Uncommitted, and more');
  expect(pool.sharedRefs()).toEqual([]);
  expect(JSON.parse((await world.locus('runs', '--json')).stdout).runs).toHaveLength(2);
  expect((await world.locus('clean')).stderr).toContain("Only this machine's runs are cleaned");
  await world.locus('ui', '--no-open').printed("See the pool's with `locus runs`");
});

isolatedTest("a server is reached by mutual TLS or an API key, and only at Locus's own address", async () => {
  const { world, pool } = await openPool({});
  const file = (name: string) => join(world.folder, name);
  const openssl = (...args: string[]) =>
    execFileSync(
      'openssl',
      ['req', '-x509', '-nodes', '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', ...args],
      { cwd: world.folder, stdio: 'pipe' },
    );
  openssl('-subj', '/CN=ca', '-keyout', 'ca.key', '-out', 'ca.pem');
  openssl(
    '-subj',
    '/CN=pool.test',
    '-keyout',
    'leaf.key',
    '-out',
    'leaf.pem',
    '-CA',
    'ca.pem',
    '-CAkey',
    'ca.key',
    '-addext',
    'subjectAltName=DNS:pool.test',
    '-addext',
    'basicConstraints=CA:FALSE',
  );
  const [ca, cert, key] = ['ca.pem', 'leaf.pem', 'leaf.key'].map((name) => readFileSync(file(name)));
  const mutual = createServer({ ca, cert, key, requestCert: true, ALPNProtocols: ['h2'] }, (near) => {
    const far = connect(pool.port, '127.0.0.1');
    for (const socket of [near, far]) socket.unref().on('error', () => {});
    near.pipe(far).pipe(near);
  });
  const logins: unknown[] = [];
  const cloud = createSecureServer({ cert, key }).on('stream', (stream, headers) => {
    logins.push(headers.authorization);
    stream.respond(
      { 'content-type': 'application/grpc', 'grpc-status': 7, 'grpc-message': 'Refused' },
      { endStream: true },
    );
  });
  const [mutualEnv, cloudEnv] = await Promise.all(
    [mutual, cloud].map(async (server) => {
      await once(server.listen(0, '127.0.0.1').unref(), 'listening');
      return {
        LOCUS_TEMPORAL_ADDRESS: `127.0.0.1:${(server.address() as AddressInfo).port}`,
        TEMPORAL_TLS_SERVER_CA_CERT_PATH: file('ca.pem'),
        TEMPORAL_TLS_SERVER_NAME: 'pool.test',
      };
    }),
  );
  const env = {
    ...mutualEnv,
    TEMPORAL_TLS_CLIENT_CERT_PATH: file('leaf.pem'),
    TEMPORAL_TLS_CLIENT_KEY_PATH: file('leaf.key'),
  };
  const { name } = await pool.worker('only', { env });
  const workers = (more: object) => world.locusWith({ env: { ...more } }, 'workers');

  // The server knows a worker from its first poll.
  await until(async () => (await workers(env)).stdout.includes(name));
  expect((await workers(env)).stdout).toMatch(new RegExp(`${name} +ready +0 of 1`));
  expect((await workers({ ...cloudEnv, TEMPORAL_API_KEY: 'dummy-key' })).stderr).toMatch(
    /cannot be used.*Refused/,
  );
  expect(logins).toEqual(['Bearer dummy-key']);
  expect((await workers({ LOCUS_POOL_KEY: 'short' })).stderr).toContain('not 32 bytes');
  expect((await workers({ LOCUS_POOL_KEY: Buffer.alloc(32).toString('base64') })).stdout).toContain(
    'no worker with this key',
  );
  const stray = { LOCUS_TEMPORAL_ADDRESS: undefined, TEMPORAL_ADDRESS: `127.0.0.1:${pool.port}` };
  expect((await workers(stray)).stderr).toContain('No pool is set up');
  for (const server of [mutual, cloud]) server.close();
});
