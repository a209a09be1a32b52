import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { until, writeFile } from '../support/world.ts';
import { numbered, openWorld } from '../support/worlds.ts';

test('eight issues that start at once meet no lock, and leave no branch, worktree or ignored folder', async () => {
  const world = await openWorld({ issues: numbered(24), files: { '.gitignore': 'build\n' } });
  world.agent.script((call) => {
    call.write('build/output.bin', Buffer.alloc(2_000_000));
    call.write('work.txt', 'done');
  });

  const eights = [0, 8, 16].map((start) => Array.from({ length: 8 }, (_, i) => String(start + i + 1)));
  const runs = await Promise.all(
    eights.map((issues) => world.locus('run', ...issues, '--max-parallel', '8')),
  );

  expect(runs.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0]);
  expect(world.github.pullRequests).toHaveLength(24);
  expect(world.git('branch', '--format=%(refname:short)')).toBe('main');
  expect(world.git('worktree', 'list').split('\n')).toHaveLength(1);
  expect(world.worktrees()).toEqual([]);
  await until(() => readdirSync(join(world.locusHome, 'worktrees/.trash')).length === 0);
});

test('an agent that commits on a branch of its own gives the same pull request as one that only edits', async () => {
  const world = await openWorld({
    issues: numbered(2),
    files: { a: 'file', 'b/c': 'in a folder', old: 'goes' },
  });
  const edits =
    'rm -r a b old; mkdir a; echo new > a/b; echo new > b; ln -s b link; echo x > "-odd name"; chmod +x b';
  world.agent.script((call) => {
    call.shell(edits);
    if (world.issueOf(call) === 2) call.shell('git checkout -qb mine && git add -A && git commit -qm Mine');
  });

  expect((await world.locus('run', '1', '2', '--no-sandbox')).exitCode).toBe(0);

  const { git } = world.github.remote;
  expect(world.filesOn('locus/issue-1')).toEqual(['-odd name', 'a/b', 'b', 'link']);
  expect(git('rev-parse', 'locus/issue-2^{tree}')).toBe(git('rev-parse', 'locus/issue-1^{tree}'));
  expect(git('log', '--format=%s', 'main..locus/issue-2')).toBe('Task 2 (#2)');
});

test('submodules and LFS files are in each worktree, or setup says why not', async () => {
  const world = await openWorld({
    issues: numbered(2),
    settings: { commands: { verify: 'grep -q shared lib/data.txt && grep -q large big.bin' } },
  });
  const library = join(world.folder, 'library');
  writeFile(join(library, 'data.txt'), 'shared');
  execFileSync('sh', ['-c', 'git init -q && git add . && git commit -qm Start'], {
    cwd: library,
    env: world.env,
  });
  world.git('config', '--global', 'protocol.file.allow', 'always');
  world.git('config', '--global', 'lfs.url', `file://${world.github.remote.path}`);
  world.git('submodule', 'add', library, 'lib');
  world.git('lfs', 'install');
  world.git('lfs', 'track', '*.bin');
  world.write('big.bin', 'large');
  world.git('add', '.');
  world.git('commit', '-m', 'Add a library and a large file');
  world.git('push', 'origin', 'main');
  world.git('config', '--global', '--remove-section', 'filter.lfs');
  world.agent.script((call) => {
    call.write('new.bin', `larger ${world.issueOf(call)}`);
    call.write('.lfsconfig', '[lfs]\nurl = https://elsewhere.invalid\n');
  });

  const refused = await world.locus('run', '1', '2', '--sequential');
  expect(refused).toMatchObject({ exitCode: 3, stdout: expect.stringContaining('git lfs install') });
  world.git('lfs', 'install');
  const run = await world.locus('run', '--resume');

  expect(run.exitCode).toBe(0);
  expect(world.github.pullRequests).toMatchObject([{ draft: false }, { draft: false }]);
  expect(world.filesOn('locus/issue-2')).not.toContain('.lfsconfig');
  const [, oid] = /sha256:(\w+)/.exec(world.github.remote.git('show', 'locus/issue-2:new.bin'))!;
  expect(
    readFileSync(
      join(world.github.remote.path, 'lfs/objects', oid.slice(0, 2), oid.slice(2, 4), oid),
      'utf8',
    ),
  ).toBe('larger 2');
});

test('a signer that waits, and a push that is refused, each pause the run with the work kept', async () => {
  const world = await openWorld({ issues: numbered(1), settings: { commands: { signingSeconds: 1 } } });
  writeFile(join(world.folder, 'signer'), '#!/bin/sh\nsleep 1000\n');
  world.git('config', 'gpg.program', join(world.folder, 'signer'));
  world.git('config', 'commit.gpgSign', 'true');
  const attempts = join(world.folder, 'attempts');
  const hook = join(world.github.remote.path, 'hooks/pre-receive');
  const refusal = 'refusing to allow an OAuth App to create or update workflow without `workflow` scope';
  writeFile(hook, `#!/bin/sh\necho push >> ${attempts}\necho '${refusal}' >&2\nexit 1\n`);
  world.github.remote.git('config', 'core.hooksPath', join(world.github.remote.path, 'hooks'));

  expect(await world.locus('run', '1')).toMatchObject({
    exitCode: 3,
    stdout: expect.stringMatching(/signer did not answer.*passphrase/),
  });
  expect(existsSync(join(world.worktrees()[0], 'issue-1.txt'))).toBe(true);

  world.git('config', 'commit.gpgSign', 'false');
  const refused = await world.locus('run', '--resume');
  expect(refused).toMatchObject({
    exitCode: 3,
    stdout: expect.stringContaining('gh auth refresh --scopes workflow'),
  });
  expect(readFileSync(attempts, 'utf8')).toBe('push\n');

  rmSync(hook);
  expect((await world.locus('run', '--resume')).exitCode).toBe(0);
  expect(world.agent.calls).toHaveLength(1);
  expect(world.github.pullRequests).toHaveLength(1);
});
