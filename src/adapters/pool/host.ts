import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import type { Mutex } from 'async-mutex';
import lockfile from 'proper-lockfile';
import { LocusError } from '../../domain/errors.ts';
import type { RunContext } from '../../domain/run-plan.ts';
import type { SandboxSettings } from '../../domain/settings.ts';
import { homeFolder, locusHome } from '../home.ts';
import { createFile } from '../project/files.ts';
import type { Clone } from './clone.ts';
import type { Slots } from './slots.ts';

/** This machine, as a worker of a pool. */
export interface Host {
  name: string;
  /** By project. */
  clones: Map<string, Clone>;
  providers: string[];
  /** Its owner's choice. Without it, each run's own settings hold. */
  sandbox?: SandboxSettings;
  slots: Slots;
  /** A step that Temporal has given up on may still run, so each worktree's steps take turns. */
  turns: Map<string, Mutex>;
  draining: boolean;
}

/** The name belongs to the disk: a worker that starts again with it gets its jobs back. */
export async function takeHostName(): Promise<string> {
  const path = join(homeFolder('private', 'pool'), 'name');
  createFile(path, `${hostname().replace(/\..*/, '')}-${randomBytes(3).toString('hex')}`);
  // The lock of a worker that was killed goes stale within these retries.
  const retries = { retries: 30, factor: 1, minTimeout: 200 };
  await lockfile.lock(path, { stale: 3000, retries, onCompromised() {} }).catch(() => {
    throw new LocusError(`Another worker uses ${locusHome()}. Give each one its own LOCUS_HOME.`);
  });
  return readFileSync(path, 'utf8');
}

export function cloneOf({ name, clones }: Host, project: string): Clone {
  const clone = clones.get(project);
  if (clone) return clone;
  throw new LocusError(
    `The worker ${name} no longer serves ${project}. Start it with that --repo, or stop it.`,
  );
}

/** A run as this worker sees it: in its own clone, and under its own sandbox. */
export function localRun(host: Host, run: RunContext): RunContext {
  const { root, gitDir, repository } = cloneOf(host, run.project);
  const settings = { ...run.settings, sandbox: host.sandbox ?? run.settings.sandbox };
  return { ...run, root, gitDir, repository, remote: 'origin', fork: undefined, pool: true, settings };
}
