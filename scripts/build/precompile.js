// Turns bundled modules into the chunks that src/launch.ts loads.
import { writeFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { transform } from 'esbuild';

export const runtime = `${process.version} ${process.platform} ${process.arch}`;

export const asScript = {
  format: 'cjs',
  platform: 'node',
  target: 'node20',
  minifyWhitespace: true,
  supported: { 'dynamic-import': false },
  define: { 'import.meta.filename': '__filename', 'import.meta.dirname': '__dirname' },
};

export async function precompile({ path, text }) {
  const { code } = await transform(text, asScript);
  const source = `(function(require,module,exports,__filename,__dirname){"use strict";${code}\n})`;
  // V8 leaves a function until its first call, and only saves what it has compiled.
  setFlagsFromString('--no-lazy');
  const script = new Script(source, { filename: path });
  setFlagsFromString('--lazy');
  writeFileSync(path, source);
  writeFileSync(`${path}.bin`, script.createCachedData());
}
