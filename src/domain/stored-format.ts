import { LocusError } from './errors.ts';
import { isRecord, type Values } from './json.ts';

export const formatVersion = 1;

/** Refuses a stored file that a later Locus wrote. One with no `formatVersion` is of the first format. */
export function checkFormat({ file, values }: { file: string; values: Values }): void {
  const found = values.formatVersion ?? formatVersion;
  if (found === formatVersion) return;
  throw new LocusError(
    `${file} has formatVersion ${JSON.stringify(found)}, and this Locus reads only ${formatVersion}. Upgrade Locus.`,
  );
}

/** The values in a JSON file that only Locus writes. */
export function parseStored(file: string, text: string): unknown {
  const values: unknown = JSON.parse(text);
  if (isRecord(values)) checkFormat({ file, values });
  return values;
}
