// The stored histories: one for each workflow type, encrypted as a user's are, under a key that is no secret.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const historiesFolder = fileURLToPath(new URL('../histories', import.meta.url));
export const dummyKey = Buffer.from('a dummy key for stored histories');

/** A file is named for its workflow type, with an optional suffix: `runJob.json`, `runJob.pool.json`. */
export const storedHistories = () =>
  readdirSync(historiesFolder).map((name) => ({
    name: basename(name, '.json'),
    history: JSON.parse(readFileSync(join(historiesFolder, name), 'utf8')),
  }));
