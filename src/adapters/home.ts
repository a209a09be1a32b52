import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';

/** Where Locus keeps what belongs to the user and not to a project. */
export function locusHome(): string {
  const { data, log } = envPaths('locus', { suffix: '' });
  // On Linux, env-paths gives the XDG state folder as `log`.
  return resolve(process.env.LOCUS_HOME || (process.platform === 'linux' ? log : data));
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
