import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Each matching file under a folder, as its name and then its text. */
export function readSources(folder, pattern) {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => pattern.test(name))
    .toSorted()
    .map((name) => `${name}\n${readFileSync(join(folder, name), 'utf8')}`);
}
