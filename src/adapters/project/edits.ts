import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { lock } from 'proper-lockfile';
import writeFileAtomic from 'write-file-atomic';
import { LocusError, messageOf } from '../../domain/errors.ts';
import { readSaved } from './files.ts';

// Long enough to outwait the lock of a process that was killed, which goes stale after 10 seconds.
const patience = { retries: 300, minTimeout: 10, maxTimeout: 100, randomize: true };

/** Runs edits of the files in `.locus/`, one process at a time. */
export async function exclusively<T>(root: string, work: () => T): Promise<T> {
  const folder = join(root, '.locus');
  mkdirSync(folder, { recursive: true });
  const release = await lock(folder, { lockfilePath: join(folder, '.lock'), retries: patience }).catch(
    (error: unknown) => {
      throw new LocusError(`Cannot lock ${folder}: ${messageOf(error)}. Nothing was changed.`);
    },
  );
  try {
    return work();
  } finally {
    await release();
  }
}

/** Replaces a file's text at one stroke, keeping its BOM, its mode and any link to it. */
export function editFile(path: string, edit: (text: string) => string): void {
  const { bom, text } = readSaved(path);
  const edited = edit(text);
  if (edited !== text) writeFileAtomic.sync(path, bom + edited);
}
