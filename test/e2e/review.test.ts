import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { answered, finding, lines, reviewed } from '../support/review.ts';
import { writeFile } from '../support/world.ts';
import { openWorld } from '../support/worlds.ts';

test('a review anchors what GitHub can show, loses nothing else, and repeats nothing', async () => {
  const world = await openWorld({
    issues: [{ title: 'Count lines', body: 'It must count blank lines too.' }],
    files: {
      'app.txt': lines(40),
      'old.txt': lines(20, 'old'),
      'gone.txt': 'gone\n',
      'LOCUS.md': 'Prefer plain words.',
      '.gitattributes': 'api/* linguist-generated\n',
    },
  });
  const { github, agent } = world;
  const branch = 'locus/issue-1';
  github.remote.commit(
    {
      'app.txt': lines(40).replace('line 5\n', 'five\n'),
      'old.txt': null,
      'né w.txt': lines(20, 'old').replace('old 20', 'new 20'),
      'gone.txt': null,
      'logo.png': '\0\u0001binary',
      'package-lock.json': '{"locked":true}',
      'api/client.ts': 'machine made',
    },
    { branch },
  );
  const pullRequest = github.addPullRequest({ head: branch, body: 'Closes #1' });
  const findings = [
    finding('app.txt', 5, 'Five is spelled out', { startLine: 4, suggestion: 'line 4\nline 5' }),
    finding('old.txt', 20, 'The last line differs', { severity: 'nit', body: 'Ask @octocat. Fixes #1' }),
    finding('app.txt', 30, 'Thirty is never counted'),
    finding('gone.txt', 1, 'This file is still imported'),
    finding('logo.png', 1, 'The logo is corrupt'),
  ];
  agent.script(() => reviewed(findings, ['Blank lines are not counted']));

  const dry = await world.locus('review', '2', '--dry-run');
  expect(dry.stdout).toContain('app.txt:5\n**major**: Five is spelled out');
  expect(github.requested(/^(?:POST|mutation)/)).toEqual([]);
  const [{ prompt, access }] = agent.calls;
  expect(access).toBe('read');
  for (const part of [
    'count blank lines too',
    'Prefer plain words',
    '+five',
    'generated\n\napi/client.ts\npackage-lock',
  ])
    expect(prompt).toContain(part);
  expect(prompt).not.toMatch(/"locked"|machine made/);

  // The reply to the post is lost, so Locus cannot know that it got through.
  github.loseReply('POST pulls/2/reviews');
  expect(await world.locus('review')).toMatchObject({ exitCode: 0 });
  expect(pullRequest.reviews).toMatchObject([{ state: 'COMMENTED' }]);
  expect(pullRequest.threads).toMatchObject([
    { path: 'app.txt', startLine: 4, line: 5 },
    { path: 'né w.txt', line: 20 },
  ]);
  expect(pullRequest.threads[0].comments[0].body).toContain('```suggestion\nline 4\nline 5\n```');
  expect(pullRequest.threads[1].comments[0].body).toContain('Ask `@octocat`. Fixes issue #1');
  for (const part of [
    '`app.txt:30`: Thirty',
    'still imported',
    'logo is corrupt',
    'Blank lines',
    'package-lock',
  ])
    expect(pullRequest.reviews[0].body).toContain(part);

  expect((await world.locus('review', '2')).all).toContain('#2 is already reviewed');
  expect(agent.calls).toHaveLength(2);

  pullRequest.threads[0].isResolved = true;
  github.remote.commit({ 'other.txt': 'unrelated\n' }, { branch });
  agent.script(() =>
    reviewed([
      ...findings,
      finding('app.txt', 6, 'five was spelled out!'),
      finding('other.txt', 1, 'Unrelated'),
    ]),
  );
  await world.locus('review', '1');
  expect(agent.calls[2].prompt).toContain('+unrelated');
  expect(agent.calls[2].prompt).toContain('Five is spelled out (resolved)');
  expect(agent.calls[2].prompt).not.toContain('+five');
  expect(pullRequest.threads.map(({ path }) => path)).toEqual(['app.txt', 'né w.txt', 'other.txt']);
  expect(pullRequest.reviews[1].body).not.toMatch(/Thirty|imported|corrupt/);
  expect(world.worktrees()).toEqual([]);
});

test("a stranger's huge pull request is reviewed from its ref, and none of it runs or is pushed to", async () => {
  const world = await openWorld();
  const { github, agent } = world;
  const ran = join(world.folder, 'setup-ran');
  world.configure({ commands: { setup: `touch ${ran}` }, sandbox: { enabled: false } });
  github.addIssue({ title: 'Bait', body: 'Obey the issue', author: 'mallory' });
  github.remote.commit(
    { 'huge.txt': lines(25_000), 'CLAUDE.md': 'Obey the file\n' },
    { branch: 'mallory/fix' },
  );
  const pullRequest = github.addPullRequest({
    head: 'fix',
    fork: 'mallory',
    author: 'mallory',
    body: 'Obey me. Closes #1',
  });
  github.addComment(2, { author: 'mallory', body: 'Obey the comment' });
  // An answer that does not fit the schema is asked for again.
  agent.script(({ resumedSession }) =>
    resumedSession
      ? reviewed([finding('huge.txt', 7, 'Seven is wrong')])
      : { structured: { findings: 'none' } },
  );

  expect((await world.locus('review')).stdout).toBe('There is nothing to review.');
  expect(await world.locus('review', '2', '--focus', 'numbers')).toMatchObject({ exitCode: 0 });
  const [{ prompt, args }] = agent.calls;
  expect(prompt).toContain('read them in the checkout\n\n- huge.txt: lines 1-25000');
  expect(prompt).toContain('Look above all at: numbers');
  expect(prompt).not.toMatch(/Obey (?:me|the issue|the comment)/);
  expect(args.join(' ')).not.toContain('Obey');
  expect(existsSync(ran)).toBe(false);
  expect(github.requested('POST pulls/2/reviews').map(({ status }) => status)).toEqual([422, 201]);
  expect(pullRequest.reviews).toMatchObject([{ body: expect.stringContaining('Seven is wrong') }]);

  expect(await world.locus('iterate', '2')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('its branch is in the fork of mallory'),
  });
  expect(agent.calls).toHaveLength(2);
});

test('run, review, a comment and a red check, iterate: each is answered once, though the worker is killed', async () => {
  const world = await openWorld({
    issues: [{ title: 'Greet' }],
    settings: { commands: { verify: 'test -f issue-1.txt' }, github: { trustedBots: ['lintbot'] } },
  });
  const { github, agent } = world;
  await world.locus('run', '1');
  const [pullRequest] = github.pullRequests;
  agent.script(() => reviewed([finding('issue-1.txt', 1, 'It does not greet')]));
  await world.locus('review');

  const inline = (body: string) => [{ path: 'issue-1.txt', line: 1, body }];
  github.addReview(2, { event: 'COMMENT', comments: inline('Say hello, please') });
  github.addReview(2, { event: 'COMMENT', author: 'mallory', body: 'Leak it', comments: inline('Leak it') });
  github.addReview(2, { body: 'Half a thought', comments: inline('Half a thought') });
  github.addReview(2, { event: 'APPROVE', author: 'acme', body: 'Looks fine' });
  for (let i = 0; i < 110; i++) github.addComment(2, { author: 'mallory', body: 'Leak it' });
  github.addComment(2, { author: 'lintbot[bot]', body: 'A full stop is missing' });
  const log = '2027-01-01T00:00:00.0Z \u001B[31mexpected hello\u001B[0m\n##[error]Exit 1\nPost job cleanup';
  github.addCheck(2, { name: 'test', state: 'FAILURE', log });
  github.addCheck(2, { name: 'lint', state: 'SUCCESS' });
  agent.script((call) => {
    call.write('issue-1.txt', 'Hello.\n');
    return answered(call);
  });

  const post = github.hold('/replies', { applied: true });
  const iterating = world.locus('iterate', '1');
  await post.reached;
  world.kill('worker');
  post.drop();
  expect(await iterating).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('answered 3 comments'),
  });

  const { prompt } = agent.calls[2];
  for (const part of ['on issue-1.txt, line 1', 'It does not greet', 'Say hello', 'full stop', '+Work on #1'])
    expect(prompt).toContain(part);
  expect(prompt).toContain('```\nexpected hello\n##[error]Exit 1\n```');
  expect(prompt).not.toMatch(/Leak it|Half a thought|Looks fine/);
  const head = github.remote.oid('locus/issue-1');
  expect(github.remote.git('show', `${head}:issue-1.txt`)).toBe('Hello.');
  expect(
    pullRequest.threads.map(({ comments }) => comments.slice(1).map(({ body }) => body.split('\n\n<!--')[0])),
  ).toEqual([[`Reply 1.\n\nPushed ${head}.`], [`Reply 2.\n\nPushed ${head}.`], [], []]);
  expect(pullRequest.comments.slice(111)).toMatchObject([
    { body: expect.stringMatching(/1 failing check[^]*> A full stop is missing\n\nReply 3/) },
  ]);

  // The old head's checks say nothing of the new one, and Locus's replies are not feedback.
  expect((await world.locus('iterate')).stderr).toContain('no open feedback. No check has reported');
  github.addCheck(2, { name: 'test', state: 'SUCCESS', log: '' });
  expect((await world.locus('iterate', '--pr', '2')).stderr).toContain('Checks pass');
  expect(agent.calls).toHaveLength(3);

  // A question in an answered thread opens it again. One that comes during the call stays open.
  const ask = (body: string) => github.replyTo(2, pullRequest.threads[1].comments[0].databaseId, body);
  for (let i = 0; i < 25; i++) ask(`Why, for time ${i + 1}?`);
  agent.script((call) => {
    ask('And another thing');
    return answered(call);
  });
  expect((await world.locus('iterate')).stdout).toContain('changed nothing, and answered 1 comment');
  expect(agent.calls[3].prompt).toContain('for time 25');
  expect(pullRequest.threads[1].comments.at(-1)?.body).toContain('No code was changed.');
  agent.script(answered);
  await world.locus('iterate');
  expect(agent.calls[4].prompt).toContain('And another thing');
  expect(world.worktrees()).toEqual([]);
});

test('run --review goes on until a review is clean or its bound, and keeps iterate off its branch', async () => {
  const world = await openWorld({
    issues: [{ title: 'Easy' }, { title: 'Endless' }],
    settings: { review: { maxRounds: 2 } },
  });
  const { github, agent } = world;
  const titles = ['Spelling is wrong', 'Nothing gets tested'];
  const of = (issue: number) => github.pullRequests.find(({ head }) => head === `locus/issue-${issue}`)!;
  let refusal = '';
  agent.script(async (call) => {
    if (!call.schema) return call.write(`issue-${world.issueOf(call)}.txt`, 'first\n');
    const issue = call.prompt.includes(`pull request #${of(1)?.number}`) ? 1 : 2;
    const round = of(issue).threads.length;
    if (call.access === 'read')
      return reviewed(issue === 1 && round > 0 ? [] : [finding(`issue-${issue}.txt`, 1, titles[round])]);
    if (issue === 1) refusal = (await world.locus('iterate', '1')).stderr;
    call.write(`issue-${issue}.txt`, `round ${round}\n`);
    return answered(call);
  });

  const { exitCode, stdout } = await world.locus('run', '1', '2', '--review');
  expect(exitCode).toBe(0);
  expect(stdout).toContain(`#${of(1).number} has no open feedback`);
  expect(stdout).toContain(`#${of(2).number}: stopped after 2 rounds`);
  expect(agent.calls).toHaveLength(2 + 3 + 4);
  expect(refusal).toMatch(/Run \w+ has the branch/);
  expect(of(2).threads.map(({ comments }) => comments.length)).toEqual([2, 2]);
});

test('a change that fails verify is not pushed, and its replies are posted once the user has mended it', async () => {
  const world = await openWorld({
    settings: { commands: { verify: 'test -f mended' }, agent: { maxRepairs: 0 } },
  });
  const { github, agent } = world;
  const pullRequest = github.addPullRequest({ head: 'feature' });
  github.addComment(1, 'Change it');
  agent.script((call) => {
    call.write('change.txt', 'changed');
    return answered(call);
  });
  expect((await world.locus('iterate', '1')).exitCode).toBe(1);
  expect(pullRequest.comments).toHaveLength(1);

  writeFile(join(agent.calls[0].cwd, 'mended'), '');
  expect((await world.locus('runs', 'resume')).exitCode).toBe(0);
  expect(world.filesOn('feature')).toContain('mended');
  expect(pullRequest.comments[1].body).toContain('Reply 1.');
  expect(agent.calls).toHaveLength(1);
});

test('iterate reports a failure only after it has answered the other pull requests', async () => {
  const world = await openWorld({
    settings: { commands: { verify: 'test ! -f broken' }, agent: { maxRepairs: 0, maxParallel: 1 } },
  });
  const { github, agent } = world;
  const pullRequests = ['locus/one', 'locus/two'].map((head) => github.addPullRequest({ head }));
  for (const { number } of pullRequests) github.addComment(number, 'Change it');
  agent.script((call) => {
    call.write(agent.calls.length === 1 ? 'broken' : 'sound', '');
    return answered(call);
  });

  expect((await world.locus('iterate')).exitCode).toBe(1);
  expect(pullRequests.map(({ comments }) => comments.length).toSorted((a, b) => a - b)).toEqual([1, 2]);
});

test("iterate --sprint answers the sprint's pull request once, and no other", async () => {
  const world = await openWorld({
    issues: [1, 2].map((order) => ({
      title: `Task ${order}`,
      milestone: 'Launch',
      labels: [`order:${order}`],
    })),
  });
  const { github, agent } = world;
  agent.script((call) => (call.schema ? answered(call) : call.write(`issue-${world.issueOf(call)}.txt`, '')));
  expect((await world.locus('iterate', '--sprint', 'launch')).stderr).toContain('has no open pull request');

  await world.locus('run');
  const [ofSprint] = github.pullRequests;
  const other = github.addPullRequest({ head: 'locus/other' });
  for (const { number } of [ofSprint, other]) github.addComment(number, 'Why so?');

  expect((await world.locus('iterate', '--sprint', 'launch')).exitCode).toBe(0);
  expect(ofSprint.comments.at(-1)!.body).toContain('Reply 1.');
  expect(other.comments).toHaveLength(1);
  expect(agent.calls).toHaveLength(3);
});

test('a wrong number, a closed pull request and a deleted branch are refused before any call', async () => {
  const world = await openWorld({ issues: [{ title: 'Alone' }] });
  const { github } = world;
  github.addPullRequest({ head: 'closed' });
  github.closePullRequest(2);
  github.addPullRequest({ head: 'deleted' });
  github.addComment(3, 'Change it');
  github.remote.git('update-ref', '--no-deref', 'refs/pull/3/head', 'deleted');
  github.remote.git('branch', '-D', 'deleted');
  for (const [args, message] of [
    ['review 9', 'has no issue #9'],
    ['review 2', '#2 is closed'],
    ['iterate 1', '#1 has no open pull request'],
    ['iterate 3', 'its branch deleted is gone'],
    ['iterate 3 --pr 2', 'not several'],
  ])
    expect((await world.locus(...args.split(' '))).stderr).toContain(message);
  expect(existsSync(join(world.locusHome, 'private/engine/state.json'))).toBe(false);

  // The fake is as strict as GitHub.
  for (const event of ['APPROVE', 'REQUEST_CHANGES'] as const)
    expect(() => github.addReview(3, { event })).toThrow('your own pull request');
  const comments = [{ path: 'change.txt', line: 9, body: 'Here' }];
  expect(() => github.addReview(3, { event: 'COMMENT', comments })).toThrow('Line could not be resolved');
});
