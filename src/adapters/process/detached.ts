import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Environment } from '../../domain/repository.ts';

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
