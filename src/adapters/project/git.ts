import { simpleGit } from 'simple-git';
import type { Environment } from '../../domain/repository.ts';

/** What a git command prints. Only for reads that print something: simple-git waits 50 ms after a silent one. */
export function readGit(cwd: string, env: Environment, ...args: string[]): Promise<string> {
  // The variables are the user's own, so git gets them all, as it would in their shell.
  const options = {
    allowEnvironment: Object.keys(env),
    allowConfig: ['*'],
    unsafe: { allowUnsafeConfigEnvCount: true },
  };
  return simpleGit(cwd, options)
    .env({ ...env })
    .raw(args);
}
