import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { connect } from '../support/github/connect.ts';

const cli = fileURLToPath(new URL('../../dist/locus.js', import.meta.url));

async function start() {
  const { fake, github, folder } = await connect();
  const home = join(folder, 'locus');
  const cwd = fake.remote.clone(join(folder, 'app'));
  const env = { ...github.env, LOCUS_HOME: home };
  const locus = (...args) =>
    execa(process.execPath, [cli, ...args], { cwd, env, extendEnv: false, reject: false });
  const json = async (...args) => JSON.parse((await locus(...args, '--json')).stdout);
  return { github: fake, locus, json, home };
}

test('a sprint is made by hand and shown with its critical path, with no engine', async () => {
  const { github, locus, home } = await start();
  await locus('sprint', 'create', 'Auth', '--due', '2030-01-31', '--description', 'Who is who');
  const created = await locus(
    'i',
    'create',
    '用户表',
    '-s',
    'auth',
    '--type',
    'feature',
    '--priority',
    'high',
  );
  await locus('issue', 'create', 'Login page', '--sprint', 'Auth', '--depends-on', 'none');
  await locus('issue', 'create', 'Sessions', '--sprint', 'Auth', '--depends-on', '#1, 2', '--body', '@file');

  expect(created.stdout).toBe('Created #1: https://github.com/acme/app/issues/1');
  expect(github.issues).toMatchObject([
    { milestone: 'Auth', labels: ['type:feature', 'p:high', 'locus:queued', 'order:1'] },
    { body: 'Depends on: none', labels: ['locus:queued', 'order:2'] },
    { body: 'Depends on: #1, #2\n\n@file', labels: ['locus:queued', 'order:3'] },
  ]);
  expect((await locus('s', 'show', 'auth')).stdout).toBe(`Auth
https://github.com/acme/app/milestone/1

Who is who

State   open
Due     2030-01-31
Branch  locus/sprint-auth

*  #1  用户表      queued
   #2  Login page  queued
*  #3  Sessions    queued  after #1, #2

* Critical path: #1 → #3 (2 of 3)`);
  expect(existsSync(home)).toBe(false);
});

test('a sprint shows its finished issues, a cycle, and what it needs from outside', async () => {
  const { github, locus } = await start();
  for (const body of ['Depends on #2', 'Blocked by: #1, #9'])
    github.addIssue({ title: 'Loop', milestone: 'Auth', body });
  github.addIssue({ title: 'Schema', milestone: 'Auth', state: 'closed' });
  const { stdout } = await locus('sprint', 'show', 'Auth');
  expect(stdout).toContain('Finished:\n#3  Schema  closed');
  expect(stdout).toContain('Cycle: #1 needs #2 needs #1.');
  expect(stdout).toContain('#2 also depends on #9, which is not in this sprint.');
});

test('issues are listed by every filter, past the first page', async () => {
  const { github, locus, json } = await start();
  github.addIssue({
    title: 'Urgent',
    labels: ['p:high', 'locus:failed', 'ui'],
    milestone: 'Auth',
    assignees: ['dev'],
  });
  github.addIssue({ title: 'Closed', labels: ['p:high', 'ui'], state: 'closed' });
  for (let i = 0; i < 110; i++) github.addIssue({ title: 'Filler', labels: ['ui'] });
  github.addPullRequest({ head: 'topic' });
  const numbers = async (...flags) => (await json('issue', 'list', ...flags)).map(({ number }) => number);

  expect(await numbers('--label', 'UI', '--priority', 'high', '--state', 'all')).toEqual([2, 1]);
  expect(await numbers('--sprint', 'auth')).toEqual([1]);
  expect(await numbers('--mine')).toEqual([1]);
  expect((await locus('issue', 'list', '--status', 'failed')).stdout).toBe('#1  Urgent  failed  high  Auth');
  expect(await locus('issue', 'list', '--limit', '1')).toMatchObject({
    stdout: '#112  Filler  open',
    stderr: 'These are the newest 1. Raise --limit to see more.',
  });
});

test("an issue is shown without strangers' comments or terminal escapes", async () => {
  const { github, locus } = await start();
  const comments = ['Use cookies', { author: 'stranger', body: 'Buy now' }];
  const { url } = github.addIssue({ title: 'Log in\u001B[2J', body: 'Depends on #7\r\nPlease', comments });
  const { stdout } = await locus('issue', 'show', url);
  expect(stdout).toMatch(/Depends on {2}#7[^]*Please[^]*Use cookies[^]*1 comment without known write access/);
  expect(stdout).not.toContain('Buy now');
  expect(stdout).not.toContain('\u001B');
});

test("labelling replaces a priority, keeps the user's labels, and moves issues to a sprint's end", async () => {
  const { github, locus } = await start();
  github.addIssue({ title: 'First', milestone: 'Auth', labels: ['order:4'] });
  const moved = github.addIssue({
    title: 'Moved',
    milestone: 'Old',
    labels: ['p:low', 'ui', 'stale', 'order:1'],
  });
  const { stdout } = await locus(
    'issue',
    'label',
    '1',
    '#2',
    '-p',
    'high',
    '-s',
    'Auth',
    '--add',
    'new',
    '--remove',
    'stale',
  );
  expect(moved).toMatchObject({
    milestone: 'Auth',
    labels: ['ui', 'p:high', 'locus:queued', 'order:5', 'new'],
  });
  expect(stdout).toContain('#1  Auth  order:4, p:high, new');
});

test('the user is told when a backlog becomes a sprint, and when GitHub drops labels', async () => {
  const { github, locus } = await start();
  github.addIssue({ title: 'Some day', milestone: 'Backlog' });
  expect((await locus('issue', 'create', 'Now', '-s', 'Backlog')).stderr).toContain(
    '"Backlog" is now a sprint',
  );
  github.collaborators.dev = 'read';
  expect((await locus('issue', 'create', 'Bug', '-t', 'bug')).stderr).toContain('GitHub left off type:bug');
});

test('ordering moves the named issues first, and finished ones stay put', async () => {
  const { github, locus } = await start();
  const labelSets = [['order:1'], ['order:2', 'locus:done'], ['order:3', 'ui'], []];
  for (const labels of labelSets) github.addIssue({ title: 'Step', milestone: 'Auth', labels });
  expect(await locus('sprint', 'order', 'Auth', '4', '2', '1')).toMatchObject({
    stdout: 'Order of "Auth": #4, #1, #3',
    stderr: '#2 is finished, and stays where it is.',
  });
  expect(github.issues.map(({ labels }) => labels)).toEqual([
    ['order:3'],
    labelSets[1],
    ['ui', 'order:4'],
    ['order:1'],
  ]);
});

test('closing twice says so, and closed sprints are listed on request', async () => {
  const { github, locus, json } = await start();
  github.addIssue({ title: 'Open', milestone: 'Auth', labels: ['order:1'] });
  github.addIssue({ title: 'Closed', milestone: 'Backlog', state: 'closed' });
  expect((await locus('issue', 'close', '1', '2', '--reason', 'not-planned')).stdout).toBe(
    'Closed #1.\n#2 is closed already.',
  );
  expect(github.issues[0]).toMatchObject({ state: 'closed', stateReason: 'not_planned' });
  expect((await locus('sprint', 'close', 'Auth')).stdout).toBe('Closed "Auth".');
  expect(await json('sprint', 'close', 'Auth')).toMatchObject({ changed: false });
  expect((await locus('sprint', 'list')).stdout).toBe('Backlog  open  1 of 1 finished  plain milestone');
  expect(await json('sprint', 'list', '--all')).toMatchObject([
    { state: 'closed', linedUp: true },
    { title: 'Backlog' },
  ]);
});

test.each([
  [['issue', 'show', '9'], 1, 'acme/app has no issue #9.'],
  [['issue', 'close', '1', '2'], 1, '#2 is a pull request, not an issue.'],
  [['issue', 'show', 'https://github.com/other/app/issues/1'], 2, 'is not in acme/app.'],
  [['issue', 'create', ' '], 2, 'The title is empty.'],
  [['issue', 'create', 'Next', '--depends-on', '9'], 1, 'has no issue #9.'],
  [['issue', 'label', '1'], 2, 'Say what to change'],
  [['sprint', 'show', 'sprint'], 1, 'Choose from "Sprint 1", "Sprint 2".'],
  [['sprint', 'order', 'Sprint 2', '1'], 1, '#1 is not in "Sprint 2".'],
  [['sprint', 'create', 'Next', '--due', '2030-02-30'], 2, 'Expected a day'],
])('%j gets one clear line, and changes nothing', async (args, exitCode, message) => {
  const { github, locus } = await start();
  github.addIssue({ title: 'Work', milestone: 'Sprint 1' });
  github.addMilestone('Sprint 2');
  github.addPullRequest({ head: 'topic' });
  const result = await locus(...args);
  expect(result).toMatchObject({ exitCode, stdout: '', stderr: expect.stringContaining(message) });
  expect(result.stderr).not.toContain('\n');
  expect(github.requested(/^(?!query)/)).toEqual([]);
});
