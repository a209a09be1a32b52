// A user's machine for one test: a checkout, a home, the built CLI, the fake GitHub and the scripted agent.
// The demo and the benchmark use it too, so it imports nothing of jest.
import { execFileSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { mergeDeep } from './merge.ts';
import { startGitHub } from './github/github.ts';
import type { NewIssue } from './github/issues.ts';
import { scratchFolder } from './scratch.ts';
import { type ScriptedCall, startScriptedAgent } from './scripted-agent.ts';

export const cli = process.env.LOCUS_CLI ?? fileURLToPath(new URL('../../dist/locus.js', import.meta.url));

export interface WorldOptions {
  issues?: NewIssue[];
  /** The first commit of `main`. */
  files?: Record<string, string>;
  settings?: object;
  latencyMs?: number;
  env?: Record<string, string | undefined>;
}

/** Waits for a state that sends no event, such as a file. The test's own timeout bounds it. */
export async function until<T>(check: () => T | Promise<T>) {
  for (;;) {
    const result = await check();
    if (result) return result;
    await sleep(20, undefined, { ref: false });
  }
}

function folderOf(pid: number) {
  try {
    return readlinkSync(`/proc/${pid}/cwd`);
  } catch {
    return ''; // It has ended.
  }
}

export function writeFile(path: string, text: string) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
}

/** The issue that a call is about. A call that goes on in a session has no issue in its prompt. */
function issueOf(call: ScriptedCall, calls: ScriptedCall[]) {
  const first = calls.find(({ session }) => session === call.session) ?? call;
  return Number(/# Your task\n\n## Issue #(\d+)/.exec(first.prompt)?.[1]);
}

export async function startWorld({
  issues = [],
  files,
  settings = {},
  latencyMs,
  env: more,
}: WorldOptions = {}) {
  const folder = scratchFolder();
  const home = join(folder, 'home');
  const locusHome = join(folder, 'locus');
  const root = join(folder, 'app');
  writeFile(join(home, '.gitconfig'), '[user]\nname = Dev\nemail = dev@example.com\n');
  const github = await startGitHub(join(folder, 'github'), {
    files,
    latencyMs,
    configFolder: join(home, '.config/gh'),
  });
  const agent = await startScriptedAgent(join(folder, 'agent'));
  for (const issue of issues) github.addIssue(issue);
  github.remote.clone(root);
  const env: Record<string, string | undefined> = {
    ...github.env,
    PATH: `${agent.binFolder}:${process.env.PATH}`,
    HOME: home,
    LOCUS_HOME: locusHome,
    ...more,
  };

  let config = { memory: { capture: false }, notify: { desktop: false } };
  function configure(changes: object) {
    config = mergeDeep(config, changes);
    writeFile(join(root, '.locus/config.json'), JSON.stringify(config));
  }
  configure(settings);
  writeFile(join(root, '.git/info/exclude'), '.locus/config.json\n');

  const commands = new Set<ReturnType<typeof execa>>();
  /** Runs the built CLI. `printed` resolves once its stderr has shown a text. */
  function locusWith(options: { env?: typeof env; cwd?: string; input?: string }, ...args: string[]) {
    const { cwd = root, input = '' } = options;
    const command = execa(process.execPath, [cli, ...args], {
      cwd,
      input,
      env: { ...env, ...options.env },
      extendEnv: false,
      reject: false,
      all: true,
    });
    let stderr = '';
    command.stderr.on('data', (chunk) => (stderr += chunk));
    commands.add(command);
    return Object.assign(command, { printed: (text: string) => until(() => stderr.includes(text)) });
  }
  const locus = (...args: string[]) => locusWith({}, ...args);

  const engine = () => JSON.parse(readFileSync(join(locusHome, 'private/engine/state.json'), 'utf8'));
  const pidOf = (role: 'supervisor' | 'server' | 'worker'): number => engine()[role].pid;
  const issue = (call: ScriptedCall) => issueOf(call, agent.calls);
  agent.script((call) => {
    call.write(`issue-${issue(call)}.txt`, `Work on #${issue(call)}\n`);
    return `Did #${issue(call)}.`;
  });

  return {
    folder,
    home,
    locusHome,
    root,
    env,
    github,
    agent,
    configure,
    locus,
    locusWith,
    issueOf: issue,
    engine,
    pidOf,
    kill: (role: 'supervisor' | 'server' | 'worker') => process.kill(pidOf(role), 'SIGKILL'),
    /** git in the user's checkout. */
    git: (...args: string[]) =>
      execFileSync('git', args, { cwd: root, env, encoding: 'utf8', stdio: 'pipe' }).trim(),
    write: (path: string, text: string) => writeFile(join(root, path), text),
    /** The files of a branch on GitHub. */
    filesOn: (branch: string) => github.remote.git('ls-tree', '-r', '--name-only', branch).split('\n'),
    /** What has been logged for a job, in any run. */
    log(job: string) {
      const logs = join(root, '.locus/logs');
      const names = existsSync(logs) ? readdirSync(logs, { recursive: true, encoding: 'utf8' }) : [];
      return names
        .filter((name) => name.endsWith(`/${job}.jsonl`))
        .map((name) => readFileSync(join(logs, name), 'utf8'))
        .join('');
    },
    /** The processes that work in a worktree, or in one that is gone. Linux only. */
    strays: () =>
      readdirSync('/proc')
        .map(Number)
        .filter((pid) => pid && folderOf(pid).startsWith(join(locusHome, 'worktrees'))),
    worktrees() {
      const parent = join(locusHome, 'worktrees');
      return existsSync(parent)
        ? readdirSync(parent)
            .filter((name) => name !== '.trash')
            .map((name) => join(parent, name))
        : [];
    },
    async close() {
      for (const command of commands) command.kill('SIGKILL');
      if (existsSync(join(locusHome, 'private/engine/state.json'))) await locus('server', 'stop');
      await Promise.all([agent.close(), github.stop()]);
      if (!process.env.LOCUS_KEEP_WORLD) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

export type World = Awaited<ReturnType<typeof startWorld>>;
