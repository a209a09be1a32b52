import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { readText } from './files.ts';
import { readJson } from './json.ts';
import type { Project } from './project.ts';

export interface Commands {
  setup?: string;
  verify?: string;
}

interface Folder {
  root: string;
  has: (file: string) => boolean;
  read: (file: string) => string;
}

const manifestSchema = z.object({
  packageManager: z.string().catch(''),
  scripts: z.object({ test: z.string().optional() }).catch({}),
  dependencies: z.looseObject({}).catch({}),
  devDependencies: z.looseObject({}).catch({}),
  workspaces: z.unknown().optional(),
});

// With a lockfile, each install is frozen; with none, it writes none. So setup leaves the tree clean.
const nodeManagers = [
  {
    name: 'pnpm',
    locks: ['pnpm-lock.yaml'],
    frozen: 'install --frozen-lockfile',
    loose: 'install --no-lockfile',
  },
  { name: 'yarn', locks: ['yarn.lock'], frozen: 'install --frozen-lockfile', loose: 'install --no-lockfile' },
  {
    name: 'bun',
    locks: ['bun.lock', 'bun.lockb'],
    frozen: 'install --frozen-lockfile',
    loose: 'install --no-save',
  },
  {
    name: 'npm',
    locks: ['package-lock.json', 'npm-shrinkwrap.json'],
    frozen: 'ci',
    loose: 'install --no-package-lock',
  },
] as const;

function node({ root, has, read }: Folder): Commands {
  if (!has('package.json')) return {};
  const manifest = manifestSchema.parse(readJson(root, 'package.json'));
  const { name, locks, frozen, loose } =
    nodeManagers.find((manager) => manifest.packageManager.startsWith(`${manager.name}@`)) ??
    nodeManagers.find((manager) => manager.locks.some(has)) ??
    nodeManagers[3];
  const modernYarn = name === 'yarn' && read('yarn.lock').includes('__metadata:');
  const needsPackages =
    Object.keys({ ...manifest.dependencies, ...manifest.devDependencies }).length > 0 ||
    manifest.workspaces !== undefined;
  const install = locks.some(has) ? frozen : needsPackages && loose;
  const { test } = manifest.scripts;
  return {
    setup: install ? `${name} ${modernYarn ? 'install --immutable' : install}` : undefined,
    // `bun test` is Bun's own runner, not the script.
    verify:
      test && !test.includes('no test specified')
        ? `${name} ${name === 'bun' ? 'run test' : 'test'}`
        : undefined,
  };
}

function uv({ has, read }: Folder): Commands {
  if (!has('uv.lock')) return {};
  const usesPytest = /^name = "pytest"$/m.test(read('uv.lock'));
  return { setup: 'uv sync --frozen', verify: usesPytest ? 'uv run --frozen pytest' : undefined };
}

function cargo({ has }: Folder): Commands {
  if (!has('Cargo.toml')) return {};
  return { setup: has('Cargo.lock') ? 'cargo fetch --locked' : undefined, verify: 'cargo test' };
}

function go({ has }: Folder): Commands {
  return has('go.mod') ? { setup: 'go mod download', verify: 'go test ./...' } : {};
}

function make({ read }: Folder): Commands {
  const rules = ['GNUmakefile', 'makefile', 'Makefile'].map(read).find(Boolean) ?? '';
  const target = ['test', 'check'].find((name) => new RegExp(`^${name} *:(?!:?=)`, 'm').test(rules));
  return { verify: target && `make ${target}` };
}

/** The setup and verify commands that the project's own files imply. Each toolchain found takes part. */
export function detectCommands(root: string): Commands {
  const folder: Folder = {
    root,
    has: (file) => existsSync(join(root, file)),
    read: (file) => readText(join(root, file)),
  };
  const found = [node, uv, cargo, go].map((detect) => detect(folder));
  const all = (key: keyof Commands): string | undefined =>
    found.flatMap((commands) => commands[key] ?? []).join(' && ') || undefined;
  return { setup: all('setup'), verify: all('verify') ?? make(folder).verify };
}

/** A command in the settings wins over a detected one, and "" there means none. */
export function resolveCommands({ root, settings }: Pick<Project, 'root' | 'settings'>): Commands {
  const { setup, verify } = settings.commands;
  const detected = setup === undefined || verify === undefined ? detectCommands(root) : {};
  return { setup: (setup ?? detected.setup) || undefined, verify: (verify ?? detected.verify) || undefined };
}
