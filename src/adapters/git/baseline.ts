import { existsSync } from 'node:fs';
import { cp, mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { homeFolder } from '../home.ts';
import { readGit } from '../project/git.ts';
import { type Checkout, git, tryGit } from './git.ts';

/** The user's checkout, seen through a copy of its index that git may change freely. */
export interface WorkingTree extends Checkout {
  index: string;
  /** Its tracked files, and the untracked ones that are not ignored, as they are now. */
  tree: string;
}

export async function withScratchFile<Result>(work: (path: string) => Promise<Result>): Promise<Result> {
  const folder = await mkdtemp(join(homeFolder('private', 'scratch'), 'git-'));
  try {
    return await work(join(folder, 'file'));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

export function withWorkingTree<Result>(
  { root, env }: Checkout,
  work: (working: WorkingTree) => Promise<Result>,
): Promise<Result> {
  return withScratchFile(async (index) => {
    // The user may be in a linked worktree, which has a HEAD and an index of its own.
    const gitDir = (await readGit(root, env, 'rev-parse', '--absolute-git-dir')).trim();
    const theirs = join(gitDir, 'index');
    // git knows by the index's own time which files may have changed unseen.
    if (existsSync(theirs)) await cp(theirs, index, { preserveTimestamps: true });
    const checkout = { root, gitDir, env, index };
    await git(checkout, ['add', '--all']);
    return work({ ...checkout, tree: await git(checkout, ['write-tree']) });
  });
}

/** A commit that is on no branch and is never pushed, so it needs neither the user's name nor their key. */
export function commitPrivately(working: WorkingTree, parent: string): Promise<string> {
  const [name, email] = ['Locus', 'locus@localhost'];
  const env = {
    ...working.env,
    GIT_AUTHOR_NAME: name,
    GIT_AUTHOR_EMAIL: email,
    GIT_COMMITTER_NAME: name,
    GIT_COMMITTER_EMAIL: email,
  };
  const parents = parent ? ['-p', parent] : [];
  return git({ ...working, env }, ['commit-tree', ...parents, '-m', 'The working tree', working.tree]);
}

/** Commits the user's working tree, and changes neither their files, index, branch nor stash. */
export function takeBaseline(checkout: Checkout): Promise<string> {
  return withWorkingTree(checkout, async (working) => {
    const head = await tryGit(working, ['rev-parse', '--quiet', '--verify', 'HEAD']);
    return commitPrivately(working, head.stdout);
  });
}
