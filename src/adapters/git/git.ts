import { join } from 'node:path';
import { LocusError } from '../../domain/errors.ts';
import type { Environment } from '../../domain/repository.ts';
import { createRedactor } from '../../domain/secrets.ts';
import { oneLine } from '../../domain/text.ts';
import { errands } from '../process/errands.ts';
import { absoluteSearchPaths } from '../process/program.ts';

/** The user's checkout, or one of Locus's worktrees. */
export interface Checkout {
  root: string;
  gitDir: string;
  env: Environment;
  /** An index to use in place of the checkout's own. */
  index?: string;
}

interface Options {
  input?: string;
  /** Takes the output, byte for byte. */
  file?: string;
  timeoutMs?: number;
  /** Reads the hook settings as the user has them. Only for commands that run no hook. */
  seeHooks?: boolean;
}

export interface GitResult {
  ok: boolean;
  timedOut: boolean;
  stdout: string;
  stderr: string;
}

/** Nothing that an agent can write may make git run a program: hooks run in the sandbox, or not at all. */
const noHooks = ['-c', 'core.hooksPath=/dev/null'];
const plain = [
  'core.fsmonitor=false',
  'submodule.recurse=false',
  'rerere.enabled=false',
  'gc.auto=0',
  'maintenance.auto=false',
  // One for each core, once a checkout has over 100 files.
  'checkout.workers=0',
  // A hook gets a copy of the index, which has to be whole.
  'core.splitIndex=false',
];

/** Settings that win over the user's, for one worktree. Git skips the file where there is none. */
export function overridesFile({ gitDir }: Pick<Checkout, 'gitDir'>): string {
  return join(gitDir, 'locus.config');
}

/** Not simple-git: it has no stdin, and waits 50 ms after each command that prints nothing, as most here do. */
export async function tryGit(
  { root, gitDir, env, index }: Checkout,
  args: string[],
  options: Options = {},
): Promise<GitResult> {
  const own = [...plain, `include.path=${overridesFile({ gitDir })}`];
  const settings = [...(options.seeHooks ? [] : noHooks), ...own.flatMap((setting) => ['-c', setting])];
  // Both folders are named, so that git never follows a `.git` file that an agent could have replaced.
  const located = {
    GIT_DIR: gitDir,
    GIT_WORK_TREE: root,
    GIT_INDEX_FILE: index,
    GIT_COMMON_DIR: undefined,
  };
  const { exitCode, timedOut, stdout, stderr } = await errands.run({
    file: 'git',
    args: [...settings, ...args],
    cwd: root,
    env: { ...env, ...absoluteSearchPaths(env), ...located, LC_ALL: 'C', GIT_TERMINAL_PROMPT: '0' },
    input: options.input,
    outputFile: options.file,
    timeoutMs: options.timeoutMs,
    // What hangs is a child of git: a signer, or ssh.
    ownGroup: options.timeoutMs !== undefined,
  });
  return { ok: exitCode === 0, timedOut, stdout: stdout.replace(/\n$/, ''), stderr };
}

export function describeFailure({ env }: Checkout, { stderr }: GitResult): string {
  return oneLine(createRedactor(env)(stderr), 600);
}

export async function git(checkout: Checkout, args: string[], options?: Options): Promise<string> {
  const result = await tryGit(checkout, args, options);
  if (!result.ok) throw new LocusError(`git ${args[0]} failed: ${describeFailure(checkout, result)}`);
  return result.stdout;
}

/** The items that a command with `-z` prints. */
export async function gitList(checkout: Checkout, args: string[], options?: Options): Promise<string[]> {
  return (await git(checkout, args, options)).split('\0').filter(Boolean);
}

export async function readConfig(checkout: Checkout, key: string, type: 'bool' | 'path'): Promise<string> {
  return (await tryGit(checkout, ['config', `--type=${type}`, '--get', key], { seeHooks: true })).stdout;
}
