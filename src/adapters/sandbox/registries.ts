import { existsSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Environment } from '../../domain/repository.ts';
import { askProgram } from '../process/program.ts';
import { userPath } from './confinement.ts';
import { readIfPossible, userNpmrc } from './credentials.ts';
import { pickVariables } from './environment.ts';
import { hostsOf, registriesIn } from './hosts.ts';
import { remember } from './remember.ts';

interface Ecosystem {
  /** A project that has any of these uses the ecosystem. */
  manifests: string[];
  /** Lockfiles and settings, in the checkout or in the user's home. */
  files(env: Environment): string[];
  variables: RegExp;
  /** Prints the registry in force, which is the only way to learn a default. */
  query?: [string, ...string[]];
}

const ecosystems: Ecosystem[] = [
  {
    manifests: ['package.json'],
    files: (env) => [
      'package-lock.json',
      'npm-shrinkwrap.json',
      'yarn.lock',
      'pnpm-lock.yaml',
      '.npmrc',
      '.yarnrc',
      '.yarnrc.yml',
      'bunfig.toml',
      '~/.yarnrc',
      '~/.yarnrc.yml',
      userNpmrc(env),
    ],
    variables: /^(?:npm_config_.*registry|YARN_(?:NPM_)?REGISTRY.*|BUN_CONFIG_REGISTRY)$/i,
    query: ['npm', 'config', 'get', 'registry'],
  },
  {
    manifests: ['pyproject.toml', 'requirements.txt'],
    files: () => [
      'uv.lock',
      'poetry.lock',
      'requirements.txt',
      'uv.toml',
      '~/.config/uv/uv.toml',
      '~/.config/pip/pip.conf',
      '~/.pip/pip.conf',
      '/etc/pip.conf',
    ],
    variables: /^(?:PIP|UV)_.*INDEX(?:_URL)?$/,
  },
  {
    manifests: ['Cargo.toml'],
    files: () => ['Cargo.lock', '.cargo/config.toml', '~/.cargo/config.toml'],
    variables: /^CARGO_REGISTRIES_.*_INDEX$/,
  },
  {
    manifests: ['go.mod'],
    files: () => ['~/.config/go/env'],
    variables: /^GOPROXY$/,
    query: ['go', 'env', 'GOPROXY'],
  },
  { manifests: ['Gemfile'], files: () => ['Gemfile.lock'], variables: /^BUNDLE_MIRROR__/ },
];

/** The package registries of a project, from the user's own checkout and settings. */
export async function findRegistries(root: string, env: Environment): Promise<string[]> {
  const used = ecosystems.filter(({ manifests }) => manifests.some((name) => existsSync(join(root, name))));
  const hosts = await Promise.all(used.map((ecosystem) => registriesOf(ecosystem, root, env)));
  return [...new Set(hosts.flat())];
}

async function registriesOf(ecosystem: Ecosystem, root: string, env: Environment): Promise<string[]> {
  const files = ecosystem
    .files(env)
    .map((file) => userPath(file, env, root))
    .filter(existsSync);
  const values = Object.values(pickVariables(env, (name) => ecosystem.variables.test(name)));
  const inputs = [env.PATH, values, files.map((file) => [file, statSync(file).mtimeMs])];

  return remember(['registries', root, ecosystem.manifests], inputs, async () => {
    const [program, ...args] = ecosystem.query ?? [];
    const reply = program ? await askProgram(program, args, env, root) : undefined;
    const urls = [...values, reply?.stdout].join(' ').match(/https?:\/\/[^\s,|]+/g) ?? [];
    return [...hostsOf(urls), ...files.flatMap((file) => registriesIn(basename(file), readIfPossible(file)))];
  });
}
