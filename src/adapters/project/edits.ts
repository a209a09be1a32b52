import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { withLock } from '../lock.ts';
import { readSaved } from './files.ts';

/** Runs edits of the files in a checkout's `.locus/`, one process at a time. */
export function exclusively<T>(root: string, work: () => T): Promise<T> {
  return withLock(`edit ${root}`, async () => work());
}

/** Replaces a file's text at one stroke, keeping its BOM, its mode and any link to it. */
export function editFile(path: string, edit: (text: string) => string): void {
  const { bom, text } = readSaved(path);
  const edited = edit(text);
  if (edited === text) return;
  mkdirSync(dirname(path), { recursive: true });
  writeFileAtomic.sync(path, bom + edited);
}
