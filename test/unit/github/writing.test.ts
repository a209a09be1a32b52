import { postComment } from '../../../src/adapters/github/comments.ts';
import { ensureLabels, setIssueStates } from '../../../src/adapters/github/labels.ts';
import { createMilestone } from '../../../src/adapters/github/milestones.ts';
import { savePullRequest } from '../../../src/adapters/github/pull-requests.ts';
import { createIssue } from '../../../src/adapters/github/write-issues.ts';
import { TransientError } from '../../../src/domain/errors.ts';
import { hasMarker } from '../../../src/domain/posts.ts';
import { connect } from '../../support/github/connect.ts';

const content = {
  head: 'topic',
  base: 'main',
  title: 'Greet',
  body: 'Closes #1',
  draft: false,
  retried: false,
};

async function withBranch() {
  const connection = await connect();
  connection.fake.remote.commit({ 'hello.txt': 'Hello' }, { branch: 'topic' });
  return connection;
}

describe('labels', () => {
  test("states change in one request, sparing the user's labels, in a repository with no init", async () => {
    const { fake, github } = await connect();
    const [a, b] = [['bug'], ['Locus:Queued']].map((labels) => fake.addIssue({ title: 'Work', labels }));
    await setIssueStates(github, [{ id: a.id, state: 'in-progress' }]);
    expect(a.labels).toEqual(['bug', 'locus:in-progress']);

    fake.requests.length = 0;
    await setIssueStates(github, [
      { id: 'I_deleted', state: 'done' },
      { id: a.id, state: 'in-review' },
      { id: b.id, state: undefined },
    ]);
    expect([a.labels, b.labels]).toEqual([['bug', 'locus:in-review'], []]);
    expect(fake.requests).toHaveLength(1);

    fake.deleteLabel('locus:done');
    await setIssueStates(github, [{ id: a.id, state: 'done' }]);
    expect(a.labels).toEqual(['bug', 'locus:done']);
  });

  test('the standard labels are made in two requests, keeping one that someone makes meanwhile', async () => {
    const { fake, github } = await connect();
    fake.intercept('createLabel', (apply) => {
      fake.addLabel({ name: 'p:high', color: '123456' });
      return apply();
    });
    await ensureLabels(github);
    expect(fake.labels).toHaveLength(16);
    expect(fake.requested('createLabel')).toHaveLength(1);
    expect(fake.labels[0]).toMatchObject({ name: 'p:high', color: '123456' });
    expect(await ensureLabels(github)).toEqual([]);
  });
});

describe('pull requests', () => {
  test('a draft is opened in two requests, then updated and made ready in one', async () => {
    const { fake, github } = await withBranch();
    await ensureLabels(github);
    const before = fake.requests.length;
    const known = await savePullRequest(github, { ...content, draft: true });
    expect(fake.pullRequests).toMatchObject([{ head: 'topic', draft: true, labels: ['agent:managed'] }]);

    const ready = await savePullRequest(github, { ...content, title: 'Greet all', known });
    expect(ready).toEqual({ ...known, draft: false });
    expect(fake.pullRequests).toMatchObject([{ title: 'Greet all', draft: false }]);
    expect(fake.requests).toHaveLength(before + 3);
  });

  test.each([true, false])('a lost reply never leads to a second one (retried: %s)', async (retried) => {
    const { fake, github } = await withBranch();
    fake.loseReply('POST pulls');
    await expect(savePullRequest(github, content)).rejects.toThrow(TransientError);
    expect(await savePullRequest(github, { ...content, retried })).toMatchObject({ number: 1 });
    expect(fake.pullRequests).toMatchObject([{ labels: ['agent:managed'] }]);
  });

  test('nor when it was merged before the retry, though later work gets its own', async () => {
    const { fake, github } = await withBranch();
    fake.loseReply('POST pulls');
    await expect(savePullRequest(github, content)).rejects.toThrow(TransientError);
    fake.mergePullRequest(1);
    expect(await savePullRequest(github, { ...content, retried: true })).toMatchObject({
      number: 1,
      state: 'merged',
    });
    expect(await savePullRequest(github, { ...content, body: 'More', retried: true })).toMatchObject({
      number: 2,
    });
  });

  test("a stranger's pull request from a branch of the same name is left alone", async () => {
    const { fake, github } = await withBranch();
    fake.addPullRequest({ head: 'topic', fork: 'stranger', title: 'Theirs' });
    await savePullRequest(github, { ...content, retried: true });
    expect(fake.pullRequests.map(({ title }) => title)).toEqual(['Theirs', 'Greet']);
  });

  test('one can come from a fork, by a user who may not label it', async () => {
    const { fake, github } = await connect();
    fake.collaborators.dev = 'read';
    fake.remote.commit({ 'hello.txt': 'Hello' }, { branch: 'dev/topic' });
    await savePullRequest(github, { ...content, head: 'dev:topic' });
    await savePullRequest(github, { ...content, head: 'dev:topic', retried: true });
    expect(fake.pullRequests).toMatchObject([{ head: 'topic', fork: 'dev', labels: [] }]);
  });

  test('where drafts are not offered, it is an ordinary one', async () => {
    const { fake, github } = await withBranch();
    fake.offersDrafts = false;
    const known = await savePullRequest(github, { ...content, draft: true });
    expect(await savePullRequest(github, { ...content, draft: true, title: 'Later', known })).toMatchObject({
      draft: false,
    });
    expect(fake.pullRequests).toMatchObject([{ title: 'Later', draft: false }]);
  });

  test("a branch that is missing or has nothing new is refused with GitHub's reason", async () => {
    const { fake, github } = await connect();
    await expect(savePullRequest(github, content)).rejects.toThrow('head invalid');
    fake.remote.git('branch', 'topic', 'main');
    await expect(savePullRequest(github, content)).rejects.toThrow('No commits between main and topic');
  });

  test('secrets are taken out, and text is cut to fit', async () => {
    const { fake, github } = await withBranch();
    const secret = 'planted-dummy-4711';
    const env = { ...github.env, DEPLOY_TOKEN: secret };
    await savePullRequest(
      { ...github, env },
      { ...content, title: `${secret} ${'😀'.repeat(300)}`, body: `${secret} `.repeat(9000) },
    );
    expect(JSON.stringify(fake.requests)).not.toContain('planted');
    expect(fake.pullRequests[0].body).toContain('more characters cut]');
    expect(hasMarker(fake.pullRequests[0].body)).toBe(true);
  });
});

test("a comment whose reply was lost is posted once, and a stranger's copy of the marker does not stop it", async () => {
  const { fake, github } = await connect();
  const issue = fake.addIssue({
    title: 'Work',
    comments: [{ author: 'stranger', body: '<!-- locus:failed -->' }],
  });
  const comment = { number: 1, body: 'It failed.', key: 'failed', retried: true };
  fake.loseReply('POST issues/1/comments');
  await expect(postComment(github, comment)).rejects.toThrow(TransientError);
  await postComment(github, comment);
  expect(issue.comments.map(({ author }) => author)).toEqual(['stranger', 'dev']);
});

test('an issue and a milestone whose replies were lost are made once', async () => {
  const { fake, github } = await connect();
  fake.loseReply('POST milestones');
  await expect(createMilestone(github, { title: 'Auth' })).rejects.toThrow(TransientError);
  const { milestone } = await createMilestone(github, { title: 'Auth' });

  const wanted = { title: 'Log in', body: '', labels: ['order:1'], milestone: milestone.number };
  fake.loseReply('POST issues');
  await expect(createIssue(github, wanted, { key: 'plan 1', retried: false })).rejects.toThrow(
    TransientError,
  );
  expect(await createIssue(github, wanted, { key: 'plan 1', retried: true })).toMatchObject({
    issue: { number: 1 },
    dropped: [],
  });
  expect(fake.issues).toMatchObject([{ milestone: 'Auth', labels: ['order:1'] }]);
  expect(fake.milestones).toHaveLength(1);
});

test('writes follow a repository that was renamed since it was cloned', async () => {
  const { fake, github } = await withBranch();
  fake.renamed = true;
  const { number } = await savePullRequest(github, content);
  await postComment(github, { number, body: 'Hello', key: 'hello', retried: false });
  expect(fake.pullRequests).toMatchObject([
    { labels: ['agent:managed'], comments: [{ body: expect.stringContaining('Hello') }] },
  ]);
});
