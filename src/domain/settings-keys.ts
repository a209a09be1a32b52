import * as z from 'zod';
import { editorSchema } from './editor-schema.ts';
import { expectation, UsageError } from './errors.ts';
import { isRecord, parseJson, valueAt, type Values } from './json.ts';
import { settingsSchema } from './settings.ts';
import { formatVersion } from './stored-format.ts';

const fileSchema = settingsSchema.extend({
  formatVersion: z.literal(formatVersion).optional().describe('The format of this file.'),
});

/** The JSON Schema of both settings files, for editors. */
export function settingsJsonSchema(): string {
  return editorSchema(fileSchema, 'Locus settings');
}

/** The schema of each setting, by `section.key`. */
const fields = new Map<string, z.ZodType>(
  Object.entries(settingsSchema.shape).flatMap(([section, schema]) =>
    Object.entries<z.ZodType>(schema.unwrap().shape).map(
      ([name, field]) => [`${section}.${name}`, field] as const,
    ),
  ),
);

/** The values of nested settings, by their dotted keys. */
export function flatten(values: Values, prefix = ''): [key: string, value: unknown][] {
  return Object.entries(values).flatMap(([key, value]) =>
    isRecord(value)
      ? flatten(value, `${prefix}${key}.`)
      : [[prefix + key, value] satisfies [string, unknown]],
  );
}

export function fieldOf(key: string): z.ZodType {
  const field = fields.get(key);
  if (field) return field;
  const parts = key.toLowerCase().split('.');
  const near = [...fields.keys()].filter((known) =>
    known
      .toLowerCase()
      .split('.')
      .some((part) => parts.includes(part)),
  );
  const advice = near.length > 0 ? `Try one of ${near.join(', ')}.` : 'See them with `locus config show`.';
  throw new UsageError(`There is no setting "${key}". ${advice}`);
}

/** Reads a value from the command line as its setting's type. A list is JSON, or has commas between its items. */
export function parseSetting(key: string, text: string): unknown {
  const field = fieldOf(key);
  const isList = Array.isArray(valueAt(settingsSchema.parse({}), key.split('.')));
  const items = text
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);
  const listed = isList && !text.trimStart().startsWith('[');
  const { data, error } = field.safeParse(
    listed ? items : field.safeParse(text).success ? text : (parseJson(text) ?? text),
  );
  if (!error) return data;
  throw new UsageError(`${key} cannot be "${text}": ${expectation(error)}. Nothing was changed.`);
}
