import { existsSync } from 'node:fs';
import { copyFile, mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { homeFolder } from '../home.ts';
import { isExecutable } from '../process/program.ts';
import { type Checkout, readConfig } from './git.ts';

const hookNames = ['pre-commit', 'commit-msg', 'pre-push'] as const;
export type HookName = (typeof hookNames)[number];

/** The hooks that can refuse a commit or a push, by name, as git would find them from the worktree. */
export async function findHooks(repository: Checkout, worktree: Checkout): Promise<Map<HookName, string>> {
  const configured = await readConfig(worktree, 'core.hooksPath', 'path');
  const folder = configured ? resolve(worktree.root, configured) : join(repository.gitDir, 'hooks');
  const paths = hookNames.map((name) => [name, join(folder, name)] as const);
  return new Map(paths.filter(([, path]) => isExecutable(path)));
}

/**
 * Lends a hook a git folder of its own, with the worktree's index and the repository's objects.
 * There it can stage and stash, as lint-staged does, with no write access to the user's repository.
 */
export async function withScratchGitDir<Result>(
  repository: Checkout,
  worktree: Checkout,
  head: string,
  work: (gitDir: string) => Promise<Result>,
): Promise<Result> {
  const gitDir = await mkdtemp(join(homeFolder('cache', 'hooks'), 'git-'));
  try {
    await Promise.all(
      ['objects/info', 'refs'].map((folder) => mkdir(join(gitDir, folder), { recursive: true })),
    );
    await Promise.all([
      writeFile(join(gitDir, 'HEAD'), `${head}\n`),
      writeFile(join(gitDir, 'objects/info/alternates'), `${join(repository.gitDir, 'objects')}\n`),
      copyFile(join(worktree.gitDir, 'index'), join(gitDir, 'index')),
    ]);
    // Without it, history seems broken where a shallow clone's ends.
    const shallow = join(repository.gitDir, 'shallow');
    if (existsSync(shallow)) await copyFile(shallow, join(gitDir, 'shallow'));
    return await work(gitDir);
  } finally {
    await rm(gitDir, { recursive: true, force: true });
  }
}
