import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Environment } from '../../domain/repository.ts';
import type { SandboxSettings } from '../../domain/settings.ts';

/** Where a job works, and on whose behalf. */
export interface Confinement {
  settings: SandboxSettings;
  env: Environment;
  /** The user's checkout. */
  root: string;
  /** The checkout's common `.git`. */
  gitDir: string;
  worktree: string;
}

/** What a confined program may do, whichever sandbox enforces it. Paths are absolute. */
export interface Policy {
  /** Variables that point package managers at the private cache. */
  cacheEnv: Record<string, string>;
  /** The temporary folder, which goes when the process ends. */
  scratch: string;
  denyRead: string[];
  allowWrite: string[];
  denyWrite: string[];
  /** Each is a host, `*.host`, or `host:port`. */
  allowHosts: string[];
}

/** Resolves a path as the run's user means it: `~` is their home. */
export function userPath(path: string, env: Environment, base = '/'): string {
  return path === '~' || path.startsWith('~/')
    ? join(env.HOME || homedir(), path.slice(1))
    : resolve(base, path);
}

/** Sandboxes read these as wildcards, and have no way to escape them. */
export const wildcards = /[*?[\]]/g;

/** A pattern that is sure to match a path such as `app/[id]/.env`. */
export function patternFor(path: string): string {
  return path.replaceAll(wildcards, '?');
}

export function isInside(path: string, folder: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}
