import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Connection } from '@temporalio/client';
import { isolatedTest } from '../support/isolated.ts';
import { until, type World, writeFile } from '../support/world.ts';
import { gate, numbered, openWorld } from '../support/worlds.ts';

/** A run whose agent has begun, and goes on when the test says so. */
async function midAgent(settings = {}) {
  const world = await openWorld({ issues: numbered(1), settings });
  const held = gate();
  world.agent.script(async (call) => {
    if (call.resumedSession) return call.write('second-half.txt', 'done');
    call.write('first-half.txt', 'done');
    await held.opened;
    call.say('Nearly there.');
  });
  const run = world.locus('run', '1');
  const call = await world.agent.started();
  await until(() => world.log('1').includes('first-half.txt'));
  return { world, run, call, finish: held.open };
}

function expectOneOfEach(world: World) {
  expect(world.agent.calls).toHaveLength(1);
  expect(world.github.pullRequests).toMatchObject([{ head: 'locus/issue-1' }]);
  expect(world.strays()).toEqual([]);
}

isolatedTest.each(['worker', 'server'] as const)(
  'a %s killed in mid-agent does not call the agent again',
  async (role) => {
    const { world, run, finish } = await midAgent();
    world.kill(role);
    finish();

    expect((await run).exitCode).toBe(0);
    expectOneOfEach(world);
    expect(world.log('1').match(/first-half\.txt|Nearly there/g)).toEqual(['first-half.txt', 'Nearly there']);
  },
);

isolatedTest('a run that is terminated with no worker leaves no agent and no environment', async () => {
  const { world, call } = await midAgent();
  const connection = await Connection.connect({ address: `127.0.0.1:${world.engine().port}` });
  const { workflowService: service } = connection;
  const [namespace, workflowId] = ['default', 'locus/github.com/acme/app/run/issues-1'];
  process.kill(world.pidOf('worker'), 'SIGSTOP');
  await service.terminateWorkflowExecution({ namespace, workflowExecution: { workflowId } });
  const query = "ExecutionStatus = 'Terminated'";
  await until(
    async () => (await service.listWorkflowExecutions({ namespace, query })).executions.length === 2,
  );
  await connection.close();
  world.kill('worker');

  await call.ended;
  await until(() => readdirSync(join(world.locusHome, 'private/runs')).length === 0);
  expect(world.strays()).toEqual([]);
  expect(readFileSync(join(call.cwd, 'first-half.txt'), 'utf8')).toBe('done');
});

isolatedTest(
  'a killed CLI, and then a killed supervisor, leave a run that the same command attaches to',
  async () => {
    const { world, run, finish } = await midAgent();
    run.kill('SIGKILL');
    world.kill('supervisor');
    const again = world.locus('run', '1');
    await again.printed('Run r');
    finish();

    expect((await again).exitCode).toBe(0);
    expectOneOfEach(world);
  },
);

isolatedTest(
  'a worker killed between push and pull request, and after it, makes one pull request',
  async () => {
    const world = await openWorld({ issues: numbered(1) });
    const before = world.github.hold('POST pulls');
    const after = world.github.hold('POST pulls', { applied: true });
    const run = world.locus('run', '1');
    for (const request of [before, after]) {
      await request.reached;
      world.kill('worker');
      request.drop();
    }

    expect((await run).exitCode).toBe(0);
    expectOneOfEach(world);
  },
);

isolatedTest('a sleep longer than every timeout kills nothing and spends nothing', async () => {
  const limits = { timeoutMinutes: 0.25, silenceMinutes: 0.25 };
  const { world, run, call, finish } = await midAgent({ agent: limits });
  const pids = [run.pid!, call.pid, ...(['worker', 'server', 'supervisor'] as const).map(world.pidOf)];
  for (const pid of pids) process.kill(pid, 'SIGSTOP');
  await sleep(16_000); // The sleep under test.
  for (const pid of pids) process.kill(pid, 'SIGCONT');
  finish();

  expect((await run).exitCode).toBe(0);
  expectOneOfEach(world);
});

isolatedTest(
  "Ctrl-C ends the agent's whole family, and resume goes on in its worktree and session",
  async () => {
    const { world, run, call } = await midAgent();
    call.shell('(trap "" INT; touch started; exec sleep 1000) &');
    await until(() => readdirSync(call.cwd).includes('started'));
    run.kill('SIGINT');

    expect(await run).toMatchObject({ exitCode: 130, stdout: expect.stringContaining('locus run --resume') });
    expect(world.strays()).toEqual([]);
    expect((await world.locus('run', '1')).exitCode).toBe(3);
    expect((await world.locus('run', '--resume')).exitCode).toBe(0);
    expect(world.agent.calls[1]).toMatchObject({ cwd: call.cwd, resumedSession: call.session });
    expect(world.filesOn('locus/issue-1')).toEqual(
      expect.arrayContaining(['first-half.txt', 'second-half.txt']),
    );
  },
);

isolatedTest('after a reboot no model is called until the user resumes', async () => {
  const { world, run, call } = await midAgent();
  run.kill('SIGKILL');
  await world.locus('server', 'stop');
  for (const pid of world.strays()) process.kill(pid, 'SIGKILL');
  const bootId = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
  const runs = join(world.locusHome, 'private/runs');
  for (const name of readdirSync(runs, { recursive: true, encoding: 'utf8' }).filter((path) =>
    /(environment|record)$/.test(path),
  )) {
    writeFile(join(runs, name), readFileSync(join(runs, name), 'utf8').replace(bootId, 'an-earlier-boot'));
  }

  expect(await world.locus('run', '1')).toMatchObject({
    exitCode: 3,
    stdout: expect.stringContaining('has restarted'),
  });
  expect(world.agent.calls).toHaveLength(1);
  expect((await world.locus('run', '--resume')).exitCode).toBe(0);
  expect(world.agent.calls[1]).toMatchObject({ cwd: call.cwd, resumedSession: call.session });
  expect(world.filesOn('locus/issue-1')).toEqual(['README.md', 'first-half.txt', 'second-half.txt']);
});

test('an engine with nothing to do stops, and comes back unnoticed', async () => {
  const world = await openWorld({ issues: numbered(1), env: { LOCUS_IDLE_SECONDS: '2' } });
  world.agent.script(() => 'Which colour?');
  await world.locus('run', '1');
  await until(() => world.engine().retired);

  world.agent.script((call) => call.write('colour.txt', 'blue'));
  const patient = { env: { LOCUS_IDLE_SECONDS: undefined } };
  expect((await world.locusWith(patient, 'run', '--resume', '--note', 'Blue.')).exitCode).toBe(0);
  expect(world.filesOn('locus/issue-1')).toContain('colour.txt');
});
