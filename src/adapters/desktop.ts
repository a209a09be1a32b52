import { dirname } from 'node:path';
import type { Environment } from '../domain/repository.ts';
import { launchDetached } from './process/detached.ts';

const isMac = process.platform === 'darwin';
const opener = isMac ? 'open' : 'xdg-open';

/** Opens a file, by its absolute path, in the system's app for it. Says whether the system has a way to. */
export function openFile(path: string, env: Environment): Promise<boolean> {
  return launchDetached(opener, [path], env);
}

export function showInFolder(path: string, env: Environment): Promise<boolean> {
  return launchDetached(opener, isMac ? ['-R', path] : [dirname(path)], env);
}
