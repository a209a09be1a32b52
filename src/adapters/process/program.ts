import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Environment } from '../../domain/repository.ts';
import { errands } from './errands.ts';

/** A relative or empty entry of a search path would mean an agent's worktree. */
function absoluteFolders(searchPath = ''): string[] {
  return searchPath.split(delimiter).filter((folder) => isAbsolute(folder));
}

/** For a program that starts unconfined where an agent can write: neither it nor its children look for code there. */
export function absoluteSearchPaths(env: Environment): Environment {
  const names = ['PATH', 'LD_LIBRARY_PATH'].filter((name) => env[name]);
  return Object.fromEntries(
    names.map((name) => [name, absoluteFolders(env[name]).join(delimiter) || undefined]),
  );
}

export function findProgram(name: string, env: Environment): string | undefined {
  return absoluteFolders(env.PATH)
    .map((folder) => join(folder, name))
    .find(isExecutable);
}

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export interface Reply {
  ok: boolean;
  stdout: string;
  stderr: string;
}

/** Runs a short program that changes nothing. One that is missing or hangs has failed. */
export async function askProgram(name: string, args: string[], env: Environment, cwd = '/'): Promise<Reply> {
  const file = findProgram(name, env);
  if (!file) return { ok: false, stdout: '', stderr: `${name} is not installed` };
  const { exitCode, stdout, stderr } = await errands.run({ file, args, cwd, env, timeoutMs: 30_000 });
  return { ok: exitCode === 0, stdout, stderr };
}
