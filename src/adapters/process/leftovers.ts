import { lstatSync, readdirSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { errands } from './errands.ts';
import type { Leftovers } from './folder.ts';

/** Every place where a sandbox mounts over a name to keep it from being made. A folder follows what it holds. */
export function dotEntries(worktree: string): string[] {
  const list = (folder: string): string[] =>
    lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];
  const inClaude = list(join(worktree, '.claude')).map((name) => `.claude/${name}`);
  return [...inClaude, ...list(`${worktree}/`).filter((name) => name.startsWith('.'))];
}

export async function removeLeftovers({ placeholders, scratch = [], command }: Leftovers): Promise<void> {
  if (command) await errands.run({ ...command, timeoutMs: 30_000 });
  if (placeholders) {
    const { worktree, before } = placeholders;
    for (const name of dotEntries(worktree).filter((entry) => !before.includes(entry))) {
      if (isMountPoint(join(worktree, name))) rmSync(join(worktree, name), { recursive: true, force: true });
    }
  }
  // What a command made read-only there must not fail its job.
  await Promise.allSettled(scratch.map((folder) => rm(folder, { recursive: true, force: true })));
}

/** An empty folder, or an empty file that is read-only, as an agent's own `.gitkeep` is not. */
function isMountPoint(path: string): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats?.isDirectory()) return readdirSync(path).length === 0;
  return stats?.size === 0 && (stats.mode & 0o222) === 0;
}
