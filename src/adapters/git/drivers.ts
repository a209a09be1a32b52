import { rm } from 'node:fs/promises';
import { type Checkout, git, overridesFile, tryGit } from './git.ts';

const programKeys = String.raw`^(filter\..+\.(clean|smudge|process)|merge\..+\.driver|hook\..+\.command)$`;
const inUsersCheckout = 'cd "$(git config locus.checkout)" || exit; export GIT_WORK_TREE="$PWD";';

function standIn(key: string, command: string): string | undefined {
  // Git LFS runs no file of the project's, and has to see the worktree's own.
  if (['', 'true'].includes(command) || key.startsWith('filter.lfs.')) return undefined;
  if (key.startsWith('filter.')) return `${inUsersCheckout} ${command}`;
  return key.startsWith('merge.') ? 'git merge-file --marker-size=%L %A %O %B || exit 1' : 'true';
}

/**
 * Git starts the programs in the user's config unconfined, in the worktree, where `./tidy.sh`, `npx` or `python -m`
 * would run an agent's files. So a filter starts in the user's checkout, a merge is git's own, and a hook is none.
 */
export async function overrideDrivers(repository: Checkout, worktree: Checkout): Promise<void> {
  const file = overridesFile(worktree);
  await rm(file, { force: true });
  const { stdout } = await tryGit(worktree, ['config', '-z', '--get-regexp', programKeys]);
  const commands = new Map(
    Array.from(stdout.matchAll(/([^\n\0]+)\n([^\0]*)\0/g), ([, key = '', command = '']) => [key, command]),
  );
  for (const [key, command] of commands) {
    const value = standIn(key, command);
    if (!value) continue;
    await git(worktree, ['config', '--file', file, 'locus.checkout', repository.root]);
    await git(worktree, ['config', '--file', file, key, value]);
  }
}
