// Libraries are bundled, and split by command, because resolving their files is most of a program's start-up.
import { chmodSync, copyFileSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, parse } from 'node:path';
import { build } from 'esbuild';
import { asScript, precompile, runtime } from './precompile.js';
import { trimProtocol } from './protocol.js';

const temporalWorker = dirname(createRequire(import.meta.url).resolve('@temporalio/worker'));

// With DEV=true in the user's shell, Ink would look for React's debugger, in an await at the top level.
const inkForProduction = {
  name: 'ink-for-production',
  setup: (bundler) =>
    bundler.onLoad({ filter: /\/ink\/build\/reconciler\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replaceAll('isDev()', 'false'),
    })),
};

// It stays in its package, whose version package.json pins to that of the bundled code.
const nativeBridge = {
  name: 'native-bridge',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^\.\/releases\/.*\.node$/ }, ({ path }) => ({
      path: join('@temporalio/core-bridge', path),
      external: true,
    })),
};

async function bundle(root, dist, { external, ...options }) {
  const { outputFiles } = await build({
    ...options,
    absWorkingDir: root,
    entryNames: 'main-[name]',
    outdir: dist,
    write: false,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    // React's development build is slow, and leaks.
    define: { 'process.env.NODE_ENV': '"production"' },
    minifySyntax: true,
    external: [...external, '@anthropic-ai/sandbox-runtime'],
    alias: {
      // Its default entry requires files in a way that a bundler cannot follow.
      'jsonc-parser': 'jsonc-parser/lib/esm/main.js',
      'yoga-layout': './src/cli/screens/yoga.ts',
      'yoga-layout/load': 'yoga-layout/load',
    },
  });
  await Promise.all(outputFiles.map((file) => precompile(file)));
  await build({
    ...asScript,
    define: { ...asScript.define, 'process.env.BUILT_ON': JSON.stringify(runtime) },
    absWorkingDir: root,
    entryPoints: options.entryPoints.map((entry) => ({ in: 'src/launch.ts', out: parse(entry).name })),
    outdir: dist,
    banner: { js: '#!/usr/bin/env node' },
  });
}

export async function bundlePrograms(root, dist, sources) {
  await bundle(root, dist, {
    entryPoints: ['src/cli/locus.ts', 'src/worker/supervisor.ts', 'src/worker/errand-runner.ts'],
    // A pool's worker starts once, and can load these as they are.
    external: ['@temporalio/worker', '@temporalio/activity'],
    plugins: [inkForProduction, trimProtocol(sources, ['client', 'common'])],
  });
  chmodSync(join(dist, 'locus.js'), 0o755);
  await bundle(root, dist, {
    entryPoints: ['src/worker/worker.ts', join(temporalWorker, 'workflow/workflow-worker-thread.js')],
    // The workflows are bundled already.
    external: ['./bundler.js', './workflow/bundler.js'],
    plugins: [nativeBridge, trimProtocol(sources, ['client', 'common', 'worker', 'activity', 'nexus'])],
  });
  copyFileSync(
    createRequire(`${temporalWorker}/`).resolve('source-map/lib/mappings.wasm'),
    join(dist, 'mappings.wasm'),
  );
  // The worker loads this one by path, with `require`.
  await build({
    absWorkingDir: root,
    entryPoints: ['src/worker/failure-converter.ts'],
    outfile: join(dist, 'failure-converter.cjs'),
    bundle: true,
    format: 'cjs',
  });
}
