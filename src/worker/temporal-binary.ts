import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { copyFile, link, mkdtemp, realpath, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { homeFolder } from '../adapters/home.ts';
import { findProgram } from '../adapters/process/program.ts';
import { LocusError, messageOf } from '../domain/errors.ts';

const version = '1.7.0';
const release = `https://github.com/temporalio/cli/releases/download/v${version}`;

const onPath = (program: string): string | undefined => findProgram(program, process.env);

function pinnedPath(): string {
  return join(homeFolder('tools'), 'temporal');
}

/** The `temporal` that the engine uses or would use, if nothing has to be installed for it. */
export function findTemporal(): string | undefined {
  return existsSync(pinnedPath()) ? pinnedPath() : onPath('temporal');
}

async function download(name: string): Promise<Buffer> {
  const url = `${release}/${name}`;
  const response = await fetch(url).catch(({ cause }: { cause?: NodeJS.ErrnoException }) => {
    throw new Error(`${url} could not be reached: ${cause?.code ?? messageOf(cause)}`);
  });
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return Buffer.from(await response.arrayBuffer());
}

async function fromRelease(folder: string): Promise<string> {
  const name = `temporal_cli_${version}_${process.platform}_${process.arch === 'x64' ? 'amd64' : process.arch}.tar.gz`;
  const [archive, sums] = await Promise.all([download(name), download('checksums.txt')]);
  const sum = createHash('sha256').update(archive).digest('hex');
  if (!sums.toString().split('\n').includes(`${sum}  ${name}`))
    throw new Error(`${name} does not match its checksum`);
  await execa('tar', ['-xzf', '-', '-C', folder, 'temporal'], { input: archive });
  return join(folder, 'temporal');
}

async function fromConda(folder: string): Promise<string> {
  const prefix = join(folder, 'conda');
  await execa('micromamba', [
    'create',
    '-qy',
    '-p',
    prefix,
    '--override-channels',
    '-c',
    'conda-forge',
    'temporalio-cli',
  ]);
  return join(prefix, 'bin/temporal');
}

/** Puts a `temporal` at `target`: from PATH, else from conda-forge, else from Temporal's own release. */
export async function installTemporal(target: string, tell: (text: string) => void): Promise<void> {
  const scratch = await mkdtemp(`${target}-`);
  try {
    const found = onPath('temporal');
    if (!found) tell('Installing the Temporal server. This happens once.');
    const source = await realpath(found ?? (await (onPath('micromamba') ? fromConda : fromRelease)(scratch)));
    const whole = join(scratch, 'whole');
    await link(source, whole).catch(() => copyFile(source, whole));
    await rename(whole, target);
  } catch (error) {
    throw new LocusError(
      `Temporal could not be installed (${messageOf(error)}). Put the \`temporal\` CLI on your PATH.`,
    );
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** Locus keeps its own copy: Temporal does not migrate this database, so it stays with the version that made it. */
export async function pinTemporal(tell: (text: string) => void): Promise<string> {
  if (!existsSync(pinnedPath())) await installTemporal(pinnedPath(), tell);
  return pinnedPath();
}
