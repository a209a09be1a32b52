import * as z from 'zod';

/** The text of a JSON Schema by which editors check and complete a file that people write. */
export function editorSchema(schema: z.ZodType, title: string): string {
  const json = z.toJSONSchema(schema.meta({ title }), { io: 'input', target: 'draft-7' });
  return `${JSON.stringify(json, undefined, 2)}\n`;
}
