import { LocusError } from '../../domain/errors.ts';
import { type Checkout, describeFailure, git, readConfig, tryGit } from './git.ts';

export interface NewCommit {
  tree: string;
  parents: string[];
  message: string;
  /** The ref that keeps the commit when the worktree has moved on. */
  ref: string;
  signs: boolean;
  signingMs: number;
}

export async function signsCommits(worktree: Checkout): Promise<boolean> {
  return (await readConfig(worktree, 'commit.gpgSign', 'bool')) === 'true';
}

/** Commits a tree, and detaches the worktree at it from any branch that an agent made. */
export async function commitTree(
  worktree: Checkout,
  { tree, parents, message, ref, signs, signingMs }: NewCommit,
): Promise<string> {
  const args = [
    'commit-tree',
    ...(signs ? ['-S'] : []),
    ...parents.flatMap((parent) => ['-p', parent]),
    tree,
  ];
  const result = await tryGit(worktree, args, { input: message, timeoutMs: signs ? signingMs : undefined });
  if (result.timedOut) {
    throw new LocusError(
      `The commit signer did not answer in ${signingMs / 1000} s, and may be waiting for a passphrase. The work is kept. Unlock your signing key.`,
    );
  }
  if (!result.ok)
    throw new LocusError(`git cannot commit, and the work is kept: ${describeFailure(worktree, result)}`);
  const commit = result.stdout;
  await git(worktree, ['update-ref', '--no-deref', '--stdin'], {
    input: `update HEAD ${commit}\nupdate ${ref} ${commit}\n`,
  });
  return commit;
}

export async function checkIdentity(checkout: Checkout): Promise<void> {
  if ((await tryGit(checkout, ['var', 'GIT_COMMITTER_IDENT'])).ok) return;
  throw new LocusError(
    'git does not know who commits. Set `git config --global user.name` and `user.email`.',
  );
}

export function treeOf(checkout: Checkout, commit: string): Promise<string> {
  return git(checkout, ['rev-parse', '--verify', `${commit}^{tree}`]);
}
