// A user's home, checkout and linked worktree, for tests of agents and sandboxes below the CLI.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, watch, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { sandboxSchema } from '../../src/domain/settings.ts';
import { scratchFolder } from './scratch.ts';

export function writeFiles(folder: string, files: Record<string, string | Buffer>) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

export function createConfinement(files: Record<string, string> = {}) {
  const base = scratchFolder();
  const [home, root, worktree] = ['home', 'checkout', 'worktree'].map((name) => join(base, name));
  const env: Record<string, string> = { HOME: home, PATH: process.env.PATH! };
  const git = (cwd: string, ...args: string[]) => execFileSync('git', args, { cwd, env, encoding: 'utf8' });
  process.env.LOCUS_HOME = join(base, 'locus');

  writeFiles(home, { '.gitconfig': '[user]\nname = Test\nemail = test@example.invalid\n' });
  writeFiles(root, { '.gitignore': '.env\nnode_modules\n.locus/config.json\n', ...files });
  const commands =
    'git init -q -b main && git add . && git commit -qm Start && git worktree add -q ../worktree';
  execFileSync('sh', ['-c', commands], { cwd: root, env });

  let folders = 0;
  const confinement = { settings: sandboxSchema.parse({}), env, root, gitDir: join(root, '.git'), worktree };
  const newFolder = () => join(base, 'locus/private/calls', String(++folders));
  return { ...confinement, confinement, base, home, git, newFolder };
}

/** Resolves once a file exists. Its folder must exist already. */
export function fileAppears(path: string) {
  return new Promise<void>((resolve) => {
    const check = () => {
      if (!existsSync(path)) return;
      watcher.close();
      resolve();
    };
    const watcher = watch(dirname(path), check);
    check();
  });
}
