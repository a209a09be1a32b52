import { readIssues } from '../../../src/adapters/github/read-issues.ts';
import { readPullRequests } from '../../../src/adapters/github/read-pull-requests.ts';
import { readSprints } from '../../../src/adapters/github/read-sprints.ts';
import { survey } from '../../../src/adapters/github/survey.ts';
import { withMarker } from '../../../src/domain/posts.ts';
import { connect } from '../../support/github/connect.ts';

const times = (amount, make) => Array.from({ length: amount }, (_, i) => make(i + 1));
const readOne = async (github, options?) => (await readIssues(github, [1], options)).lookups[0].issue;

test('one request tells issues from pull requests and from numbers that do not exist', async () => {
  const { fake, github } = await connect();
  fake.addIssue({
    title: 'Greet',
    body: 'Depends on: #7',
    labels: ['p:high'],
    blockedBy: [2],
    comments: ['Soon'],
  });
  fake.addIssue({ title: 'Done', state: 'closed' });
  fake.addPullRequest({ head: 'topic' });
  fake.edit(1, { body: 'Depends on: #8' }, 'stranger');

  const { facts, lookups } = await readIssues(github, [1, 3, 99, 1]);

  expect(facts).toMatchObject({ defaultBranch: 'main', viewer: 'dev', canWrite: true });
  expect(lookups.map(({ kind }) => kind)).toEqual(['issue', 'pull-request', 'missing']);
  expect(lookups[0].issue).toMatchObject({
    title: 'Greet',
    state: 'open',
    labels: ['p:high'],
    comments: [{ author: 'dev', body: 'Soon' }],
    blockedBy: [{ number: 2, state: 'closed' }],
    dependsOn: [8, 2],
  });
  expect(fake.requests).toHaveLength(1);
});

test('an empty repository has no default branch', async () => {
  const { github } = await connect({ files: {} });
  expect((await readIssues(github, [])).facts.defaultBranch).toBeUndefined();
});

test('all 130 comments of an issue are read', async () => {
  const { fake, github } = await connect();
  fake.addIssue({ title: 'Long', comments: times(130, String) });
  expect((await readOne(github)).comments.map(({ body }) => body)).toEqual(times(130, String));
  expect(fake.requests).toHaveLength(2);
});

test('only comments by writers and listed bots are kept, at the cost of one request', async () => {
  const { fake, github } = await connect();
  Object.assign(fake.collaborators, {
    writer: 'write',
    keeper: 'maintain',
    sorter: 'triage',
    reader: 'read',
  });
  const authors = [
    'writer',
    'keeper',
    'sorter',
    'reader',
    'write',
    'lint[bot]',
    'lint',
    'spam[bot]',
    'ghost',
    'writer',
  ];
  const own = withMarker('Locus was here', 'note');
  fake.addIssue({ title: 'Busy', comments: [...authors.map((author) => ({ author, body: 'Hello' })), own] });

  const issue = await readOne(github, { trustedBots: ['lint'] });

  expect(issue.comments.map(({ author }) => author)).toEqual(['writer', 'keeper', 'lint[bot]', 'writer']);
  expect(issue.untrustedComments).toBe(6);
  expect(fake.requests).toHaveLength(2);
});

test('a user who may not see who has write access trusts only their own comments', async () => {
  const { fake, github } = await connect();
  Object.assign(fake.collaborators, { dev: 'read', writer: 'write' });
  fake.addIssue({ title: 'Upstream', comments: ['Mine', { author: 'writer', body: 'Theirs' }] });
  expect(await readOne(github)).toMatchObject({ comments: [{ body: 'Mine' }], untrustedComments: 1 });
});

test("an issue's open pull requests are those that close it or use its branch, but no stranger's", async () => {
  const { fake, github } = await connect();
  fake.collaborators.writer = 'write';
  fake.addIssue({ title: 'Wanted' });
  fake.addPullRequest({ head: 'locus/issue-1', body: 'Closes #1' });
  fake.addPullRequest({ head: 'mine', body: 'Fixes #1', fork: 'writer', author: 'writer' });
  fake.addPullRequest({ head: 'locus/issue-1', body: 'Fixes #1', fork: 'stranger', author: 'stranger' });
  fake.addPullRequest({ head: 'mention', body: 'See #1' });
  fake.mergePullRequest(fake.addPullRequest({ head: 'old', body: 'Fixes #1' }).number);
  expect((await readOne(github)).openPullRequests.map(({ number }) => number)).toEqual([2, 3]);
});

test('an older Enterprise host, with no blocked-by links, is asked for them only once', async () => {
  const { fake, github } = await connect();
  const older = { ...github, repository: { ...github.repository, host: 'GitHub.com' } };
  fake.lacks.push('Issue.blockedBy', 'Issue.closedByPullRequestsReferences');
  fake.addIssue({ title: 'Old' });
  expect(await readOne(older)).toMatchObject({ title: 'Old', blockedBy: [] });
  fake.requests.length = 0;
  await readOne(older);
  expect(fake.requests).toHaveLength(1);
});

test('a sprint of 120 issues is read whole and in order, and a backlog is not read', async () => {
  const { fake, github } = await connect();
  times(120, (n) =>
    fake.addIssue({ title: `Step ${n}`, milestone: 'Big Sprint', labels: [`order:${121 - n}`] }),
  );
  fake.addIssue({ title: 'Some day', milestone: 'Backlog', comments: times(130, String) });
  fake.addPullRequest({ head: 'locus/sprint-big-sprint', draft: true });

  const { sprints } = await readSprints(github);

  expect(sprints).toMatchObject([{ title: 'Big Sprint', pullRequest: { number: 122, draft: true } }]);
  expect(sprints[0].issues.map(({ number }) => number)).toEqual(times(120, (n) => 121 - n));
  expect(fake.requests).toHaveLength(5);
});

test('a milestone that is named is read though nothing in it is lined up', async () => {
  const { fake, github } = await connect();
  fake.addIssue({ title: 'Some day', milestone: 'Backlog' });
  expect((await readSprints(github, { name: 'backlog' })).sprints).toMatchObject([
    { issues: [{ number: 1 }] },
  ]);
});

test('two sprints never share a branch', async () => {
  const { fake, github } = await connect();
  for (const milestone of ['C++', 'C#']) fake.addIssue({ title: 'Port', milestone, labels: ['order:1'] });
  await expect(readSprints(github)).rejects.toThrow('"C++" and "C#" would share the branch locus/sprint-c.');
});

test('a pull request is read with a token that may not see its check runs', async () => {
  const { fake, github } = await connect();
  fake.remote.commit({ 'hello.txt': 'Hello' }, { branch: 'topic' });
  const { number } = fake.addPullRequest({ title: 'Greet', head: 'topic' });
  const commit = fake.remote.oid('topic');
  fake.checks.push(
    { commit, name: 'test', state: 'FAILURE', log: '' },
    { commit, name: 'lint', state: 'SUCCESS' },
  );
  fake.seesCheckRuns = false;
  const { pullRequests } = await readPullRequests(github, [number], []);
  expect(pullRequests).toMatchObject([{ title: 'Greet', checks: [{ state: 'hidden' }, { name: 'lint' }] }]);
});

test.each(['Commit.statusCheckRollup', 'PullRequest.closingIssuesReferences'])(
  'a watch sees its pull requests with a token that may not see %s',
  async (field) => {
    const { fake, github } = await connect();
    fake.remote.commit({ 'hello.txt': 'Hello' }, { branch: 'topic' });
    const { number } = fake.addPullRequest({ head: 'topic', labels: ['agent:managed'] });
    fake.hides.push(field);
    expect((await survey(github)).items).toMatchObject([{ number, abandoned: false }]);
  },
);

test('a pull request is not abandoned while an issue that it closes is hidden', async () => {
  const { fake, github } = await connect();
  fake.remote.commit({ 'hello.txt': 'Hello' }, { branch: 'topic' });
  fake.addIssue({ title: 'Done', state: 'closed' });
  fake.addPullRequest({ head: 'topic', body: 'Closes #1', labels: ['agent:managed'] });
  expect((await survey(github)).items).toMatchObject([{ abandoned: true }]);
  fake.hides.push('Issue.state');
  expect((await survey(github)).items).toMatchObject([{ abandoned: false }]);
});
