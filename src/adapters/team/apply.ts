import { randomUUID } from 'node:crypto';
import { accessSync, constants, lstatSync, readdirSync, rmSync, type Stats } from 'node:fs';
import { dirname, join } from 'node:path';
import type { FileChange } from '../../domain/commit-text.ts';
import { LocusError, messageOf } from '../../domain/errors.ts';
import { listSome } from '../../domain/text.ts';
import { commitPrivately, withWorkingTree, type WorkingTree } from '../git/baseline.ts';
import { treeOf } from '../git/commit.ts';
import { type Checkout, git } from '../git/git.ts';
import { changedFiles } from '../git/history.ts';
import { applyOnto } from '../git/replay.ts';
import { addWorktree, removeWorktree, worktreeOf } from '../git/worktree.ts';
import { withLock } from '../lock.ts';
import type { Result } from './result.ts';

function refusal(cause: string, paths: string[], next: string): LocusError {
  return new LocusError(`${cause}: ${listSome(paths, 10)}. Nothing was changed. ${next}`);
}

/** The tree with both the team's work and what the user has done since. The merge happens far from their files. */
async function merged(repository: Checkout, working: WorkingTree, { base, head }: Result): Promise<string> {
  if (working.tree === (await treeOf(repository, base))) return treeOf(repository, head);
  const now = await commitPrivately(working, base);
  const name = `apply-${randomUUID()}`;
  const worktree = worktreeOf(repository, name);
  try {
    await addWorktree(repository, name, now);
    const { files } = await applyOnto(worktree, now, 'merge', head);
    if (files.length === 0) return await git(worktree, ['write-tree']);
    const next = 'Undo those edits and apply again, or merge by hand from `locus team diff`.';
    throw refusal('The result conflicts with your edits since the run began', files, next);
  } finally {
    await removeWorktree(repository, name);
  }
}

/** The path itself, or else the nearest thing above it that exists. No link is followed. */
function nearest(root: string, path: string): { at: string; stats: Stats } {
  let found = { at: root, stats: lstatSync(root) };
  for (const part of path.split('/')) {
    const at = join(found.at, part);
    const stats = found.stats.isDirectory() && lstatSync(at, { throwIfNoEntry: false });
    if (!stats) break;
    found = { at, stats };
  }
  return found;
}

function filesAt(path: string): Stats[] {
  const stats = lstatSync(path);
  return stats.isDirectory() ? readdirSync(path).flatMap((name) => filesAt(join(path, name))) : [stats];
}

/** The new paths at which the user has an ignored file, which git would overwrite in silence. */
function blocked(root: string, added: string[], removed: string[]): string[] {
  // By inode, because on some disks `a.txt` and `A.txt` are one file.
  const leaving = new Set(removed.map((path) => nearest(root, path).stats.ino));
  return added.filter((path) => {
    const { at, stats } = nearest(root, path);
    const isFolderAbove = stats.isDirectory() && at !== join(root, path);
    return !isFolderAbove && filesAt(at).some(({ ino }) => !leaving.has(ino));
  });
}

function isLocked(root: string, path: string): boolean {
  const { at, stats } = nearest(root, dirname(path));
  try {
    accessSync(stats.isDirectory() ? at : dirname(at), constants.W_OK);
    return false;
  } catch {
    return true;
  }
}

/** Puts back the files that a checkout had got to before it failed, as on a full disk. */
async function rollBack(working: WorkingTree, added: string[], others: string[]): Promise<void> {
  for (const path of added) {
    const { at, stats } = nearest(working.root, path);
    if (at === join(working.root, path) && !stats.isDirectory()) rmSync(at);
  }
  await git(working, ['read-tree', '--reset', working.tree]);
  await git(working, ['checkout-index', '--force', '-z', '--stdin'], { input: others.join('\0') });
}

async function moveTo(working: WorkingTree, target: string): Promise<FileChange[]> {
  const { root, tree } = working;
  const files = await changedFiles(working, tree, target);
  const paths = (statuses: string): string[] =>
    files.flatMap((file) => (statuses.includes(file.status) ? file.path : []));
  const added = paths('AR');
  const removed = [...paths('D'), ...files.flatMap((file) => file.renamedFrom ?? [])];
  const existing = [...removed, ...paths('MT')];

  const inTheWay = blocked(root, added, removed);
  if (inTheWay.length > 0)
    throw refusal(
      'Ignored files of yours are where the result has its own',
      inTheWay,
      'Move them, and apply again.',
    );
  const locked = [...added, ...existing].filter((path) => isLocked(root, path));
  if (locked.length > 0)
    throw refusal('You may not write to the folders of', locked, 'Mend that, and apply again.');
  await git(working, ['read-tree', '-m', '-u', '--dry-run', tree, target]);

  try {
    await git(working, ['read-tree', '-m', '-u', tree, target]);
    return files;
  } catch (error) {
    await rollBack(working, added, existing);
    throw new LocusError(`${messageOf(error)} Your files are as they were.`);
  }
}

/** Writes all of a result into the user's files, or none of it. Their index, branch and stash stay as they are. */
export function applyResult(repository: Checkout, result: Result): Promise<FileChange[]> {
  return withLock(`apply ${repository.root}`, () =>
    withWorkingTree(repository, async (working) =>
      moveTo(working, await merged(repository, working, result)),
    ),
  );
}
