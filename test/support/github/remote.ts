// The git side of the fake: a real bare repository, and the configuration that leads git to it.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const remoteUrl = 'https://github.com/acme/app.git';
const spellings = ['https://github.com/acme/app', 'git@github.com:acme/app', 'ssh://git@github.com/acme/app'];

export function createRemote(folder: string, latencyMs: number) {
  const path = join(folder, 'app.git');
  const config = join(folder, 'gitconfig');
  const env = {
    PATH: process.env.PATH,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_AUTHOR_NAME: 'Sample',
    GIT_AUTHOR_EMAIL: 'sample@example.com',
    GIT_COMMITTER_NAME: 'Sample',
    GIT_COMMITTER_EMAIL: 'sample@example.com',
  };
  const run = (args: string[], input?: string) =>
    execFileSync('git', args, { env, input, encoding: 'utf8', stdio: 'pipe', maxBuffer: Infinity }).trimEnd();
  const git = (...args: string[]) => run(['--git-dir', path, ...args]);
  const oid = (branch: string) =>
    git('for-each-ref', '--format=%(objectname)', `refs/heads/${branch}`) || undefined;

  run(['init', '--quiet', '--bare', '--template=', '--initial-branch=main', path]);
  let url = pathToFileURL(path).href;
  if (latencyMs > 0) {
    const script = join(folder, 'connect');
    writeFileSync(script, `sleep ${latencyMs / 1000}\nexec git "$1" "\${0%/*}/app.git"\n`);
    url = `ext::sh ${script.replaceAll(/[% ]/g, '%$&')} %s`;
  }
  const rewrites = spellings.map((spelling) => `insteadOf = ${spelling}\ninsteadOf = ${spelling}.git\n`);
  writeFileSync(config, `[url "${url}"]\n${rewrites.join('')}[protocol "ext"]\nallow = always\n`);

  return {
    path,
    config,
    git,
    /** The commit that a branch is at, if it exists. */
    oid,

    /** Commits as someone else would push. A new branch starts at `main`; null deletes a file. */
    commit(files: Record<string, string | null>, { branch = 'main', message = 'Change some files' } = {}) {
      const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;
      const parent = oid(branch) ?? oid('main');
      const stream = [
        `commit refs/heads/${branch}\ncommitter Sample <sample@example.com> now\n${data(message)}`,
        parent ? `from ${parent}\n` : '',
        ...Object.entries(files).map(([name, text]) =>
          text === null
            ? `D ${name}\n`
            : `M ${text.startsWith('#!') ? 755 : 644} inline ${name}\n${data(text)}`,
        ),
      ];
      run(['--git-dir', path, 'fast-import', '--quiet', '--date-format=now'], stream.join(''));
      return oid(branch)!;
    },

    /** Makes a user's checkout, whose `origin` is the repository's address on GitHub. */
    clone(target: string) {
      run(['clone', '--quiet', '--no-hardlinks', path, target]);
      run(['-C', target, 'config', 'remote.origin.url', remoteUrl]);
      return target;
    },
  };
}

export type Remote = ReturnType<typeof createRemote>;
