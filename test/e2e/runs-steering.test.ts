import { once } from 'node:events';
import { gate, numbered, openWorld } from '../support/worlds.ts';

test('a run is paused, retried, reassigned, resumed and stopped from another terminal', async () => {
  const world = await openWorld({ issues: numbered(3) });
  const json = async (...args: string[]) => JSON.parse((await world.locus(...args, '--json')).stdout);
  const callsOn = (issue: number) => world.agent.calls.filter((call) => world.issueOf(call) === issue);
  expect((await world.locus('runs')).stdout).toContain('There are no runs yet');

  const first = gate();
  world.agent.script(async (call) => {
    const issue = world.issueOf(call);
    call.say(`Looking at #${issue}`);
    if (issue === 1 && callsOn(1).length === 1) await first.opened;
    if (issue === 3) return { hang: 'silent' };
    if (issue === 1 || call.provider === 'codex') call.write(`${issue}.txt`, 'Work\n');
    return `Did #${issue}.`;
  });
  const { runs } = await json('run', '1', '2', '--detach');
  const [{ id }] = runs;
  const following = world.locus('logs', '1', '-f');
  await Promise.all([world.agent.started(2), once(following.stdout, 'data')]);

  const paused = await world.locus('runs', 'pause', '#1');
  expect(paused).toMatchObject({ exitCode: 0, stdout: expect.stringContaining(`Run ${id} is paused`) });
  expect((await json('runs', 'list', '--open')).runs).toMatchObject([{ id, open: true }]);
  expect((await world.locus('runs', 'retry', 'nine')).stderr).toBe(
    'locus: This run has no job "nine". It has: 1, 2.',
  );

  // A retry lets the paused run go on. #2 changes nothing, so the run waits again.
  expect((await world.locus('runs', 'retry', '1')).exitCode).toBe(3);
  expect(world.github.pullRequests).toHaveLength(1);
  const resumed = await world.locus('runs', 'resume', '--note', 'Look again', '--budget', 'calls=30');
  expect(resumed.exitCode).toBe(3);
  expect(callsOn(2).at(-1).prompt).toContain('Look again');

  expect((await world.locus('runs', 'reassign', '2', 'codex/gpt-5')).exitCode).toBe(0);
  expect(callsOn(1)).toHaveLength(2);
  expect(await json('runs', 'show', id.slice(0, 5))).toMatchObject({
    status: 'done',
    budget: { calls: 30 },
    jobs: [
      { id: '1', status: 'landed', route: { provider: 'claude' } },
      { id: '2', status: 'landed', route: { provider: 'codex', model: 'gpt-5' }, access: 'write' },
    ],
  });
  expect((await json('runs', 'list', '--open')).runs).toEqual([]);
  const log = (await following).stdout;
  expect(log).toContain('#1  Looking at #1');
  expect(log).not.toContain('#2');

  const begun = world.agent.calls.length;
  await world.locus('run', '3', '--detach');
  const call = await world.agent.started(begun + 1);
  expect((await world.locus('runs', 'stop', '--job', '3')).stdout).toContain('#3 stops');
  await call.ended;
  expect((await world.locus('runs', 'stop')).stdout).toContain('has ended (stopped)');
  expect((await world.locus('runs', 'pause', id)).stderr).toContain(`Run ${id} has ended.`);
  expect((await world.locus('runs', 'attach', '1')).stdout).toContain(`Run ${id} is done`);
  expect((await world.locus('runs')).stdout).toMatch(new RegExp(`stopped .*\\n${id} +done +issues .* 2/2`));
});

test('a job that has no log yet can be followed', async () => {
  const world = await openWorld({
    issues: [{ title: 'First' }, { title: 'Second', body: 'Depends on: #1' }],
  });
  const first = gate();
  world.agent.script(async (call) => {
    await first.opened;
    call.write(`${world.issueOf(call)}.txt`, 'Work\n');
  });
  await world.locus('run', '1', '2', '--detach');
  await world.agent.started();
  expect((await world.locus('logs', '2')).exitCode).toBe(1);

  const following = world.locus('logs', '2', '-f');
  const both = world.locus('logs', '-f');
  await once(both.stdout, 'data');
  first.open();
  expect(await following).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('2.txt') });
});
