import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { Access } from '../../domain/agent.ts';
import { LocusError } from '../../domain/errors.ts';
import type { SandboxSettings } from '../../domain/settings.ts';
import { homeFolder } from '../home.ts';
import { type Confinement, type Policy, userPath, wildcards } from './confinement.ts';
import { credentialPaths, holdsCredential, readIfPossible, userGitConfig, userNpmrc } from './credentials.ts';
import { isHostPattern } from './hosts.ts';
import { findRegistries } from './registries.ts';
import { shortHash } from '../hash.ts';

const cacheVariables = {
  npm_config_cache: 'npm',
  npm_package_config_node_gyp_devdir: 'node-gyp',
  YARN_CACHE_FOLDER: 'yarn',
  BUN_INSTALL_CACHE_DIR: 'bun',
  PIP_CACHE_DIR: 'pip',
  UV_CACHE_DIR: 'uv',
  GOCACHE: 'go-build',
  GOMODCACHE: 'go-mod',
};

export function packageCache(gitDir: string): string {
  return homeFolder('cache', 'packages', shortHash(gitDir));
}

/** The one policy that every sandbox enforces, on agents and commands alike. */
export async function policyFor(
  {
    folder,
    confinement,
    writePaths = [],
  }: { folder: string; confinement: Confinement; writePaths?: string[] },
  access: Access,
): Promise<Policy> {
  const { settings, env, root, gitDir, worktree } = confinement;
  checkHosts(settings);
  const [denyRead, registries] = await Promise.all([
    credentialPaths(confinement),
    access === 'write' ? findRegistries(root, env) : [],
  ]);
  const scratch = homeFolder('cache', 'tmp', shortHash(folder));
  if (access === 'read')
    return { cacheEnv: {}, scratch, denyRead, allowWrite: [], denyWrite: [], allowHosts: [] };

  const cache = packageCache(gitDir);
  const allowHosts = [...new Set([...registries, ...settings.allowHosts])];
  const widened = settings.writePaths.map((path) => userPath(path, env, root));
  const allowWrite = existing([worktree, cache, scratch, ...widened, ...writePaths]);
  const unfit = allowWrite.find((path) => path.match(wildcards));
  if (unfit)
    throw new LocusError(
      `The sandbox cannot write to ${unfit}, as it takes * ? [ ] for wildcards. Rename that folder.`,
    );
  return {
    cacheEnv: await cacheEnvironment(confinement, cache),
    scratch,
    denyRead,
    allowWrite,
    // Git and Locus run what these name, outside any sandbox.
    denyWrite: existing([join(worktree, '.git'), join(root, '.locus'), gitDir]),
    allowHosts,
  };
}

export function checkHosts({ allowHosts }: SandboxSettings): void {
  const bad = allowHosts.find((host) => !isHostPattern(host));
  if (bad === undefined) return;
  throw new LocusError(
    `sandbox.allowHosts holds ${JSON.stringify(bad)}. Write a host such as example.com, *.example.com or example.com:8443.`,
  );
}

const existing = (paths: string[]): string[] => [
  ...new Set(paths.filter(existsSync).map((path) => realpathSync(path))),
];

async function cacheEnvironment({ env, root }: Confinement, cache: string): Promise<Policy['cacheEnv']> {
  const variables = Object.fromEntries(
    Object.entries(cacheVariables).map(([name, folder]) => [name, join(cache, folder)]),
  );
  if (existsSync(join(root, 'pnpm-lock.yaml'))) variables.npm_config_store_dir = join(cache, 'pnpm');

  // Settings that hold a token are hidden, and their other lines must stay in force.
  const settingsFiles = { npm_config_userconfig: userNpmrc(env), GIT_CONFIG_GLOBAL: userGitConfig(env) };
  for (const [variable, path] of Object.entries(settingsFiles)) {
    const text = readIfPossible(path);
    if (!holdsCredential(text)) continue;
    const copy = join(homeFolder('cache', 'settings'), shortHash(path));
    const lines = text.split('\n').map((line) => (holdsCredential(line) ? blank(line) : line));
    await writeFileAtomic(copy, lines.join('\n'), { fsync: false });
    variables[variable] = copy;
  }
  return variables;
}

/** A section's heading keeps its place, or its lines would join the section above. */
const blank = (line: string): string => (line.trimStart().startsWith('[') ? '[hidden]' : '');
