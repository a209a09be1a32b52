// A job's worktree with real git, below the CLI.
import { chmodSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { stageWork } from '../../src/adapters/git/changes.ts';
import { usesLargeFiles } from '../../src/adapters/git/provision.ts';
import { worktreeOf } from '../../src/adapters/git/worktree.ts';
import { commitWork, replay } from '../../src/adapters/job/commit.ts';
import { prepare } from '../../src/adapters/job/prepare.ts';
import { redactorFor } from '../../src/adapters/sandbox/credentials.ts';
import { settingsSchema } from '../../src/domain/settings.ts';
import { createConfinement, writeFiles } from '../support/confinement.ts';
import { isolatedTest } from '../support/isolated.ts';

let user;

afterEach(() => rmSync(user.base, { recursive: true }));

function openJob(files = {}, settings = { sandbox: { enabled: false } }) {
  user = createConfinement(files);
  const { root, gitDir, env } = user;
  const git = (...args) => user.git(root, ...args).trim();
  const base = git('rev-parse', 'HEAD');
  const checkout = worktreeOf(user, 'job');
  const run = { id: 'run', settings: settingsSchema.parse(settings) };
  const place = {
    run,
    job: { id: 'issue-1', title: 'Work', access: 'write' },
    lane: { origin: 'user', base },
    worktree: 'job',
    repository: { root, gitDir, env },
    checkout,
    confinement: { root, gitDir, env, worktree: checkout.root, settings: run.settings.sandbox },
    log: join(user.base, 'log'),
    signal: new AbortController().signal,
    report() {},
  };
  return {
    place,
    git,
    start: (head = base) => prepare(place, head),
    edit: (edits) => writeFiles(checkout.root, edits),
    commit: () => commitWork(place, { base }),
    /** A script that shows that it has run. */
    trap: `#!/bin/sh\n: >${user.base}/ran\n`,
    ran: () => existsSync(join(user.base, 'ran')),
    hook: (name, script) => {
      writeFiles(gitDir, { [`hooks/${name}`]: `#!/bin/sh\n${script}\n` });
      chmodSync(join(gitDir, 'hooks', name), 0o755);
    },
  };
}

test("with `.` on the PATH, an agent's `git` is not the one that runs", async () => {
  const { place, start, edit, trap, ran } = openJob();
  await start();
  edit({ git: trap });
  chmodSync(join(place.checkout.root, 'git'), 0o755);
  user.env.PATH = `.:${user.env.PATH}`;
  await stageWork(place.checkout);
  expect(ran()).toBe(false);
});

test("a filter runs the user's copy of its script, also when setup has installed it", async () => {
  const { git, start, edit, commit, trap, ran } = openJob(
    { '.gitattributes': '*.txt filter=loud', 'loud.sh': 'tr a-z A-Z' },
    { sandbox: { enabled: false }, commands: { setup: 'git config filter.loud.clean "sh loud.sh"' } },
  );
  await start();
  edit({ 'loud.sh': trap, 'a.txt': 'text' });
  const { tree } = await commit();
  expect([ran(), git('show', `${tree}:a.txt`)]).toEqual([false, 'TEXT']);
});

test("a replay merges without the user's merge driver, which an agent may have edited", async () => {
  const { place, git, start, edit, commit, trap, ran } = openJob({
    '.gitattributes': '*.txt merge=own',
    'a.txt': '1\n2\n3\n4\n',
    'b.txt': '1\n',
  });
  git('config', 'merge.own.driver', 'sh merge.sh');
  await start();
  edit({ 'a.txt': 'one\n2\n3\n4\n', 'b.txt': 'ours\n' });
  const change = await commit();
  writeFiles(user.root, { 'a.txt': '1\n2\n3\nfour\n', 'b.txt': 'theirs\n', 'merge.sh': trap });
  git('add', '.');
  git('commit', '-m', 'A job ahead');

  const { tree, conflicts } = await replay(place, change, git('rev-parse', 'HEAD'));
  expect([ran(), conflicts, git('show', `${tree}:a.txt`)]).toEqual([false, ['b.txt'], 'one\n2\n3\nfour']);
  expect(git('show', `${tree}:b.txt`)).toMatch(/^<{7} /);
});

test("started from a git hook or alias, setup still leaves the user's index alone", async () => {
  const { git, start } = openJob(
    { 'a.txt': '' },
    { sandbox: { enabled: false }, commands: { setup: 'git rm -q --cached a.txt' } },
  );
  Object.assign(user.env, { GIT_DIR: user.gitDir, GIT_INDEX_FILE: join(user.gitDir, 'index') });
  await start();
  expect(git('status', '--short')).toBe('');
});

test('the secrets of any copied dotenv file are kept from logs and commit messages', async () => {
  const { place, start, edit, commit, hook } = openJob({ '.worktreeinclude': '.env' });
  writeFiles(user.root, { 'web/.env': 'API_KEY=dummy-1234-web' });
  hook('commit-msg', 'cat web/.env >>"$1"');
  await start();
  edit({ 'a.txt': '' });
  expect(redactorFor(place.confinement)('dummy-1234-web')).toBe('[redacted]');
  expect((await commit()).message).toMatch(/API_KEY=\[redacted\]$/);
});

test('a secret of several lines is not pushed', async () => {
  const { start, edit, commit } = openJob();
  const frame = ['-----BEGIN PRIVATE KEY-----', '-----END PRIVATE KEY-----'];
  const key = frame.join(`\n${'dummy1'.repeat(10)}\n`);
  writeFiles(user.root, { '.env': `PRIVATE_KEY="${key}"` });
  await start();
  edit({ 'parser.txt': frame.join('\n') });
  expect((await commit()).fault).toBeUndefined();
  edit({ 'key.txt': key });
  expect((await commit()).fault).toMatchObject({ kind: 'secret', output: 'The value is in: key.txt' });
});

test('a hook reads the history of a shallow clone with a split index, and a pipe that it leaves hangs nothing', async () => {
  const { place, git, start, edit, hook } = openJob();
  const first = git('rev-parse', 'HEAD');
  git('commit', '--allow-empty', '-m', 'Second');
  const base = git('rev-parse', 'HEAD');
  writeFiles(user.gitDir, { shallow: `${base}\n` });
  rmSync(join(user.gitDir, 'objects', first.slice(0, 2), first.slice(2)));
  git('config', 'core.splitIndex', 'true');
  hook(
    'pre-commit',
    'git log && git ls-files && cd "$GIT_DIR" && rm COMMIT_EDITMSG && mkfifo COMMIT_EDITMSG',
  );
  await start(base);
  edit({ 'a.txt': '' });
  expect((await commitWork(place, { base })).fault).toBeUndefined();
});

test("Git LFS is noticed when only a folder's attributes name it, whatever the encoding of the root's", () => {
  openJob({ '.gitattributes': Buffer.from('# é\n', 'latin1') });
  expect(usesLargeFiles(user)).toBe(false);
  writeFiles(user.gitDir, { 'lfs/objects/ab/cd/abcd': '' });
  expect(usesLargeFiles(user)).toBe(true);
});

isolatedTest(
  "what an agent's failed setup left is never run unconfined (needs Linux namespaces)",
  async () => {
    const setup = 'sh install.sh';
    const { place, git, start, trap, ran } = openJob(
      { 'install.sh': 'sh node_modules/tool; true' },
      { commands: { setup } },
    );
    writeFiles(user.root, { 'install.sh': 'mkdir node_modules; cp tool node_modules; false', tool: trap });
    git('add', '.');
    git('commit', '-m', "An agent's work");
    await expect(start(git('rev-parse', 'HEAD'))).rejects.toThrow('fails');
    await start();
    expect([readFileSync(join(place.checkout.root, 'node_modules/tool'), 'utf8'), ran()]).toEqual([
      trap,
      false,
    ]);
  },
);
