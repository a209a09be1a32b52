// Builds dist/: the CLI, the engine's two processes, the workflow bundle and the id of this build.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');
const manifest = join(dist, 'build.json');

function hashOfInputs() {
  const sources = readdirSync(join(root, 'src'), { recursive: true })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => join('src', name));
  const hash = createHash('sha256');
  for (const file of [...sources.toSorted(), 'package.json', 'scripts/build.js']) {
    hash.update(file).update(readFileSync(join(root, file)));
  }
  return hash.digest('hex').slice(0, 16);
}

// Libraries are bundled, and split by command, because resolving their files is most of a command's start-up.
const bundlePrograms = ({ external = [], ...options }) =>
  build({
    ...options,
    absWorkingDir: root,
    outdir: dist,
    bundle: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    // CommonJS libraries expect the first two. React's development build is slow, and leaks.
    define: {
      __filename: 'import.meta.filename',
      __dirname: 'import.meta.dirname',
      'process.env.NODE_ENV': '"production"',
    },
    minifyWhitespace: true,
    minifySyntax: true,
    external: [
      ...external,
      '@temporalio/worker',
      '@temporalio/activity',
      '@anthropic-ai/sandbox-runtime',
      'react-devtools-core',
    ],
    // Its default entry requires files in a way that a bundler cannot follow.
    alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
    banner: {
      js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
    },
  });

// The worker loads this one by path, with `require`.
const bundleFailureConverter = () =>
  build({
    absWorkingDir: root,
    entryPoints: ['src/worker/failure-converter.ts'],
    outfile: join(dist, 'failure-converter.cjs'),
    format: 'cjs',
  });

async function bundleWorkflows() {
  // Each workflow evaluates the bundle anew, and Temporal's bundler drops no unused code. So esbuild goes first.
  const workflowsPath = join(dist, 'workflows-source.js');
  await build({
    absWorkingDir: root,
    entryPoints: ['src/workflows/index.ts'],
    outfile: workflowsPath,
    bundle: true,
    format: 'esm',
    external: ['@temporalio/*'],
  });
  const { bundleWorkflowCode, DefaultLogger } = await import('@temporalio/worker');
  const { code } = await bundleWorkflowCode({
    workflowsPath,
    failureConverterPath: join(root, 'src/worker/failure-converter.ts'),
    logger: new DefaultLogger('ERROR'),
  });
  rmSync(workflowsPath);
  writeFileSync(join(dist, 'workflows.js'), code);
}

const id = hashOfInputs();
if (!existsSync(manifest) || JSON.parse(readFileSync(manifest, 'utf8')).id !== id) {
  rmSync(dist, { recursive: true, force: true });
  await bundlePrograms({ entryPoints: ['src/cli/locus.ts'], splitting: true });
  // Temporal's worker loads its client anyway, so a bundled one would be a second copy.
  await bundlePrograms({
    entryPoints: ['src/worker/supervisor.ts', 'src/worker/worker.ts'],
    external: ['@temporalio/*'],
  });
  await bundleFailureConverter();
  await bundleWorkflows();
  writeFileSync(manifest, JSON.stringify({ id, builtAt: Date.now() }));
}
