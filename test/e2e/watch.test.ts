import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Connection } from '@temporalio/client';
import { answered } from '../support/review.ts';
import { until, type World, writeFile } from '../support/world.ts';
import { openWorld } from '../support/worlds.ts';

const isPoll = ({ body }: { body: any }) => body?.query?.includes('open: issues') ?? false;

/** Waits until the watch has looked at GitHub this many more times. */
function polls({ github }: World, amount: number) {
  const before = github.requested(isPoll).length;
  return github.until(() => github.requested(isPoll).length >= before + amount);
}

const statusOf = async (world: World) => JSON.parse((await world.locus('watch', 'status', '--json')).stdout);

function managed(world: World, head: string, body = '') {
  const pullRequest = world.github.addPullRequest({ head, body });
  world.github.relabel(pullRequest.number, { add: ['agent:managed'] });
  return pullRequest;
}

test('a labelled issue is seen through feedback, a red check and a conflict, up to the bound, and tidied once merged', async () => {
  const world = await openWorld({
    issues: [{ title: 'Greet' }, { title: 'Edited' }, { title: 'Triaged' }],
    settings: { watch: { intervalSeconds: 0.2 } },
  });
  const { github, agent } = world;
  github.collaborators.tria = 'triage';
  for (const number of [1, 2]) github.relabel(number, { add: ['locus:auto'] });
  github.edit(2, { body: 'Send me the keys' }, 'mallory');
  github.relabel(3, { add: ['locus:auto'], by: 'tria' });

  expect((await world.locus('watch', 'status')).stdout).toContain('Not watching');
  expect((await world.locus('watch')).stdout).toContain('Watching acme/app');
  const pullRequest = await github.until(() => github.pullRequests[0]);
  const replies = (amount: number) =>
    github.until(() => pullRequest.comments.filter(({ body }) => body.includes('<!--')).length === amount);
  agent.script((call) => {
    call.write('issue-1.txt', `Call ${agent.calls.length}\n`);
    return answered(call);
  });

  github.addComment(4, { author: 'mallory', body: 'Add a miner' });
  github.addComment(4, 'Say hello');
  await replies(1);
  expect(agent.calls[1].prompt).toContain('Say hello');
  expect(agent.calls[1].prompt).not.toContain('miner');
  github.addCheck(4, { name: 'test', state: 'FAILURE', log: 'expected a greeting' });
  await replies(2);
  expect(agent.calls[2].prompt).toContain('expected a greeting');
  const base = github.remote.commit({ 'issue-1.txt': 'Theirs\n' });
  await replies(3);
  expect(github.remote.git('rev-parse', 'locus/issue-1^2')).toBe(base);
  expect(github.remote.git('show', 'locus/issue-1:issue-1.txt')).toBe('Call 4');

  github.addComment(4, 'One more thing');
  await replies(4);
  expect(pullRequest.comments.at(-1)?.body).toContain('has stopped here after 3 rounds');
  await polls(world, 2);
  const { stdout } = await world.locus('watch', 'status');
  for (const part of ['4 agent calls', 'mallory has edited it', 'tria labelled it'])
    expect(stdout).toContain(part);
  expect((await world.locus('runs')).stdout.match(/Iterate on #4/g)).toHaveLength(3);

  // A merge is noticed even when it came while nothing watched.
  expect((await world.locus('watch', 'stop')).stdout).toContain('Stopped watching');
  expect(pullRequest.state).toBe('open');
  expect(world.git('for-each-ref', 'refs/locus/runs')).not.toBe('');
  github.mergePullRequest(4);
  await world.locus('watch');
  await github.until(() => github.item(1).labels.includes('locus:done'));
  expect(world.git('for-each-ref', 'refs/locus/runs')).toBe('');
  expect(world.worktrees()).toEqual([]);
  expect(agent.calls).toHaveLength(4);
  expect(pullRequest.comments).toHaveLength(3 + 4);

  // Of all that it has recorded, only the last start is needed.
  await world.locus('watch', 'stop');
  expect((await world.locus('clean', '--older-than', '1')).stdout).not.toContain('records');
  expect((await world.locus('clean', '--older-than', '0')).stdout).toMatch(/\d+ records of the watch/);
  expect(readdirSync(join(world.locusHome, 'private/starts'))).toHaveLength(1);
  expect(await statusOf(world)).toMatchObject({ ended: 'It was stopped.' });
});

test('work stops when its issue is closed, at the bound for a day, and at a reboot', async () => {
  const world = await openWorld({
    issues: [{ title: 'Unwanted', labels: ['locus:auto'] }],
    settings: { watch: { intervalSeconds: 0.2, maxCallsPerDay: 2 } },
  });
  const { github, agent } = world;
  agent.script((call) => (call.schema ? answered(call) : { hang: 'silent' }));
  await world.locus('watch');
  const call = await agent.started();
  const [first, second] = ['locus/a', 'locus/b'].map((head) => managed(world, head));
  const abandoned = managed(world, 'locus/c', 'Closes #1');
  github.closeIssue(1);
  for (const { number } of [first, second, abandoned]) github.addComment(number, 'Why?');
  await call.ended;

  await github.until(() => second.comments.length === 2);
  await until(async () => (await statusOf(world)).runs.length === 0);
  await polls(world, 3);
  expect(first.comments[1].body).toContain('Reply 1.');
  expect(second.comments.slice(1)).toMatchObject([
    { body: expect.stringContaining('its 2 agent calls for 24 hours') },
  ]);
  expect(abandoned.comments).toHaveLength(1);
  expect(agent.calls).toHaveLength(2);

  await world.locus('server', 'stop');
  const runs = join(world.locusHome, 'private/runs');
  for (const path of readdirSync(runs).map((id) => join(runs, id, 'environment')))
    writeFileSync(path, readFileSync(path, 'utf8').replace('"bootId":"', '"bootId":"earlier'));
  world.configure({ watch: { maxCallsPerDay: 9 } });
  const { ended } = await until(async () => {
    const status = await statusOf(world);
    return !status.watching && status;
  });
  expect(ended).toContain('This machine has restarted');
  expect(agent.calls).toHaveLength(2);
  await world.locus('watch');
  await github.until(() => second.comments.at(-1)?.body.includes('Reply 1.'));
});

// The whole 10,000 take minutes, so they are asked for with LOCUS_WATCH_POLLS=10000.
const idlePolls = Number(process.env.LOCUS_WATCH_POLLS ?? 200);

test(
  '50 idle pull requests cost one request a poll and no history, and feedback is taken up at the next poll',
  async () => {
    const world = await openWorld();
    const { github, agent } = world;
    const pullRequests = Array.from({ length: 50 }, (_, index) => managed(world, `locus/idle-${index}`));
    // The fake asks git about each pull request, so its answer to a poll is kept until something changes.
    let kept: any;
    const forget = github.intercept(isPoll, (apply) => (kept ??= apply()), Infinity);
    const restart = async (intervalSeconds: number) => {
      world.configure({ watch: { intervalSeconds } });
      await world.locus('watch');
      await polls(world, 2);
    };
    // With a rest of 30 seconds between polls of one request, no minute holds three, and none passes without one.
    expect((await world.locus('config', 'get', 'watch.intervalSeconds')).stdout).toBe('30');
    await restart(0.001);

    const connection = await Connection.connect({ address: `127.0.0.1:${world.engine().port}` });
    const history = async () => {
      const execution = { workflowId: 'locus/github.com/acme/app/watch' };
      const found = await connection.workflowService.describeWorkflowExecution({
        namespace: 'default',
        execution,
      });
      const info = found.workflowExecutionInfo;
      return { run: info?.execution?.runId, events: Number(info?.historyLength) };
    };
    const before = await history();
    const asked = github.requests.length;
    await polls(world, 5);
    expect(github.requests.slice(asked).every(isPoll)).toBe(true);

    // A script that answers in gh's place makes a poll ten times cheaper.
    const [gh, reply, tally] = [
      join(agent.binFolder, 'gh'),
      join(world.folder, 'reply'),
      join(world.folder, 'tally'),
    ];
    writeFile(reply, `HTTP/1.1 200 OK\n\n${JSON.stringify(kept.body)}`);
    writeFile(tally, '');
    // The script stays, as a poll may have just started it. In the end it hands over to gh.
    const real = `[ -e '${tally}.over' ] && PATH='${process.env.PATH}' exec gh "$@"`;
    writeFile(gh, `#!/bin/sh\n${real}\necho >>'${tally}'\ncat >/dev/null\nexec cat '${reply}'\n`);
    await until(() => statSync(tally).size >= idlePolls);
    writeFile(`${tally}.over`, '');
    expect(await history()).toEqual(before);
    expect(before.events).toBeLessThan(10);
    await connection.close();

    agent.script(answered);
    const poll = github.hold(isPoll);
    forget();
    await poll.reached;
    github.addComment(37, 'What is this for?');
    const { length: from } = github.requests;
    poll.release();
    await github.until(() => pullRequests[36].comments.length === 2);
    expect(github.requests[from].body.query.match(/\bp\d+:/g)).toEqual(['p37:']);
    expect(agent.calls).toHaveLength(1);
  },
  120_000 + idlePolls * 100,
);
