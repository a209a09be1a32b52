import { gate, numbered, openWorld } from '../support/worlds.ts';

test('a usage limit is a visible wait that holds other jobs too, and spends no attempt', async () => {
  const world = await openWorld({
    issues: numbered(3),
    settings: { agent: { maxParallel: 2, maxRepairs: 0 }, budget: { calls: 4 } },
  });
  const held = gate();
  world.agent.script(async (call) => {
    if (call === world.agent.calls[0]) {
      await world.agent.started(2);
      return { fail: 'limit', resetsAt: Date.now() + 3_600_000 };
    }
    await held.opened;
    return call.write('work.txt', 'done');
  });
  const run = world.locus('run', '1', '2', '3');
  await run.printed('Waiting until');
  held.open();
  await run.printed('#3  Waiting until');
  expect(world.agent.calls).toHaveLength(2);

  // The user may have switched accounts, so a resume tries at once.
  const resumed = await world.locus('run', '--resume', '--json');
  expect(JSON.parse(resumed.stdout).runs).toMatchObject([{ status: 'done', spend: { calls: 3 } }]);
  expect(world.github.pullRequests).toHaveLength(3);
});

test('a limit ends by itself, and a crash and a lost session are tried again', async () => {
  const world = await openWorld({ issues: numbered(1) });
  const resetsAt = Math.ceil(Date.now() / 1000) * 1000 + 6000;
  world.agent.script((call) => {
    const nth = world.agent.calls.length;
    if (nth === 1) return { fail: 'limit', resetsAt };
    if (nth > 2) return call.write('work.txt', 'done');
    call.say('Half-way.');
    world.agent.forgetSessions();
    return { fail: 'crash' };
  });

  expect((await world.locus('run', '1')).exitCode).toBe(0);

  expect(world.agent.calls).toHaveLength(3);
  expect(world.agent.calls[1].startedAt).toBeGreaterThanOrEqual(resetsAt);
  expect(world.agent.calls[2].prompt).toContain('## Issue #1');
});

test('agents that are logged out, or out of credit, pause the run once and fail no issue', async () => {
  const world = await openWorld({ issues: numbered(5) });
  let fail: 'logged-out' | 'no-credit' | undefined = 'logged-out';
  world.agent.script((call) =>
    world.agent.calls.length > 2 && fail ? { fail } : call.write('work.txt', 'done'),
  );

  const run = await world.locus('run', '1', '2', '3', '4', '5', '--sequential');
  expect(run.exitCode).toBe(3);
  expect(run.stdout.match(/login/g)).toHaveLength(1);
  expect(world.agent.calls).toHaveLength(3);
  expect(world.github.pullRequests).toHaveLength(2);

  fail = 'no-credit';
  expect(await world.locus('run', '--resume')).toMatchObject({
    exitCode: 3,
    stdout: expect.stringMatching(/credit/i),
  });
  expect(world.agent.calls).toHaveLength(4);

  fail = undefined;
  expect((await world.locus('run', '--resume')).exitCode).toBe(0);
  expect(world.github.pullRequests).toHaveLength(5);
});

test('an agent that never exits counts as done, and one that goes silent is tried again', async () => {
  const world = await openWorld({ issues: numbered(1), settings: { agent: { silenceMinutes: 0.1 } } });
  world.agent.script((call) => {
    if (world.agent.calls.length === 1) return { hang: 'silent' };
    call.write('work.txt', 'done');
    return { hang: 'after-result' };
  });

  expect(await world.locus('run', '1')).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining('printed nothing'),
  });
  expect(world.agent.calls).toHaveLength(2);
});

test("GitHub's errors, lost replies and rate limits are waited out, with no second pull request", async () => {
  const world = await openWorld({ issues: numbered(1) });
  world.github.fail('POST pulls');
  world.github.rateLimit('POST pulls', 2);
  world.github.loseReply('POST pulls');

  expect((await world.locus('run', '1')).exitCode).toBe(0);

  expect(world.github.pullRequests).toHaveLength(1);
  const [, limited, lost] = world.github.requested('POST pulls');
  expect(lost.at - limited.at).toBeGreaterThanOrEqual(2000);
  expect(world.github.issues[0].labels).toEqual(['locus:in-review']);
});

test("a run uses the environment of its own shell, never the engine's", async () => {
  const world = await openWorld({ issues: numbered(2) });

  await world.locusWith({ env: { ANTHROPIC_API_KEY: 'planted-dummy-key-1' } }, 'run', '1');
  await world.locusWith({ env: { FLAVOUR: 'mint' } }, 'run', '2');

  const [first, second] = world.agent.calls;
  expect(first.env.ANTHROPIC_API_KEY).toBe('planted-dummy-key-1');
  expect(second.env).toMatchObject({ FLAVOUR: 'mint' });
  expect(second.env).not.toHaveProperty('ANTHROPIC_API_KEY');
});

test('a budget pauses the run, and a raised one lets it go on', async () => {
  const world = await openWorld({ issues: numbered(3) });

  const run = await world.locus('run', '1', '2', '3', '--budget', 'calls=2');
  expect(run).toMatchObject({ exitCode: 3, stdout: expect.stringContaining('--budget calls=4') });
  expect(world.agent.calls).toHaveLength(2);

  expect((await world.locus('run', '--resume', '--budget', 'calls=4')).exitCode).toBe(0);
  expect(world.github.pullRequests).toHaveLength(3);
});

test('a job that is slow to start still makes the call that the budget was spent on', async () => {
  const setup = 'case $PWD in *-1) sleep 3;; esac';
  const world = await openWorld({ issues: numbered(2), settings: { commands: { setup } } });

  expect((await world.locus('run', '1', '2', '--budget', 'calls=1')).exitCode).toBe(3);
  expect(world.agent.calls.map(world.issueOf)).toEqual([1]);
});
