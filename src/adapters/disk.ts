import { existsSync } from 'node:fs';
import { execa } from 'execa';

/** The bytes that files and folders take on disk. Those that do not exist take none. */
export async function diskUse(paths: string[]): Promise<number> {
  const present = paths.filter((path) => existsSync(path));
  if (present.length === 0) return 0;
  const { stdout } = await execa('du', ['-skc', ...present], { reject: false });
  return Number.parseInt(stdout.split('\n').at(-1) || '0') * 1024;
}
