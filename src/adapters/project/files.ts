import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** A file's text, without a BOM and with plain line ends. A missing file is empty. */
export function readText(path: string): string {
  if (!existsSync(path)) return '';
  return new TextDecoder().decode(readFileSync(path)).replaceAll(/\r\n?/g, '\n');
}

/** Writes a file unless it exists, and says whether it did. */
export function createFile(path: string, text: string): boolean {
  if (existsSync(path)) return false;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return true;
}

/** A folder in `.locus/` that ignores itself, so that `git status` stays clean with no `locus init`. */
export function localFolder(root: string, name: 'logs' | 'sessions' | 'plans'): string {
  const folder = join(root, '.locus', name);
  createFile(join(folder, '.gitignore'), '*\n');
  return folder;
}
