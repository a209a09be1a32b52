import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { World } from '../support/world.ts';
import { gate, openWorld } from '../support/worlds.ts';

const branch = 'locus/sprint-launch';
const sprint = (...bodies: string[]) =>
  bodies.map((body, index) => ({
    title: `Task ${index + 1}`,
    body,
    milestone: 'Launch',
    labels: [`order:${index + 1}`],
  }));
const free = 'Depends on: none';
const subjects = (world: World) =>
  world.github.remote.git('log', '--reverse', '--first-parent', '--format=%s', `main..${branch}`).split('\n');
const closes = (world: World) => world.github.pullRequests[0].body.match(/Closes #\d+/g)?.toSorted();
const landed = (world: World, issue: number) =>
  world.github.until(() => world.github.pullRequests[0]?.body.includes(`Closes #${issue}`));

test('a sprint runs by its graph, on one branch with a commit for each issue', async () => {
  const world = await openWorld({
    issues: [...sprint(free, free, 'depends on #1', ''), { title: 'Some day', milestone: 'Backlog' }],
  });
  let wasDraft;
  world.agent.script(async (call) => {
    const issue = world.issueOf(call);
    if (issue === 2) await landed(world, 3);
    if (issue === 4) wasDraft = world.github.pullRequests[0].draft;
    call.write(`issue-${issue}.txt`, `content of ${issue}\n`);
  });

  expect((await world.locus('run')).exitCode).toBe(0);

  expect(subjects(world)).toEqual(['Task 1 (#1)', 'Task 3 (#3)', 'Task 2 (#2)', 'Task 4 (#4)']);
  expect(world.agent.calls.at(-1)!.prompt).toMatch(
    /Already on this branch[^]*\+content of 1[^]*\+content of 2/,
  );
  expect(wasDraft).toBe(true);
  expect(world.github.pullRequests).toMatchObject([{ head: branch, title: 'Launch', draft: false }]);
  expect(closes(world)).toEqual(['Closes #1', 'Closes #2', 'Closes #3', 'Closes #4']);
  expect(world.github.pullRequests[0].body).toContain('```mermaid');
  expect((await world.locus('run')).stdout).toContain('There is nothing to run.');
  expect((await world.locus('run', '--sprint', 'Lunch')).stderr).toContain('Choose from "Launch", "Backlog"');
});

test('a conflict, and two changes that fail only together, go to an agent that knows both issues', async () => {
  const world = await openWorld({
    issues: sprint(`Paint it red.\n\n${free}`, `Paint it blue.\n\n${free}`, free),
    files: { 'colour.txt': 'grey\n' },
    settings: {
      commands: { verify: 'if test -f red && test -f green; then echo red clashes with green; exit 1; fi' },
    },
  });
  world.agent.script(async (call) => {
    const issue = world.issueOf(call);
    await world.agent.started(3);
    if (issue > 1) await landed(world, 1);
    if (issue === 1) return call.shell('touch red; echo red > colour.txt');
    if (issue === 3) return call.shell(call.resumedSession ? 'mv green olive' : 'touch green');
    const marked = readFileSync(join(call.cwd, 'colour.txt'), 'utf8').includes('<<<<<<<');
    return call.write('colour.txt', marked ? 'purple\n' : 'blue\n');
  });

  expect((await world.locus('run', '--sprint', 'launch')).exitCode).toBe(0);

  const repair = (issue: number) =>
    world.agent.calls.find((call) => call.resumedSession && world.issueOf(call) === issue)!.prompt;
  expect(repair(2)).toMatch(/conflicts with the branch in colour\.txt[^]*Paint it red\./);
  expect(repair(3)).toMatch(/red clashes with green[^]*Paint it red\./);
  expect(world.agent.calls).toHaveLength(5);
  expect(world.filesOn(branch)).toEqual(['colour.txt', 'olive', 'red']);
  expect(world.github.remote.git('show', `${branch}:colour.txt`)).toBe('purple');
});

test('an unresolved conflict holds back only its dependents, and resume picks up edited, added and closed issues', async () => {
  const world = await openWorld({
    issues: sprint(free, free, 'Depends on: #2', 'Depends on: #2', 'Depends on: #1'),
  });
  world.agent.script(async (call) => {
    const issue = world.issueOf(call);
    if (issue === 2) await landed(world, 1);
    if (call.resumedSession && !call.prompt.includes('Keep both')) return 'I cannot decide.';
    return call.write(issue <= 2 ? 'README.md' : `issue-${issue}.txt`, `${issue}\n`);
  });

  const run = await world.locus('run');

  expect(run).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/#2 failed: The change conflicts[^]*Waiting for it: #3, #4/),
  });
  expect(readFileSync(join(/kept in (.+)/.exec(run.stdout)![1], 'README.md'), 'utf8')).toContain('<<<<<<<');
  expect(closes(world)).toEqual(['Closes #1', 'Closes #5']);
  expect(world.github.pullRequests[0]).toMatchObject({
    draft: true,
    body: expect.stringContaining('Not landed (failed)'),
  });

  const calls = world.agent.calls.length;
  world.github.edit(2, { body: `Keep both.\n\n${free}` });
  world.github.closeIssue(4);
  const added = world.github.addIssue({ title: 'Late', milestone: 'Launch', body: 'Depends on: #3' });
  expect((await world.locus('run', '--resume')).exitCode).toBe(0);

  expect(world.agent.calls.slice(calls).map(world.issueOf)).toEqual([2, 3, added.number]);
  expect(closes(world)).toEqual([1, 2, 3, 5, added.number].map((n) => `Closes #${n}`));
  expect(world.github.pullRequests).toMatchObject([{ draft: false }]);
});

test('a job behind one that fails verify lands without it', async () => {
  const world = await openWorld({
    issues: sprint(free, free),
    settings: { agent: { maxRepairs: 0 }, sandbox: { commands: false } },
  });
  const [first, second] = ['first', 'second'].map((name) => join(world.folder, name));
  // The first job's verify fails only once the second has been replayed on top of it.
  world.configure({
    commands: {
      verify: `test -f bad || exit 0; test -f good && touch ${second}; touch ${first}; until test -f ${second}; do sleep 0.05; done; exit 1`,
    },
  });
  world.agent.script((call) =>
    call.shell(
      world.issueOf(call) === 1 ? 'touch bad' : `until test -f ${first}; do sleep 0.05; done; touch good`,
    ),
  );

  expect((await world.locus('run')).exitCode).toBe(1);

  expect(existsSync(second)).toBe(true);
  expect(world.filesOn(branch)).toEqual(['README.md', 'good']);
  expect(world.agent.calls).toHaveLength(2);
});

test('with stopOnFailure nothing more starts, and another machine takes the sprint over from the branch', async () => {
  const world = await openWorld({
    issues: sprint(free, free, free),
    settings: { sprint: { stopOnFailure: true } },
  });
  world.agent.script((call) =>
    world.issueOf(call) === 2 ? { fail: 'crash' } : call.write(`issue-${world.issueOf(call)}.txt`, 'done'),
  );
  expect((await world.locus('run', '--sequential')).exitCode).toBe(1);
  expect(world.agent.calls.map(world.issueOf)).toEqual([1, 2, 2, 2]);

  const elsewhere = {
    cwd: world.github.remote.clone(join(world.folder, 'other')),
    env: { LOCUS_HOME: join(world.folder, 'other-home') },
  };
  world.github.relabel(2, { add: ['locus:in-progress'] });
  world.agent.script((call) => call.write(`issue-${world.issueOf(call)}.txt`, 'done'));
  world.write('../other/.locus/config.json', readFileSync(join(world.root, '.locus/config.json'), 'utf8'));
  try {
    expect((await world.locusWith(elsewhere, 'run')).stderr).toContain('Use --take-over');
    expect((await world.locusWith(elsewhere, 'run', '--take-over', '--sequential')).exitCode).toBe(0);
  } finally {
    await world.locusWith(elsewhere, 'server', 'stop');
  }

  expect(subjects(world)).toEqual(['Task 1 (#1)', 'Task 2 (#2)', 'Task 3 (#3)']);
  expect(closes(world)).toEqual(['Closes #1', 'Closes #2', 'Closes #3']);
  expect(world.github.pullRequests).toMatchObject([{ draft: false }]);
});

test("a person's push to the sprint branch is kept", async () => {
  const world = await openWorld({ issues: sprint('', '') });
  const pushed = gate();
  world.agent.script(async (call) => {
    if (world.issueOf(call) === 2) await pushed.opened;
    call.write(`issue-${world.issueOf(call)}.txt`, 'done');
  });
  const run = world.locus('run');
  await landed(world, 1);
  const theirs = world.github.remote.commit({ 'theirs.txt': 'by hand' }, { branch });
  pushed.open();

  expect((await run).exitCode).toBe(0);
  expect(world.github.remote.git('rev-list', branch)).toContain(theirs);
  expect(world.filesOn(branch)).toEqual(['README.md', 'issue-1.txt', 'issue-2.txt', 'theirs.txt']);
  expect(world.agent.calls).toHaveLength(2);
  expect(world.github.pullRequests).toMatchObject([{ draft: false }]);
});

test('standalone issues that depend on each other share a branch and a pull request', async () => {
  const world = await openWorld({
    issues: [{ title: 'Roof', blockedBy: [2] }, { title: 'Walls' }, { title: 'Garden' }],
  });

  expect((await world.locus('run', '1', '2', '3')).exitCode).toBe(0);

  expect(world.github.pullRequests.map(({ head }) => head).toSorted()).toEqual([
    'locus/issue-2',
    'locus/issue-3',
  ]);
  expect(world.github.remote.git('log', '--format=%s', 'main..locus/issue-2')).toBe('Roof (#1)\nWalls (#2)');
});
