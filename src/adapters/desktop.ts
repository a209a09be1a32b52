import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { dirname } from 'node:path';
import type { Environment } from '../domain/repository.ts';

const isMac = process.platform === 'darwin';

/** It is not waited for: xdg-open can last as long as the app does. */
async function launch(args: string[], env: Environment): Promise<boolean> {
  const opener = spawn(isMac ? 'open' : 'xdg-open', args, { env, detached: true, stdio: 'ignore' });
  opener.unref();
  return once(opener, 'spawn').then(
    () => true,
    () => false,
  );
}

/** Opens a file, by its absolute path, in the system's app for it. Says whether the system has a way to. */
export function openFile(path: string, env: Environment): Promise<boolean> {
  return launch([path], env);
}

export function showInFolder(path: string, env: Environment): Promise<boolean> {
  return launch(isMac ? ['-R', path] : [dirname(path)], env);
}
