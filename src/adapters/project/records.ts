import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';
import { LocusError, messageOf } from '../../domain/errors.ts';
import { checkFormat, formatVersion } from '../../domain/stored-format.ts';
import { listSome, oneLine } from '../../domain/text.ts';
import { localFolder, namesIn } from './files.ts';
import { readJson } from './json.ts';

/** A folder in `.locus/` with a JSON file for each record, named by its id. */
export interface Shelf<Saved> {
  folder: 'plans' | 'sessions';
  /** Locus 0.26 keeps other files in the same folders. These two tell them apart. */
  id: RegExp;
  suffix: string;
  schema: z.ZodType<Saved>;
  noun: string;
  /** The command that lists them. */
  list: string;
}

export function recordFile({ folder, suffix }: Shelf<unknown>, id: string): string {
  return `.locus/${folder}/${id}${suffix}`;
}

export function recordIds(root: string, { folder, id, suffix }: Shelf<unknown>): string[] {
  return namesIn(join(root, '.locus', folder))
    .flatMap((name) => (name.endsWith(suffix) ? name.slice(0, -suffix.length) : []))
    .filter((name) => id.test(name));
}

/** The one id that starts so. Only names on disk come back, so an id is never a path. */
export function findRecordId(root: string, shelf: Shelf<unknown>, start: string): string {
  const { noun, list } = shelf;
  const ids = recordIds(root, shelf).filter((id) => start && id.startsWith(start));
  const [id, other] = ids;
  if (!id) throw new LocusError(`There is no ${noun} "${start}". See them with \`${list}\`.`);
  if (other)
    throw new LocusError(`"${start}" fits several ${noun}s: ${listSome(ids, 8)}. Give more of the id.`);
  return id;
}

export function readRecord<Saved>(root: string, shelf: Shelf<Saved>, id: string): Saved {
  const file = recordFile(shelf, id);
  const values = readJson(root, file);
  checkFormat({ file, values });
  const { data, error } = shelf.schema.safeParse({ ...values, id });
  if (!error) return data;
  throw new LocusError(
    `${file} is not a whole ${shelf.noun}: ${oneLine(z.prettifyError(error))}. Mend or delete it.`,
  );
}

/** With `warn`, one that cannot be read is reported and left out. */
export function readRecords<Saved>(
  root: string,
  shelf: Shelf<Saved>,
  warn?: (text: string) => void,
): Saved[] {
  return recordIds(root, shelf).flatMap((id) => {
    try {
      return [readRecord(root, shelf, id)];
    } catch (error) {
      if (!warn) throw error;
      warn(messageOf(error));
      return [];
    }
  });
}

export function saveRecord<Saved extends { id: string }>(
  root: string,
  { folder, suffix }: Shelf<Saved>,
  record: Saved,
): void {
  const text = JSON.stringify({ formatVersion, ...record }, undefined, 2);
  writeFileAtomic.sync(join(localFolder(root, folder), record.id + suffix), `${text}\n`, { mode: 0o600 });
}
