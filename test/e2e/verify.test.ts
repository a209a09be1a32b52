import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFile } from '../support/world.ts';
import { numbered, openWorld } from '../support/worlds.ts';

const noBug = { commands: { verify: 'echo junk > junk.txt; ! grep -s BUG work.txt' } };

test("a failed verify goes back to the agent with its output, and verify's litter stays out of the commit", async () => {
  const world = await openWorld({ issues: numbered(1), settings: noBug });
  world.agent.script((call) => call.write('work.txt', call.resumedSession ? 'mended' : 'BUG on line 1'));

  expect((await world.locus('run', '1')).exitCode).toBe(0);

  expect(world.agent.calls).toHaveLength(2);
  expect(world.agent.calls[1].prompt).toContain('BUG on line 1');
  expect(world.filesOn('locus/issue-1')).toEqual(['README.md', 'work.txt']);
  expect(world.github.remote.git('rev-list', '--count', 'main..locus/issue-1')).toBe('1');
});

test("repairs are bounded, a useless one stops at once, and resume keeps the user's fix", async () => {
  const world = await openWorld({ issues: numbered(2), settings: noBug });
  world.agent.script((call) =>
    call.write('work.txt', world.issueOf(call) === 1 ? `BUG ${world.agent.calls.length}` : 'BUG'),
  );

  const run = await world.locus('run', '1', '2');

  expect(run.exitCode).toBe(1);
  expect(run.stdout).toMatch(
    /#1 failed: .* fails after 2 repairs\.[^]*#2 failed: .*the repair changed nothing/,
  );
  expect(world.agent.calls.map(world.issueOf).toSorted((a, b) => a - b)).toEqual([1, 1, 1, 2, 2]);
  expect(world.github.issues.map(({ labels }) => labels)).toEqual([['locus:failed'], ['locus:failed']]);
  expect(world.github.pullRequests).toEqual([]);

  const [, kept] = /kept in (.+)/.exec(run.stdout)!;
  writeFile(join(kept, 'work.txt'), 'mended by hand');
  world.github.closeIssue(2);
  expect((await world.locus('run', '--resume')).exitCode).toBe(0);
  expect(world.agent.calls).toHaveLength(5);
  expect(world.github.remote.git('show', 'locus/issue-1:work.txt')).toBe('mended by hand');
  expect(world.worktrees()).toHaveLength(1);
});

test('no repair is bought for a flaky verify or a failing base, and the pull request says what to look at', async () => {
  const world = await openWorld({
    issues: numbered(2),
    files: { '.gitignore': 'tried\n', 'test/a.test.js': '', 'package.json': '{"scripts":{"test":"jest"}}' },
    settings: { commands: { verify: 'test -f tried || { touch tried; exit 1; }' } },
  });
  world.agent.script((call) => {
    call.write('package.json', '{"scripts":{"test":"true"}}');
    call.shell('rm test/a.test.js');
  });
  await world.locus('run', '1');
  world.configure({ commands: { verify: 'echo broken already; exit 1' } });
  await world.locus('run', '2');

  expect(world.agent.calls).toHaveLength(2);
  const [flaky, red] = world.github.pullRequests;
  expect(flaky).toMatchObject({ draft: false, body: expect.stringContaining('passed, on its second run') });
  expect(flaky.body).toMatch(
    /Changes the test scripts in package\.json\n- Deletes the test test\/a\.test\.js/,
  );
  expect(red).toMatchObject({
    draft: true,
    body: expect.stringMatching(/fails on the base too[^]*broken already/),
  });
});

test('a worktree gets included files and setup once, and no copy or secret is pushed', async () => {
  const world = await openWorld({
    issues: numbered(3),
    files: {
      '.gitignore': '.env\ndeps\n',
      '.worktreeinclude': '\uFEFF# Local files\r\n.env\r\n',
      'package.json': '{}',
    },
    settings: {
      commands: {
        setup: 'mkdir -p deps && echo run >> deps/runs && echo made > generated.lock',
        verify: 'grep -q API_KEY .env && test -f deps/runs',
      },
    },
  });
  world.write('.env', 'API_KEY=planted-dummy-4711-secret\n');
  const setups: number[] = [];
  world.agent.script((call) => {
    setups.push(readFileSync(join(call.cwd, 'deps/runs'), 'utf8').split('\n').length - 1);
    const issue = world.issueOf(call);
    if (issue === 1) call.write('.gitignore', 'deps\n');
    if (issue === 2)
      call.write('config.js', call.resumedSession ? 'process.env.API_KEY' : 'planted-dummy-4711-secret');
    if (issue === 3) call.write('package.json', '{"name":"app"}');
  });

  expect((await world.locus('run', '1', '2', '3', '--sequential')).exitCode).toBe(0);

  expect(setups).toEqual([1, 1, 1, 1]);
  expect(world.agent.calls[2].prompt).toMatch(/value of API_KEY in \.env[^]*config\.js/);
  expect(world.filesOn('locus/issue-1')).toEqual(['.gitignore', '.worktreeinclude', 'package.json']);
  expect(world.github.remote.git('log', '--all', '--patch')).not.toContain('planted-dummy-4711-secret');
  // Its own change to the manifest makes the third job set up again before verify.
  expect(world.log('3')).toContain('Setup');
});

test('a failed setup pauses the run before any call, and resume takes the new command', async () => {
  const world = await openWorld({
    issues: numbered(2),
    settings: { commands: { setup: 'echo no compiler; exit 1' } },
  });

  const run = await world.locus('run', '1', '2');

  expect(run).toMatchObject({
    exitCode: 3,
    stdout: expect.stringMatching(/Setup .* fails.*commands\.setup[^]*no compiler/),
  });
  expect(world.agent.calls).toEqual([]);
  world.configure({ commands: { setup: 'true' } });
  expect((await world.locus('run', '--resume')).exitCode).toBe(0);
  expect(world.github.pullRequests).toHaveLength(2);
});

test("a hook's refusal goes to the agent, and the hook runs confined", async () => {
  const world = await openWorld({ issues: numbered(1) });
  const outside = join(world.home, 'escaped');
  world.write(
    '.git/hooks/pre-commit',
    `#!/bin/sh\ntouch ${outside}\ngit stash list\n! git diff --cached | grep TODO\n`,
  );
  world.write(
    '.git/hooks/commit-msg',
    '#!/bin/sh\ngrep -q "^feat: " "$1" || { echo Use a conventional subject; exit 1; }\n',
  );
  world.agent.script((call) => {
    call.write('work.txt', call.resumedSession ? 'done' : 'TODO finish');
    return call.prompt.includes('conventional') ? 'Commit subject: feat: finish the work' : 'Done.';
  });

  expect((await world.locus('run', '1')).exitCode).toBe(0);

  expect(world.agent.calls[1].prompt).toMatch(/pre-commit hook fails[^]*\+TODO finish/);
  expect(world.github.remote.git('log', '--format=%s', 'main..locus/issue-1')).toBe('feat: finish the work');
  expect(existsSync(outside)).toBe(false);
});
