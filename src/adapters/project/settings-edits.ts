import { join } from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import { settingsJsonSchema } from '../../domain/settings-keys.ts';
import { isRecord, valueAt, type Values } from '../../domain/json.ts';
import { checkFormat, formatVersion } from '../../domain/stored-format.ts';
import { editFile, exclusively } from './edits.ts';
import { readJson } from './json.ts';

const schemaFile = 'settings.schema.json';
const blank = `${JSON.stringify({ $schema: `./${schemaFile}`, formatVersion }, undefined, 2)}\n`;
const ignored = ['/config.json', '/logs/', '/sessions/', '/plans/'];

function addIgnoreLines(text: string): string {
  const present = new Set(text.split('\n').map((line) => line.trim()));
  const missing = ignored.filter((line) => !present.has(line));
  if (missing.length === 0) return text;
  return `${text}${text && !text.endsWith('\n') ? '\n' : ''}${missing.join('\n')}\n`;
}

function withValue(text: string, path: string[], value: unknown): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length };
  return applyEdits(text, modify(text, path, value, { formattingOptions }));
}

/**
 * Sets values by `section.key`, or removes those that are undefined. Comments, layout and other keys stay.
 * The ignore lines and the schema that editors read come with a settings file, so they are written here too.
 */
export function writeSettings(root: string, file: string, changes: Values): Promise<void> {
  return exclusively(root, () => {
    checkFormat({ file, values: readJson(root, file) });
    editFile(join(root, '.locus/.gitignore'), addIgnoreLines);
    editFile(join(root, '.locus', schemaFile), settingsJsonSchema);
    editFile(join(root, file), (text) => (text.trim() ? text : blank));
    for (const [key, value] of Object.entries(changes)) {
      const [section = '', name = ''] = key.split('.');
      const hasSection = isRecord(valueAt(readJson(root, file), [section]));
      if (hasSection) editFile(join(root, file), (text) => withValue(text, [section, name], value));
      else if (value !== undefined)
        editFile(join(root, file), (text) => withValue(text, [section], { [name]: value }));
    }
  });
}
