import * as z from 'zod';

/**
 * The JSON schema of an answer, in the form that every provider takes: draft-07, with an object at the root,
 * every key required and no others allowed. So a key that may be empty is `.nullable()`, never `.optional()`.
 */
export function strictJsonSchema(schema: z.ZodType): Record<string, unknown> {
  const json = z.toJSONSchema(schema, {
    target: 'draft-7',
    override({ jsonSchema }) {
      // Strict mode knows `anyOf` only, and a discriminated union means the same under it.
      if (jsonSchema.oneOf) jsonSchema.anyOf = jsonSchema.oneOf;
      delete jsonSchema.oneOf;
      delete jsonSchema.default;
      if (jsonSchema.type !== 'object') return;
      jsonSchema.required = Object.keys(jsonSchema.properties ?? {});
      jsonSchema.additionalProperties = false;
    },
  });
  if (json.type !== 'object')
    throw new TypeError(`An answer's schema must be an object, not ${String(json.type)}.`);
  return json;
}
