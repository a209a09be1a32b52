import { join } from 'node:path';
import { parse, type ParseError, printParseErrorCode } from 'jsonc-parser';
import { LocusError } from '../../domain/errors.ts';
import { isRecord, type Values } from '../../domain/json.ts';
import { readText } from './files.ts';

/** The object in a JSON file, which may have comments and trailing commas. A missing or blank file is `{}`. */
export function readJson(root: string, file: string): Values {
  const text = readText(join(root, file));
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  const [first] = errors;
  if (first) {
    const line = text.slice(0, first.offset).split('\n').length;
    const fault = printParseErrorCode(first.error)
      .replaceAll(/\B(?=[A-Z])/g, ' ')
      .toLowerCase();
    throw new LocusError(`${file}, line ${line}: not valid JSON (${fault}). Mend that line and try again.`);
  }
  if (!isRecord(value)) throw new LocusError(`${file} must hold one JSON object. Put its keys inside { }.`);
  return value;
}
