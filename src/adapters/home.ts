import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** Where Locus keeps what belongs to the user and not to a project. */
export function locusHome(): string {
  // On macOS too: the space in "Application Support" would break the builds in a worktree.
  const state = process.env.XDG_STATE_HOME || join(homedir(), '.local/state');
  return resolve(process.env.LOCUS_HOME || join(state, 'locus'));
}

/**
 * A folder under the home that only the user can enter.
 * `private` holds the key, the database and runs' environments: no sandbox may read it.
 */
export function homeFolder(
  area: 'private' | 'worktrees' | 'clones' | 'cache' | 'tools',
  ...parts: string[]
): string {
  const path = join(locusHome(), area, ...parts);
  mkdirSync(path, { recursive: true, mode: 0o700 });
  return path;
}
