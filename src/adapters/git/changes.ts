import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';
import { formatVersion, parseStored } from '../../domain/stored-format.ts';
import { type Checkout, git, gitList } from './git.ts';
import { lfsConfig, resetTo } from './worktree.ts';

/** What Locus has done to a worktree. It is kept in the worktree's git folder, where no agent can write. */
const notesSchema = z.object({
  /** Ignored files of the user's that were copied in. They never enter a commit. */
  copies: z.array(z.string()),
  /** What setup left, with each file's stamp. It enters a commit only if it is edited. */
  leftovers: z.record(z.string(), z.string()),
  /** Identifies the inputs of the last setup. */
  setup: z.string().optional(),
  /** Whether an agent may have written here. */
  touched: z.boolean(),
});

export type WorktreeNotes = z.infer<typeof notesSchema>;

export function readNotes({ gitDir }: Pick<Checkout, 'gitDir'>): WorktreeNotes | undefined {
  const path = join(gitDir, 'locus.json');
  return existsSync(path) ? notesSchema.parse(parseStored(path, readFileSync(path, 'utf8'))) : undefined;
}

export function writeNotes({ gitDir }: Checkout, notes: WorktreeNotes): void {
  writeFileAtomic.sync(join(gitDir, 'locus.json'), JSON.stringify({ formatVersion, ...notes }), {
    fsync: false,
  });
}

function stamp({ root }: Checkout, path: string): string {
  const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
  return `${stats?.mtimeMs} ${stats?.size}`;
}

// Not `git status` or `git add`: they run git in nested repositories, under a config that an agent may have written.
async function listChanged(worktree: Checkout, kinds: string[]): Promise<string[]> {
  const { copies = [], leftovers = {} } = readNotes(worktree) ?? {};
  const copied = new Set([...copies, lfsConfig]);
  const paths = new Set(await gitList(worktree, ['ls-files', '-z', '--exclude-standard', ...kinds]));
  const isLeftover = (path: string): boolean =>
    Object.hasOwn(leftovers, path) && leftovers[path] === stamp(worktree, path);
  return [...paths].filter((path) => !copied.has(path) && !isLeftover(path));
}

export async function stampChanges(worktree: Checkout): Promise<Record<string, string>> {
  const paths = await listChanged(worktree, ['--modified', '--others']);
  return Object.fromEntries(paths.map((path) => [path, stamp(worktree, path)]));
}

/** Stages all that was edited, whatever the agent did with the index, and returns the tree. */
export async function stageWork(worktree: Checkout): Promise<string> {
  const paths = await listChanged(worktree, ['--modified', '--others']);
  const update = (flags: string[], list: string[]): Promise<string> =>
    git(worktree, ['update-index', ...flags, '-z', '--stdin'], {
      input: list.map((path) => `${path}\0`).join(''),
    });
  // Tracked paths come last in the listing, and go first: a file that became a folder must leave before it is filled.
  if (paths.length > 0) await update(['--add', '--remove', '--replace'], paths.toReversed());
  const copies = readNotes(worktree)?.copies ?? [];
  if (copies.length > 0) await update(['--force-remove'], copies);
  return git(worktree, ['write-tree']);
}

/** Makes the worktree hold exactly a commit, beside ignored files and what Locus put there. */
export async function restore(worktree: Checkout, commit: string): Promise<void> {
  await resetTo(worktree, commit);
  const strays = await listChanged(worktree, ['--others']);
  await Promise.all(strays.map((path) => rm(join(worktree.root, path), { recursive: true, force: true })));
}
