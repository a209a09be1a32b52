import { type FileChange, jobTrailer } from '../../domain/commit-text.ts';
import { LocusError } from '../../domain/errors.ts';
import { type Checkout, git, gitList, tryGit } from './git.ts';

export function listFiles(checkout: Checkout, commit: string): Promise<string[]> {
  return gitList(checkout, ['ls-tree', '-r', '-z', '--name-only', commit]);
}

/** Plumbing, so that no setting of the user's changes the format or runs a program. */
export function diff(checkout: Checkout, from: string, to: string, ...flags: string[]): Promise<string> {
  return git(checkout, ['diff-tree', '-r', '--patch', '--find-renames', ...flags, from, to]);
}

export async function changedFiles(checkout: Checkout, from: string, to: string): Promise<FileChange[]> {
  const listing = await git(checkout, ['diff-tree', '-r', '-z', '--name-status', '--find-renames', from, to]);
  const rows = listing.matchAll(/(?:R\d+\0([^\0]+)|([A-Z]))\0([^\0]+)\0/g);
  return Array.from(rows, ([, renamedFrom, status = 'R', path = '']) => ({ status, path, renamedFrom }));
}

/** A file as a commit has it. A missing one is empty. */
export async function readFileAt(checkout: Checkout, commit: string, path: string): Promise<string> {
  return (await tryGit(checkout, ['cat-file', 'blob', `${commit}:${path}`])).stdout;
}

/** The files of a commit that hold a text. It goes by stdin, where no other user can see it. */
export async function filesHolding(checkout: Checkout, commit: string, text: string): Promise<string[]> {
  const { stdout } = await tryGit(checkout, ['grep', '-l', '-z', '-F', '-f', '-', commit], { input: text });
  return stdout.split('\0').flatMap((row) => row.slice(commit.length + 1) || []);
}

/** For each commit that a branch adds to its base, the job that made it. A person's commit has none. */
export async function jobsOnBranch(
  checkout: Checkout,
  base: string,
  tip: string,
): Promise<(string | undefined)[]> {
  const format = `--format=-%(trailers:key=${jobTrailer},valueonly,separator=%x20)`;
  const log = await git(checkout, ['rev-list', format, `${base}..${tip}`]);
  return log.split('\n').flatMap((row) => (row.startsWith('-') ? [row.slice(1) || undefined] : []));
}

export async function forkPointOf(checkout: Checkout, base: string, tip: string): Promise<string> {
  const { ok, stdout } = await tryGit(checkout, ['merge-base', base, tip]);
  if (ok) return stdout;
  throw new LocusError(
    'A branch shares no commit with its base here. In a shallow clone, run `git fetch --unshallow`.',
  );
}
