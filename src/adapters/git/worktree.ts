import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { homeFolder } from '../home.ts';
import { withLock } from '../lock.ts';
import { launchDetached } from '../process/detached.ts';
import { overrideDrivers } from './drivers.ts';
import { type Checkout, git } from './git.ts';

/** Worktrees live outside the checkout: nested in it, they would find its `node_modules` and pass falsely. */
export function worktreeOf({ gitDir, env }: Checkout, name: string): Checkout {
  return { root: join(homeFolder('worktrees'), name), gitDir: join(gitDir, 'worktrees', name), env };
}

export function worktreeExists({ root, gitDir }: Checkout): boolean {
  return existsSync(join(root, '.git')) && existsSync(join(gitDir, 'index'));
}

/** Makes a worktree at a commit, in place of any of that name. It is detached, so it leaves no branch behind. */
export async function addWorktree(repository: Checkout, name: string, commit: string): Promise<void> {
  const worktree = worktreeOf(repository, name);
  await removeWorktree(repository, name);
  await withLock(repository.gitDir, () =>
    git(repository, ['worktree', 'add', '--quiet', '--detach', '--no-checkout', worktree.root, commit]),
  );
  await overrideDrivers(repository, worktree);
  await resetTo(worktree, commit);
}

/** Says where Git LFS, which runs unconfined, downloads from. So an agent's edit of it is neither used nor committed. */
export const lfsConfig = '.lfsconfig';

/** Sets the tracked files to a commit. */
export async function resetTo(worktree: Checkout, commit: string): Promise<void> {
  await rm(join(worktree.root, lfsConfig), { recursive: true, force: true });
  await git(worktree, ['reset', '--quiet', '--hard', commit]);
}

/** Frees the name at once, and deletes the files, which can take seconds, in the background. */
export async function removeWorktree(repository: Checkout, name: string): Promise<void> {
  const { root, gitDir } = worktreeOf(repository, name);
  if (existsSync(root)) {
    await rename(root, join(homeFolder('worktrees', '.trash'), randomUUID()));
    await emptyTrash();
  }
  // Not `git worktree prune`, which would also drop the user's own worktrees on a disk that is unplugged.
  if (existsSync(gitDir))
    await withLock(repository.gitDir, () => rm(gitDir, { recursive: true, force: true }));
}

/** In a process of its own: deleting a large tree from Node holds up all its other work on files. */
async function emptyTrash(): Promise<void> {
  const trash = homeFolder('worktrees', '.trash');
  const paths = readdirSync(trash).map((name) => join(trash, name));
  // What cannot be deleted now is tried again with the next worktree.
  await launchDetached('rm', ['-rf', ...paths], { PATH: process.env.PATH }, '/');
}
