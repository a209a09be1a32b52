import { join } from 'node:path';
import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument } from 'yaml';
import type * as z from 'zod';
import { LocusError, messageOf } from '../../domain/errors.ts';
import { isRecord, valueAt } from '../../domain/json.ts';
import { checkFormat } from '../../domain/stored-format.ts';
import { readText } from './files.ts';

/** Where a key stands in the text. A missing one is placed at the nearest key above it. */
function offsetOf(document: Document, path: PropertyKey[]): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
    : document.getIn(path, true);
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, path.slice(0, -1));
}

function explain(issue: z.core.$ZodIssue, values: unknown): { path: PropertyKey[]; cause: string } {
  const { path } = issue;
  if (issue.code === 'unrecognized_keys')
    return { path: [...path, ...issue.keys.slice(0, 1)], cause: 'there is no such key' };
  if (issue.code === 'invalid_key') return { path, cause: issue.issues[0]?.message ?? issue.message };
  if (valueAt(values, path) === undefined) return { path, cause: 'it is missing' };
  return { path, cause: issue.message.replace(/^.*?: (?=expected)/, '') };
}

/** The value in a YAML file. An error names the line and the cause. */
export function readYaml<Value>(root: string, file: string, schema: z.ZodType<Value>): Value {
  const lineCounter = new LineCounter();
  // Text that was copied from a page may have its code fence, and no-break spaces.
  const text = readText(join(root, file))
    .replaceAll(/^```.*/gm, '')
    .replaceAll('\u00A0', ' ');
  const document = parseDocument(text, {
    lineCounter,
    merge: true,
    prettyErrors: false,
  });
  const fault = (offset: number, cause: string): LocusError =>
    new LocusError(`${file}, line ${lineCounter.linePos(offset).line || 1}: ${cause}.`);
  const [syntax] = document.errors;
  if (syntax) throw fault(syntax.pos[0], syntax.message);

  let values: unknown;
  try {
    // A key with nothing after it is not set.
    values = document.toJS({ reviver: (_, value) => value ?? undefined }) ?? {};
  } catch (error) {
    throw new LocusError(`${file}: ${messageOf(error)}.`);
  }
  if (isRecord(values)) checkFormat({ file, values });
  const { data, error } = schema.safeParse(values);
  if (!error) return data;
  // A misspelt key is also a missing one, and the spelling is what to mend.
  const issue = error.issues.find(({ code }) => code === 'unrecognized_keys') ?? error.issues[0];
  const { path, cause } = issue ? explain(issue, values) : { path: [], cause: error.message };
  throw fault(offsetOf(document, path), path.length > 0 ? `${path.join('.')}: ${cause}` : cause);
}
