import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { installTemporal } from '../src/worker/temporal-binary.ts';

const folder = process.argv[2];
mkdirSync(folder, { recursive: true });
await installTemporal(join(folder, 'temporal'), console.error);
