import { rmSync } from 'node:fs';
import { startGitHub } from './github.ts';
import { scratchFolder } from '../scratch.ts';

const started = [];

afterEach(async () => {
  for (const { fake, folder } of started.splice(0)) {
    await fake.stop();
    rmSync(folder, { recursive: true });
  }
});

/** For jest: a fake GitHub that ends with the test, and the value by which the adapter reaches it. */
export async function connect(options = {}) {
  const folder = scratchFolder();
  const fake = await startGitHub(folder, options);
  started.push({ fake, folder });
  const env = { PATH: process.env.PATH, HOME: folder, ...fake.env };
  return { fake, folder, github: { repository: fake.repository, env } };
}
