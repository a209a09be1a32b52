import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram } from '../../src/adapters/process/program.ts';
import { installTemporal } from '../../src/worker/temporal-binary.ts';
import { scratchFolder } from '../support/scratch.ts';
import { writeFile } from '../support/world.ts';

const { jest } = import.meta;
const release = 'https://github.com/temporalio/cli/releases/download/v1.7.0';
const platforms = ['darwin_amd64', 'darwin_arm64', 'linux_amd64', 'linux_arm64'];
let base, target, assets, fetched;

/** A release as Temporal's GoReleaser settings lay it out. Each `temporal` prints its platform. */
function buildRelease() {
  const files = new Map();
  let sums = '';
  for (const platform of platforms) {
    const folder = join(base, platform);
    writeFile(join(folder, 'LICENSE'), 'MIT');
    writeFile(join(folder, 'temporal'), `#!/bin/sh\necho ${platform}\n`);
    const name = `temporal_cli_1.7.0_${platform}.tar.gz`;
    const archive = execFileSync('tar', ['-czf', '-', 'LICENSE', 'temporal'], { cwd: folder });
    files.set(`${release}/${name}`, archive);
    sums += `${createHash('sha256').update(archive).digest('hex')}  ${name}\n`;
  }
  return files.set(`${release}/checksums.txt`, sums);
}

const { platform: realPlatform, arch: realArch } = process;
const pretend = (platform, arch) =>
  Object.defineProperties(process, { platform: { value: platform }, arch: { value: arch } });

beforeEach(() => {
  base = scratchFolder();
  target = join(base, 'tools/temporal');
  assets = buildRelease();
  for (const folder of ['bin', 'tools']) mkdirSync(join(base, folder));
  for (const program of ['tar', 'gzip'])
    symlinkSync(findProgram(program, process.env), join(base, 'bin', program));
  jest.replaceProperty(process, 'env', { PATH: join(base, 'bin') });
  fetched = jest
    .spyOn(globalThis, 'fetch')
    .mockImplementation(
      async (url) => new Response(assets.get(url), { status: assets.has(url) ? 200 : 404 }),
    );
  pretend('linux', 'x64');
});

afterEach(() => {
  jest.restoreAllMocks();
  pretend(realPlatform, realArch);
  rmSync(base, { recursive: true });
});

const install = () => installTemporal(target, () => {});
const installed = () => readdirSync(join(base, 'tools'));
const runInstalled = () => execFileSync(target, { encoding: 'utf8' }).trim();

test.each([
  ['linux', 'x64', 'linux_amd64'],
  ['linux', 'arm64', 'linux_arm64'],
  ['darwin', 'x64', 'darwin_amd64'],
  ['darwin', 'arm64', 'darwin_arm64'],
])('with no Temporal on %s %s, its release is installed', async (platform, arch, build) => {
  pretend(platform, arch);
  await install();
  expect(runInstalled()).toBe(build);
  expect(installed()).toEqual(['temporal']);
});

test('a Temporal on the PATH is taken, and nothing is downloaded', async () => {
  writeFile(join(base, 'bin/temporal'), '#!/bin/sh\necho mine\n');
  await install();
  expect(runInstalled()).toBe('mine');
  expect(fetched).not.toHaveBeenCalled();
});

const asset = (platform) => `${release}/temporal_cli_1.7.0_${platform}.tar.gz`;
const offline = new TypeError('fetch failed', { cause: { code: 'ENOTFOUND' } });

test.each([
  [
    'an archive that was swapped',
    () => assets.set(asset('linux_amd64'), assets.get(asset('linux_arm64'))),
    'temporal_cli_1.7.0_linux_amd64.tar.gz does not match its checksum',
  ],
  ['a missing archive', () => assets.delete(asset('linux_amd64')), `${asset('linux_amd64')} answered 404`],
  ['missing checksums', () => assets.delete(`${release}/checksums.txt`), 'checksums.txt answered 404'],
  ['no network', () => fetched.mockRejectedValue(offline), 'could not be reached: ENOTFOUND'],
])('after %s nothing is installed, and the error says why and what to do', async (_, spoil, cause) => {
  spoil();
  await expect(install()).rejects.toThrow(`${cause}). Put the \`temporal\` CLI on your PATH.`);
  expect(installed()).toEqual([]);
});
