import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { dirname } from 'node:path';
import type { Environment } from '../domain/repository.ts';

const isMac = process.platform === 'darwin';
const opener = isMac ? 'open' : 'xdg-open';

/** Says whether the program started. It is not waited for: xdg-open can last as long as the app does. */
export async function launchDetached(
  file: string,
  args: string[],
  env: Environment,
  cwd?: string,
): Promise<boolean> {
  const child = spawn(file, args, { env, cwd, detached: true, stdio: 'ignore' });
  child.unref();
  return once(child, 'spawn').then(
    () => true,
    () => false,
  );
}

/** Opens a file, by its absolute path, in the system's app for it. Says whether the system has a way to. */
export function openFile(path: string, env: Environment): Promise<boolean> {
  return launchDetached(opener, [path], env);
}

export function showInFolder(path: string, env: Environment): Promise<boolean> {
  return launchDetached(opener, isMac ? ['-R', path] : [dirname(path)], env);
}
