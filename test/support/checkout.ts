// For jest: a git checkout with no GitHub and no engine, removed after each test.
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { scratchFolder } from './scratch.ts';
import { cli, writeFile } from './world.ts';

const folders: string[] = [];

afterEach(() => {
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true });
});

export function openCheckout(files: Record<string, string> = {}) {
  const home = scratchFolder();
  const root = join(home, 'app');
  folders.push(home);
  writeFile(join(home, '.gitconfig'), '[user]\nname = Dev\nemail = dev@example.com\n');
  const env = { PATH: process.env.PATH, HOME: home, LOCUS_HOME: join(home, 'locus') };
  execFileSync('git', ['init', '-qb', 'main', root], { env });
  const write = (path: string, text: string) => writeFile(join(root, path), text);
  for (const [path, text] of Object.entries(files)) write(path, text);
  return {
    root,
    env,
    write,
    read: (path: string) => readFileSync(join(root, path), 'utf8'),
    git: (...args: string[]) =>
      execFileSync('git', args, { cwd: root, env, encoding: 'utf8', stdio: 'pipe' }).trim(),
    locus: (...args: string[]) =>
      execa(process.execPath, [cli, ...args], { cwd: root, env, extendEnv: false, reject: false, input: '' }),
  };
}
