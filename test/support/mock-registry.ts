// An npm registry that serves version 1.0.0 of each given package.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { writeFiles } from './confinement.ts';
import { scratchFolder } from './scratch.ts';

function tarball(name: string, source: string) {
  const folder = scratchFolder();
  writeFiles(folder, {
    'package/package.json': JSON.stringify({ name, version: '1.0.0' }),
    'package/index.js': source,
  });
  const bytes = execFileSync('tar', ['-czf', '-', 'package'], { cwd: folder });
  rmSync(folder, { recursive: true });
  return bytes;
}

/** `packages` maps each name to the source of its `index.js`. */
export async function startMockRegistry(packages: Record<string, string>) {
  const tarballs = new Map(Object.entries(packages).map(([name, source]) => [name, tarball(name, source)]));
  const requests: string[] = [];

  const server = createServer((request, response) => {
    const path = new URL(request.url!, url).pathname;
    const [, name, file] = path.split('/');
    requests.push(path);
    if (!tarballs.has(name)) return void response.writeHead(404).end('{}');
    if (file) return void response.end(tarballs.get(name));
    const latest = { name, version: '1.0.0', dist: { tarball: `${url}/${name}/-/${name}-1.0.0.tgz` } };
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ name, 'dist-tags': { latest: '1.0.0' }, versions: { '1.0.0': latest } }));
  });
  // Not 127.0.0.1, which a sandbox keeps for itself. Linux has this address with no set-up.
  await once(server.listen(0, '127.0.0.2'), 'listening');
  const url = `http://127.0.0.2:${(server.address() as AddressInfo).port}`;

  return {
    url,
    requests,
    /** An `.npmrc` that uses this registry and asks it for nothing but packages. */
    npmrc: `registry=${url}/\naudit=false\nfund=false\nupdate-notifier=false\nfetch-retries=0\n`,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
