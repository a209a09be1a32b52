import { chmodSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { userSecrets } from '../../../src/adapters/sandbox/credentials.ts';
import { registriesIn } from '../../../src/adapters/sandbox/hosts.ts';
import { policyFor } from '../../../src/adapters/sandbox/policy.ts';
import { createConfinement, writeFiles } from '../../support/confinement.ts';

test.each([
  [
    'package-lock.json',
    '"resolved": "https://a.example/x.tgz",\n"funding": {"url": "https://b.example"},\n"resolved": "git+https://c.example/x"',
  ],
  ['yarn.lock', '# see url: https://b.example\nx@1:\r\n  resolved "https://a.example/x.tgz"'],
  ['pnpm-lock.yaml', 'resolution: {tarball: https://a.example/x.tgz}\ndeprecated: See https://b.example'],
  [
    '.npmrc',
    '\uFEFF@me:registry = https://me:word@a.example/\r\n;registry=https://b.example\nregistry=http://localhost:4873',
  ],
  ['.yarnrc.yml', 'npmRegistryServer: "https://a.example"'],
  ['uv.lock', 'source = { registry = "https://a.example/simple" }'],
  ['requirements.txt', '--index-url https://a.example/simple\nflask'],
  ['Cargo.lock', 'source = "sparse+https://a.example/"\nsource = "registry+https://b.example/index"'],
  ['Gemfile.lock', 'GEM\n  remote: https://a.example/'],
])('%s names its registry, and no other host', (name, text) => {
  expect(registriesIn(name, text)).toEqual(['a.example']);
});

describe('for a project', () => {
  let place;
  beforeEach(() => void (place = createConfinement({ 'package.json': '{}' })));
  afterEach(() => rmSync(place.base, { recursive: true }));

  test("hosts come from the user's checkout, never the agent's, and npm is asked only when that changes", async () => {
    writeFiles(place.base, {
      'bin/npm': '#!/bin/sh\necho x >> "$HOME/asked"; echo https://default.example/',
    });
    chmodSync(join(place.base, 'bin/npm'), 0o755);
    place.env.PATH = `${place.base}/bin:${place.env.PATH}`;
    const hosts = async (access = 'write') =>
      (await policyFor({ folder: 'f', confinement: place.confinement }, access)).allowHosts;
    writeFiles(place.root, { '.npmrc': '@a:registry=https://one.example' });
    writeFiles(place.worktree, { '.npmrc': 'registry=https://agent.example' });

    expect(await hosts()).toEqual(['default.example', 'one.example']);
    expect(await hosts()).toEqual(['default.example', 'one.example']);
    expect(await hosts('read')).toEqual([]);
    expect(readFileSync(join(place.home, 'asked'), 'utf8')).toBe('x\n');

    writeFiles(place.root, { '.npmrc': '@a:registry=https://two.example' });
    utimesSync(join(place.root, '.npmrc'), 1, 1);
    expect(await hosts()).toEqual(['default.example', 'two.example']);
  });

  test("the user's secrets are found in gh's login, git's credentials and dotenv files", () => {
    writeFiles(place.home, {
      '.config/gh/hosts.yml': 'example.com:\r\n  oauth_token: dummy-1111-gh\r\n  user: me\r\n',
      '.git-credentials': 'https://me:dummy-2222-git@example.com\n',
      '.env':
        '\uFEFFAPI_KEY="dummy-3333-env"\r\n\r\n# A note\r\nPORT=30003000\r\nexport DB_PASSWORD=dummy-4444-env\r\n',
    });
    expect(userSecrets({ ...place.confinement, root: place.home })).toEqual([
      { name: "gh's login", value: 'dummy-1111-gh' },
      { name: "git's stored credentials", value: 'dummy-2222-git' },
      { name: 'API_KEY in .env', value: 'dummy-3333-env' },
      { name: 'DB_PASSWORD in .env', value: 'dummy-4444-env' },
    ]);
  });
});
