import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { Access } from '../../domain/agent.ts';
import { LocusError } from '../../domain/errors.ts';
import type { SandboxSettings } from '../../domain/settings.ts';
import { homeFolder } from '../home.ts';
import type { Leftovers } from '../process/folder.ts';
import { type Confinement, isInside, type Policy, userPath } from './confinement.ts';
import { credentialPaths, holdsCredential, readIfPossible, userNpmrc } from './credentials.ts';
import { bypassesProxy, isHostPattern } from './hosts.ts';
import { findRegistries } from './registries.ts';
import { fingerprint } from './remember.ts';

const cacheVariables = {
  npm_config_cache: 'npm',
  npm_config_devdir: 'node-gyp',
  YARN_CACHE_FOLDER: 'yarn',
  BUN_INSTALL_CACHE_DIR: 'bun',
  PIP_CACHE_DIR: 'pip',
  UV_CACHE_DIR: 'uv',
  GOCACHE: 'go-build',
  GOMODCACHE: 'go-mod',
};

/** What sandboxes mount over in a worktree, to keep it from being made. A folder comes after what it holds. */
const placeholders = `
  .bashrc .bash_profile .profile .zshrc .zprofile .gitconfig .gitmodules .ripgreprc .mcp.json .idea .vscode
  .claude/agents .claude/commands .claude/hooks .claude/skills .claude/settings.json .claude/settings.local.json
  .claude .codex .agents`;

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
  const scratch = homeFolder('cache', 'tmp', fingerprint(folder));
  if (access === 'read')
    return { cacheEnv: {}, scratch, denyRead, allowWrite: [], denyWrite: [], allowHosts: [] };

  const cache = homeFolder('cache', 'packages', fingerprint(gitDir));
  const allowHosts = [...new Set([...registries, ...settings.allowHosts])];
  const widened = settings.writePaths.map((path) => userPath(path, env, root));
  return {
    cacheEnv: await cacheEnvironment(confinement, cache, allowHosts),
    scratch,
    denyRead,
    allowWrite: existing([worktree, cache, scratch, ...widened, ...writePaths]),
    denyWrite: existing([join(worktree, '.git'), join(root, '.locus'), ...gitControls(gitDir, writePaths)]),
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

/** What to clear up after a sandbox, even a killed one. Of its placeholders, only those that are not there now. */
export function leftoversOf({ scratch }: Policy, worktree: string): Leftovers {
  const paths = placeholders
    .trim()
    .split(/\s+/)
    .map((name) => join(worktree, name));
  return { scratch, placeholders: paths.filter((path) => !existsSync(path)) };
}

const existing = (paths: string[]): string[] => [
  ...new Set(paths.filter(existsSync).map((path) => realpathSync(path))),
];

/** Git runs what these name, outside any sandbox. A hook may be given part of `.git`, and never these. */
function gitControls(gitDir: string, writePaths: string[]): string[] {
  const opened = writePaths.filter((path) => isInside(path, gitDir));
  if (opened.length === 0) return [gitDir];
  const controls = ['config', 'config.worktree', 'hooks', 'info', 'commondir', 'gitdir'];
  return [gitDir, ...opened].flatMap((folder) => controls.map((name) => join(folder, name)));
}

async function cacheEnvironment(
  { env, root }: Confinement,
  cache: string,
  hosts: string[],
): Promise<Policy['cacheEnv']> {
  const variables = Object.fromEntries(
    Object.entries(cacheVariables).map(([name, folder]) => [name, join(cache, folder)]),
  );
  if (existsSync(join(root, 'pnpm-lock.yaml'))) variables.npm_config_store_dir = join(cache, 'pnpm');
  if (hosts.some(bypassesProxy)) variables.npm_config_noproxy = 'none.invalid';

  // The user's .npmrc is hidden when it holds a token, and its other lines must stay in force.
  const npmrc = readIfPossible(userNpmrc(env));
  if (holdsCredential(npmrc)) {
    variables.npm_config_userconfig = join(homeFolder('cache', 'npmrc'), fingerprint(userNpmrc(env)));
    const lines = npmrc.split('\n').filter((line) => !holdsCredential(line));
    await writeFileAtomic(variables.npm_config_userconfig, lines.join('\n'), { fsync: false });
  }
  return variables;
}
