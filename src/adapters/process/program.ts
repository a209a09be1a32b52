import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { execa } from 'execa';
import type { Environment } from '../../domain/repository.ts';

/** The path of a program on the PATH. Relative entries are skipped: they would mean an agent's worktree. */
export function findProgram(name: string, env: Environment): string | undefined {
  return (env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, name))
    .find(isExecutable);
}

function isExecutable(path: string): boolean {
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
  const result = await execa(file, args, {
    cwd,
    env,
    extendEnv: false,
    stdin: 'ignore',
    reject: false,
    timeout: 30_000,
  });
  return { ok: !result.failed, stdout: result.stdout, stderr: result.stderr || (result.shortMessage ?? '') };
}
