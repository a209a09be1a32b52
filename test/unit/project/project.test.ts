import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { detectCommands, resolveCommands } from '../../../src/adapters/project/commands.ts';
import { localFolder } from '../../../src/adapters/project/files.ts';
import { createInstructions, readInstructions } from '../../../src/adapters/project/instructions.ts';
import { openProject, requireRepository } from '../../../src/adapters/project/project.ts';
import { readSettings } from '../../../src/adapters/project/settings.ts';
import { snapshot } from '../../../src/adapters/sources/snapshot.ts';
import { parseRemoteUrl } from '../../../src/domain/remotes.ts';
import { settingsJsonSchema } from '../../../src/domain/settings-keys.ts';
import { openCheckout } from '../../support/checkout.ts';

const app = { host: 'github.com', owner: 'acme', name: 'app' };

test.each([
  ['https://github.com/acme/app.git', app],
  ['https://me:dummy@GitHub.com/acme/app/', app],
  ['git@github.com:acme/app.git', app],
  ['ssh://git@ssh.github.com:443/acme/app', app],
  ['git@git.example.com:acme/app.js.git', { host: 'git.example.com', owner: 'acme', name: 'app.js' }],
  ['https://git.example.com:8443/acme/app', { ...app, host: 'git.example.com:8443' }],
  ['/srv/app.git', undefined],
  ['file:///srv/app.git', undefined],
  ['../acme/app', undefined],
])('the remote %s is read', (url, repository) => {
  expect(parseRemoteUrl(url)).toEqual(repository);
});

test('a project opens from a subfolder with no init, whatever insteadOf and the shell say', async () => {
  const { root, env, git } = openCheckout({ 'src/a.js': '' });
  git('remote', 'add', 'origin', 'https://github.com/acme/app.git');
  git('config', 'url./srv/mirror/.insteadOf', 'https://github.com/');
  const shell = {
    ...env,
    EDITOR: 'vi',
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: 'core.hooksPath',
    GIT_CONFIG_VALUE_0: 'x',
  };
  expect(await openProject(join(root, 'src'), shell)).toMatchObject({
    root,
    gitDir: join(root, '.git'),
    remote: 'origin',
    repository: app,
  });
});

test('a short name from insteadOf, or an SSH alias, leads to the real host', async () => {
  const { root, env, git, write } = openCheckout();
  git('remote', 'add', 'origin', 'gh:acme/app');
  git('config', 'url.https://github.com/.insteadOf', 'gh:');
  expect((await openProject(root, env)).repository).toEqual(app);

  git('remote', 'set-url', 'origin', 'git@github.com-work:acme/app.git');
  write(
    'bin/ssh',
    '#!/bin/sh\n[ "$*" = "-G -- github.com-work" ] && printf "user git\\nhostname github.com\\n"\n',
  );
  expect((await openProject(root, { ...env, PATH: `${root}/bin:${env.PATH}` })).repository).toEqual(app);
});

test("a fork's issues are upstream only when gh's mark or a setting says so", async () => {
  const { root, env, git, write } = openCheckout();
  const mine = { ...app, owner: 'me' };
  git('remote', 'add', 'origin', 'git@github.com:me/app.git');
  write('.locus/settings.json', '{"github": {"owner": "acme"}}');
  expect((await openProject(root, env)).fork).toEqual({
    repository: mine,
    upstream: 'git@github.com:acme/app.git',
  });

  write('.locus/settings.json', '{}');
  git('remote', 'add', 'upstream', 'https://github.com/acme/app');
  expect((await openProject(root, env)).repository).toEqual(mine);
  git('config', 'remote.upstream.gh-resolved', 'base');
  expect(await openProject(root, env)).toMatchObject({
    repository: app,
    remote: 'origin',
    fork: { upstream: 'upstream' },
  });
});

test('a pushurl that names a fork gets the branches, and one for the same repository changes nothing', async () => {
  const { root, env, git } = openCheckout();
  git('remote', 'add', 'origin', 'https://github.com/acme/app');
  git('config', 'remote.origin.pushurl', 'git@github.com:acme/app.git');
  expect((await openProject(root, env)).remote).toBe('origin');

  git('config', 'remote.origin.pushurl', 'git@github.com:me/app.git');
  expect(await openProject(root, env)).toMatchObject({
    repository: app,
    remote: 'git@github.com:me/app.git',
    fork: { repository: { owner: 'me' }, upstream: 'origin' },
  });
});

test('no repository and no remote each name the next step', async () => {
  const { root, env } = openCheckout();
  await expect(openProject(env.HOME, env)).rejects.toThrow('not in a git repository');
  await expect(openProject(root, env).then(requireRepository)).rejects.toThrow('git remote add origin');
});

test('personal settings win, as Windows or Locus 0.26 saves them', () => {
  const { root } = openCheckout({
    '.locus/settings.json':
      '\uFEFF{\r\n// Ours\r\n"github": {"owner": "acme"}, "agent": {"maxParallel": 5, "autoPR": false},\r\n}',
    '.locus/config.json': JSON.stringify({
      version: '3.2.0',
      github: { owner: '', repo: '', defaultBranch: 'main' },
      ai: { provider: 'claude', model: 'opusplan' },
      agent: { maxParallel: 2, rebaseBeforeTask: true },
      sprint: { active: null, stopOnFailure: true },
      sandbox: { enabled: true, providers: {}, extraWorkspaces: [] },
    }),
  });
  expect(readSettings(root)).toMatchObject({
    version: '3.2.0',
    github: { owner: 'acme' },
    agent: { maxParallel: 2, autoPR: false, rebaseBeforeTask: true },
  });
});

test.each([
  ['{\n"ai": {}\n"agent": {}}', '.locus/config.json, line 3: not valid JSON (comma expected)'],
  ['{"agent": {"maxParallel": "3"}}', '.locus/config.json: agent.maxParallel is "3": expected number'],
  ['{"sandbox": {"allowHosts": [7]}}', '.locus/config.json: sandbox.allowHosts.0 is 7'],
  ['[]', 'must hold one JSON object'],
  ['{"formatVersion": 2}', 'Upgrade Locus'],
])('the settings %s are refused with their place', (text, message) => {
  expect(() => readSettings(openCheckout({ '.locus/config.json': text }).root)).toThrow(message);
});

test('the published schema is current (`npm run schema` writes it)', () => {
  expect(readFileSync('schemas/settings.schema.json', 'utf8')).toBe(settingsJsonSchema());
});

const tested = '{"scripts": {"test": "jest"}, "devDependencies": {"jest": "1"}}';
test.each([
  [{ 'package.json': tested, 'package-lock.json': '' }, 'npm ci', 'npm test'],
  [{ 'package.json': tested }, 'npm install --no-package-lock', 'npm test'],
  [
    { 'package.json': '{"scripts": {"test": "echo \\"Error: no test specified\\" && exit 1"}}' },
    undefined,
    undefined,
  ],
  [{ 'package.json': tested, 'pnpm-lock.yaml': '' }, 'pnpm install --frozen-lockfile', 'pnpm test'],
  [{ 'package.json': tested, 'yarn.lock': '__metadata:\n' }, 'yarn install --immutable', 'yarn test'],
  [{ 'package.json': tested, 'bun.lock': '' }, 'bun install --frozen-lockfile', 'bun run test'],
  [{ 'uv.lock': 'name = "pytest"\r\n' }, 'uv sync --frozen', 'uv run --frozen pytest'],
  [
    { 'Cargo.toml': '', 'Cargo.lock': '', 'go.mod': '' },
    'cargo fetch --locked && go mod download',
    'cargo test && go test ./...',
  ],
  [{ Makefile: 'test := 1\ncheck: build\n' }, undefined, 'make check'],
])('the commands of %j are detected', (files, setup, verify) => {
  expect(detectCommands(openCheckout(files).root)).toEqual({ setup, verify });
});

test('an empty command in the settings means none', () => {
  const { root } = openCheckout({ 'go.mod': '', '.locus/config.json': '{"commands": {"setup": ""}}' });
  expect(resolveCommands({ root, settings: readSettings(root) })).toEqual({ verify: 'go test ./...' });
});

test('both LOCUS.md files are read, and the template adds nothing', () => {
  const { root, read, write } = openCheckout();
  createInstructions(root);
  expect(readInstructions(root)).toBe('');
  write('.locus/LOCUS.md', `${read('.locus/LOCUS.md')}Second`.replaceAll('\n', '\r\n'));
  write('LOCUS.md', '\uFEFFFirst\r\n');
  expect(readInstructions(root)).toBe('First\n\nSecond');
});

test('logs leave git status clean with no init', () => {
  const { root, git, write } = openCheckout();
  localFolder(root, 'logs');
  write('.locus/logs/run.jsonl', '');
  expect(git('status', '--short')).toBe('');
});

test('a flag that is out of range is refused by its name', async () => {
  const { root, env } = openCheckout();
  const project = await openProject(root, env);
  expect(() => snapshot(project, { maxParallel: 100 })).toThrow(
    /^--max-parallel is out of range: expected .*64\.$/,
  );
  expect(() => snapshot(project, { budget: { calls: 1e20 } })).toThrow('--budget calls is out of range');
});
