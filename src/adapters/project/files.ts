import { isUtf8 } from 'node:buffer';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { LocusError } from '../../domain/errors.ts';

export const notARepository =
  'This folder is not in a git repository. Go to your project, or clone it first.';

/** The top of the checkout around a folder, found with no git process, for commands that must start fast. */
export function findRoot(folder: string): string {
  if (existsSync(join(folder, '.git'))) return folder;
  if (dirname(folder) === folder) throw new LocusError(notARepository);
  return findRoot(dirname(folder));
}

/** A file's text as it was saved, and its BOM apart, so that an edit can put both back. A missing file is empty. */
export function readSaved(path: string): { bom: string; text: string } {
  if (!existsSync(path)) return { bom: '', text: '' };
  const bytes = readFileSync(path);
  if (!isUtf8(bytes))
    throw new LocusError(`${path} is not UTF-8 text. Save it again with the encoding UTF-8.`);
  const saved = bytes.toString();
  const bom = saved.startsWith('\uFEFF') ? '\uFEFF' : '';
  return { bom, text: saved.slice(bom.length) };
}

/** A file's text, without a BOM and with plain line ends. */
export function readText(path: string): string {
  return readSaved(path).text.replaceAll(/\r\n?/g, '\n');
}

/** What a folder holds. A missing one holds nothing. */
export function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : [];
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
