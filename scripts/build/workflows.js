// Temporal evaluates a bundle's modules anew for each workflow, and building the schemas would be most of a job's
// start. The domain is pure, so it is a module of its own that all workflows share.
import { rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';

export async function bundleWorkflows(root, dist) {
  const [workflowsPath, domainPath] = ['workflows', 'domain'].map((name) => join(dist, `${name}-source.cjs`));
  const used = new Set();
  const shareDomain = (bundler) => {
    bundler.onResolve({ filter: /\/domain\// }, ({ path, resolveDir }) => ({
      path: resolve(resolveDir, path).slice(root.length),
      namespace: 'shared',
    }));
    bundler.onLoad({ filter: /./, namespace: 'shared' }, ({ path }) => {
      used.add(path);
      return { contents: `module.exports = require('./domain-source.cjs').domain(${JSON.stringify(path)});` };
    });
  };
  const options = { absWorkingDir: root, bundle: true, format: 'cjs', banner: { js: '"use strict";' } };
  await build({
    ...options,
    entryPoints: ['src/workflows/index.ts'],
    outfile: workflowsPath,
    external: ['@temporalio/*', './domain-source.cjs'],
    plugins: [{ name: 'share-domain', setup: shareDomain }],
  });
  // Temporal freezes what a shared module exports, and zod fills its caches late. So the export is a function.
  const modules = [...used]
    .toSorted((a, b) => a.localeCompare(b, 'en'))
    .map((path) => `${JSON.stringify(path)}: require('./${path}')`);
  const contents = `const modules = { ${modules.join(', ')} }; exports.domain = (path) => modules[path];`;
  await build({ ...options, stdin: { contents, resolveDir: root }, outfile: domainPath });

  const { bundleWorkflowCode, DefaultLogger } = await import('@temporalio/worker');
  const { code } = await bundleWorkflowCode({
    workflowsPath,
    preloadModules: [domainPath],
    failureConverterPath: join(root, 'src/worker/failure-converter.ts'),
    // The worker reads the source map as it starts, twice.
    webpackConfigHook: (config) => ({ ...config, devtool: 'inline-nosources-cheap-source-map' }),
    logger: new DefaultLogger('ERROR'),
  });
  for (const path of [workflowsPath, domainPath]) rmSync(path);
  writeFileSync(join(dist, 'workflows.js'), code);
}
