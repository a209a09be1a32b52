import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Connection } from '@temporalio/client';
import { addPastRuns } from '../support/past-runs.ts';
import { until, type World, writeFile } from '../support/world.ts';
import { numbered, openWorld } from '../support/worlds.ts';

const jsonOf =
  (world: World) =>
  async (...args: string[]) =>
    JSON.parse((await world.locus(...args, '--json')).stdout);

test('a run keeps what happened, its files and no secret, and is exported and replayed', async () => {
  const secret = 'planted-0123456789-secret';
  const markup = '<img src=x onerror=alert(1)>';
  const world = await openWorld({
    issues: [{ title: `Guide ${markup}` }, { title: 'Slow' }],
    env: { DEPLOY_TOKEN: secret },
  });
  const json = jsonOf(world);
  const opened = join(world.folder, 'opened');
  for (const name of ['xdg-open', 'open'])
    writeFile(join(world.agent.binFolder, name), `#!/bin/sh\necho "$@" >> ${opened}\n`);
  world.agent.script((call) => {
    if (world.issueOf(call) === 2) return { hang: 'silent' };
    call.tool('Bash', `curl -H ${secret}`, `token=${secret}`);
    call.write('scratch.txt', 'Soon gone\n');
    call.write('guide.md', `</pre>${markup}\u001B[2J\n`);
    call.shell(
      String.raw`rm scratch.txt; printf '\211PNG\377\n' > logo.png; echo : > run.txt; chmod +x run.txt`,
    );
    return `Wrote ${markup} with ${secret}.`;
  });
  await world.locus('run', '2', '--detach', '--model', 'opus');
  await world.agent.started();
  const [{ id, lanes }] = (await json('run', '1', '--model', 'sonnet')).runs;

  const shown = (await world.locus('runs', 'show', '1')).stdout;
  expect(shown).toMatch(/cost \$0\.01 · 1 call · 1\.1k tokens[^]*#1 +·*█+·* +\d+s +\*/);
  expect(shown).not.toMatch(/Slow|opus/);
  const { activity } = await json('runs', 'activity', id, '--search', 'SONNET curl');
  expect(activity).toMatchObject([{ job: '1', event: 'tool', text: 'Bash curl -H [redacted]' }]);
  const { events } = await json('runs', 'log', id);
  expect(events.map(({ type }) => type).join(' ')).toMatch(
    /^run-started .* call .*checkpoint .* pushed .*run-ended$/,
  );

  expect(world.worktrees().filter((path) => path.includes(id))).toEqual([]);
  const { outputs } = await json('runs', 'outputs', id);
  expect(outputs.map(({ change, path }) => `${change} ${path}`)).toEqual([
    'created guide.md',
    'created logo.png',
    'created run.txt',
  ]);
  const open = async (path: string) => {
    const { copy } = await json('runs', 'outputs', '1', '--open', path);
    const given = await until(() => existsSync(opened) && readFileSync(opened, 'utf8').trim());
    rmSync(opened);
    return { copy, given };
  };
  const logo = await open('logo.png');
  expect(logo.given).toBe(logo.copy);
  expect(readFileSync(logo.copy, 'latin1')).toBe('\x89PNG\xFF\n');
  const program = await open('run.txt');
  expect([join(program.copy, '..'), `-R ${program.copy}`]).toContain(program.given);

  const report = readFileSync((await json('runs', 'export', id, '-o', '../report.html')).path, 'utf8');
  for (const part of ['Graph', 'Timeline', 'Cost', 'Activity', 'Diff'])
    expect(report).toContain(`<h2>${part}`);
  expect(report).toContain('<ins>+&#60;/pre&#62;&#60;img src=x');
  // oxlint-disable-next-line no-control-regex
  expect(report).not.toMatch(/<(?:img|script|link|a)\b|\u001B/);
  const log = (await world.locus('logs', '#1', '--json')).stdout;
  expect(log).toContain('token=[redacted]');
  expect([report, log, JSON.stringify(events)].join()).not.toContain(secret);

  // A replay starts where the first run did, though the base has moved, and leaves that run's work alone.
  world.github.remote.commit({ 'later.txt': 'Later\n' });
  const [replay] = (await json('runs', 'replay', '1', '--model', 'haiku')).runs;
  const branch = `locus/replay-${replay.id}-issue-1`;
  expect(replay).toMatchObject({ status: 'done', lanes: [{ base: lanes[0].base, branch }] });
  expect(world.agent.calls.at(-1).model).toBe('haiku');
  expect(world.filesOn(branch)).toEqual(expect.arrayContaining(['guide.md']));
  expect(world.github.remote.oid('locus/issue-1')).toBe(lanes[0].head);
  expect(world.github.pullRequests).toHaveLength(1);

  // The Web UI is decoded only for the browser that brought the token.
  const ui = world.locus('ui', '1', '--no-open');
  const address = new URL(
    await new Promise((resolve) => ui.stdout.once('data', (line) => resolve(String(line)))),
  );
  const cookie = (await fetch(address, { redirect: 'manual' })).headers.get('set-cookie').split(';')[0];
  const ask = (path: string, init: RequestInit = {}) =>
    fetch(address.origin + path, { headers: { cookie }, ...init });
  const workflows = '/api/v1/namespaces/default/workflows';
  const query = "LocusRepository='github.com/acme/app' AND LocusKind='issues' AND LocusStatus='done'";
  const { executions } = await (await ask(`${workflows}?query=${encodeURIComponent(query)}`)).json();
  expect(executions).toHaveLength(1);
  expect(address.pathname).toContain(executions[0].execution.runId);

  const payloads: unknown[] = [];
  for (const workflow of ['run/issues-1', 'job/issue-1']) {
    const path = `${workflows}/${encodeURIComponent(`locus/github.com/acme/app/${workflow}`)}/history`;
    JSON.parse(await (await ask(path)).text(), (_, value) => (value?.data && payloads.push(value), value));
  }
  const post = { method: 'POST', body: JSON.stringify({ payloads }) };
  const decoded = await (await ask('/codec/decode', post)).json();
  const history = decoded.payloads.map(({ data }) => Buffer.from(data, 'base64')).join('\n');
  expect(history).toContain('"Push locus/issue-1"');
  expect(history).toContain(`"\`#1 Guide ${markup}\`"`);
  expect(history).toContain('curl -H [redacted]');
  expect(history).not.toContain(secret);
  for (const headers of [{}, { cookie: `${cookie}0` }, { cookie, origin: 'http://127.0.0.1:1' }])
    expect((await ask('/codec/decode', { ...post, headers })).status).toBe(403);
});

test('status says what needs the user, and clean frees only what exists elsewhere', async () => {
  const world = await openWorld({ issues: numbered(3) });
  const { github, locus } = world;
  const json = jsonOf(world);
  github.addMilestone({ title: 'Sign-in' });
  github.addIssue({ title: 'Later', milestone: 'Sign-in', labels: ['locus:queued'] });
  world.write('.locus/memory/conventions.md', '# Conventions\n\n- **Tabs**: Indent with tabs.\n');
  expect((await locus('status')).stdout).toMatch(
    /1 memory entry is not committed[^]*Sign-in +open +0 of 1 finished/,
  );
  expect(existsSync(join(world.locusHome, 'private/engine/state.json'))).toBe(false);

  const [merged] = (await json('run', '1')).runs;
  writeFile(join(github.remote.path, 'hooks/pre-receive'), '#!/bin/sh\nexit 1\n');
  const [unpushed] = (await json('run', '2')).runs;
  expect((await json('status')).needs).toMatchObject([
    { what: expect.stringContaining('is paused'), next: `locus runs resume ${unpushed.id}` },
    { what: expect.stringContaining('is ready for review'), next: merged.lanes[0].pullRequest.url },
    { what: expect.stringContaining('memory') },
  ]);
  await locus('runs', 'stop');
  github.mergePullRequest(merged.lanes[0].pullRequest.number, { deleteBranch: true });

  world.agent.script(() => ({ hang: 'silent' }));
  const [idle] = (await json('run', '3', '--detach')).runs;
  const { cwd } = await world.agent.started(3);
  await locus('runs', 'stop');
  const names = (items: { what: string }[]) =>
    items.map(({ what }) => what).filter((what) => /r[0-9a-f]{7}/.test(what));
  writeFile(join(cwd, 'edit.txt'), 'Not committed\n');
  expect(names((await json('clean')).kept)).toEqual([`worktree ${idle.id}-1`, `worktree ${unpushed.id}-1`]);
  rmSync(join(cwd, 'edit.txt'));
  expect(names((await json('clean', '--older-than', '1', '--dry-run')).freed)).toEqual([
    `worktree ${idle.id}-1`,
  ]);
  expect(existsSync(cwd)).toBe(true);

  // A clean-up that was cut short has deleted a job's history.
  const connection = await Connection.connect({ address: `127.0.0.1:${world.engine().port}` });
  const { workflowService: service } = connection;
  const [namespace, execution] = ['default', { workflowId: 'locus/github.com/acme/app/job/issue-1' }];
  await service.deleteWorkflowExecution({ namespace, workflowExecution: execution });
  await until(() => service.describeWorkflowExecution({ namespace, execution }).then(() => false, Boolean));
  await connection.close();
  for (const command of ['show', 'attach'])
    expect(await locus('runs', command, '1')).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining(merged.lanes[0].pullRequest.url),
    });

  // With its worktree gone, a ref is all that keeps the commit that was never pushed.
  rmSync(join(world.locusHome, 'worktrees', `${unpushed.id}-1`), { recursive: true });
  const { freed, kept } = await json('clean', '--older-than', '0');
  expect(names(freed)).toEqual([`worktree ${idle.id}-1`, `run ${idle.id}`, `run ${merged.id}`]);
  expect(names(kept)).toEqual([`run ${unpushed.id}`]);
  expect(world.worktrees()).toEqual([]);
  expect(world.git('for-each-ref', '--format=%(refname)', 'refs/locus/runs')).toBe(
    `refs/locus/runs/${unpushed.id}/2`,
  );
  expect((await locus('logs', '1')).stderr).toContain('No run has worked on #1');
  await until(async () => (await json('runs')).runs.length === 1);

  github.logOut();
  expect((await locus('status')).stdout).toMatch(/No run is open[^]*are not shown.*gh auth login/);
});

test('the last run is the one that began last, however many have ended after it', async () => {
  const world = await openWorld({ issues: numbered(2) });
  const json = jsonOf(world);
  const [first] = (await json('run', '1')).runs;
  await addPastRuns(world, 60);
  await until(async () => (await json('runs')).runs.length === 61);

  expect(await json('runs', 'show')).toMatchObject({ id: first.id });
  const [second] = (await json('run', '2')).runs;
  for (const [name, { id }] of Object.entries({ last: second, 1: first, [first.id]: first }))
    expect(await json('runs', 'show', name)).toMatchObject({ id });
  expect((await json('runs', 'list', '--limit', '3')).runs.map(({ id }) => id)).toEqual([
    second.id,
    first.id,
    'r0000001',
  ]);
  expect((await world.locus('runs', 'show', 'r00000')).stderr).toContain('Several runs start with r00000');
});
