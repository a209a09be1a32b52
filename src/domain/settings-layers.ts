import { expectation, LocusError } from './errors.ts';
import { isRecord, valueAt, type Values } from './json.ts';
import { type Settings, settingsSchema } from './settings.ts';
import { checkFormat } from './stored-format.ts';

/** What one settings file holds. */
export interface Layer {
  file: string;
  values: Values;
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
