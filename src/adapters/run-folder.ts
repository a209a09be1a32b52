import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';
import { LocusError } from '../domain/errors.ts';
import type { Environment } from '../domain/repository.ts';
import { formatVersion, parseStored } from '../domain/stored-format.ts';
import { homeFolder } from './home.ts';
import { bootId } from './process/identity.ts';

const savedSchema = z.object({ bootId: z.string(), env: z.record(z.string(), z.string()) });

/** What an open run keeps outside Temporal: its environment, and its processes' raw input and output. */
export function runFolder(runId: string, ...parts: string[]): string {
  return join(homeFolder('private', 'runs'), runId, ...parts);
}

export function runsWithFolders(): string[] {
  return readdirSync(runFolder(''));
}

export function saveEnvironment(runId: string, env: Environment): void {
  const path = join(homeFolder('private', 'runs', runId), 'environment');
  writeFileAtomic.sync(path, JSON.stringify({ bootId: bootId(), formatVersion, env }), {
    mode: 0o600,
    fsync: false,
  });
}

let ownEnvironment: Environment | undefined;

/** A pool's worker has its own logins, and uses them for every run. */
export function useOwnEnvironment(env: Environment): void {
  ownEnvironment = env;
}

/** The environment of the shell that started the run. After a reboot there is none, so no model is called unasked. */
export function readEnvironment(runId: string): Environment {
  if (ownEnvironment) return ownEnvironment;
  const path = runFolder(runId, 'environment');
  const saved = existsSync(path) ? readFileSync(path, 'utf8') : '';
  // Only a file of this boot is known to be whole.
  if (saved.startsWith(`{"bootId":${JSON.stringify(bootId())}`))
    return savedSchema.parse(parseStored(path, saved)).env;
  throw new LocusError('This machine has restarted since the run began. Its work is kept.');
}

/** For a command that lets a run spend: after a reboot, its shell takes the place of the first. */
export function renewEnvironment(runId: string, env: Environment): void {
  try {
    readEnvironment(runId);
  } catch {
    saveEnvironment(runId, env);
  }
}

export function removeRunFolder(runId: string): Promise<void> {
  return rm(runFolder(runId), { recursive: true, force: true });
}
