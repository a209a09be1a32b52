import type { ZodError } from 'zod';
import { LocusError } from './errors.ts';
import { type Settings, settingsSchema } from './settings.ts';

export type Values = Record<string, unknown>;

/** What one settings file holds. */
export interface Layer {
  file: string;
  values: Values;
}

export const formatVersion = 1;

export function isRecord(value: unknown): value is Values {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function valueAt(values: unknown, path: readonly PropertyKey[]): unknown {
  return path.reduce<unknown>(
    (inner, key) =>
      inner instanceof Object && Object.hasOwn(inner, key) ? Reflect.get(inner, key) : undefined,
    values,
  );
}

/** Refuses a stored file that a later Locus wrote. One with no `formatVersion` is of the first format. */
export function checkFormat({ file, values }: Layer): void {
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

/** Locus 0.26 writes null and "" for what is not set. Only for a command does "" mean something: none. */
export function withoutBlanks(values: Values, section = ''): Values {
  return Object.fromEntries(
    Object.entries(values)
      .filter(([, value]) => value !== null && (value !== '' || section === 'commands'))
      .map(([key, value]) => [key, isRecord(value) ? withoutBlanks(value, key) : value]),
  );
}

function merge(under: Values, over: Values): Values {
  const merged = Object.entries(over).map(([key, value]) => {
    const earlier = under[key];
    return [key, isRecord(earlier) && isRecord(value) ? merge(earlier, value) : value];
  });
  return { ...under, ...Object.fromEntries(merged) };
}

/** What a value should have been, in zod's words less their preamble. */
export function expectation({ issues }: ZodError): string {
  return (issues[0]?.message ?? '').replace(/^.*?: (?=expected)|, received \w+$/g, '');
}

/** The settings in force. A later layer wins key by key; a list is replaced whole. */
export function combineSettings(layers: Layer[]): Settings {
  for (const layer of layers) checkFormat(layer);
  const set = layers.map(({ file, values }) => ({ file, values: withoutBlanks(values) }));
  const { data, error } = settingsSchema.safeParse(
    set.map(({ values }) => values).reduce((a, b) => merge(a, b), {}),
  );
  if (data) return data;
  const path = error.issues[0]?.path ?? [];
  const source = set.findLast(({ values }) => valueAt(values, path) !== undefined);
  const found = JSON.stringify(valueAt(source?.values, path));
  throw new LocusError(
    `${source?.file}: ${path.join('.')} is ${found}: ${expectation(error)}. Change or remove it.`,
  );
}
