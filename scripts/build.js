// Builds dist/: the CLI, the engine's processes, the workflow bundle and the id of this build.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runtime } from './build/precompile.js';
import { bundlePrograms } from './build/programs.js';
import { readSources } from './build/sources.js';
import { bundleWorkflows } from './build/workflows.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');
const manifest = join(dist, 'build.json');

const sources = readSources(join(root, 'src'), /\.tsx?$/).join('\n');
const scripts = readSources(join(root, 'scripts'), /^build.*\.js$/);
const inputs = [runtime, sources, ...scripts, readFileSync(join(root, 'package.json'), 'utf8')];
const id = createHash('sha256').update(inputs.join('\n')).digest('hex').slice(0, 16);

if (!existsSync(manifest) || JSON.parse(readFileSync(manifest, 'utf8')).id !== id) {
  rmSync(dist, { recursive: true, force: true });
  mkdirSync(dist);
  writeFileSync(join(dist, 'package.json'), JSON.stringify({ type: 'commonjs' }));
  await bundlePrograms(root, dist, sources);
  await bundleWorkflows(root, dist);
  writeFileSync(manifest, JSON.stringify({ id, builtAt: Date.now() }));
}
