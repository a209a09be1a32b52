// An errand is a short program that Locus waits for, such as git or gh.
import { spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import type { Readable } from 'node:stream';
import type { Environment } from '../../domain/repository.ts';
import { signal } from './identity.ts';

export interface Errand {
  file: string;
  args: string[];
  env: Environment;
  cwd?: string;
  input?: string;
  /** Takes the output, byte for byte. */
  outputFile?: string;
  timeoutMs?: number;
  /** Whether the time limit ends its children too. Ctrl-C then reaches none of them. */
  ownGroup?: boolean;
}

export interface ErrandResult {
  /** Absent when it was killed, or could not start. */
  exitCode?: number;
  /** Why it could not run, such as `ENOENT`. */
  code?: string;
  timedOut: boolean;
  stdout: string;
  /** For one that failed without a word, how it ended. */
  stderr: string;
}

/** A program that has started, and waits for its input. */
export interface StartedErrand {
  pid?: number;
  hasEnded(): boolean;
  kill(): void;
  finish(input?: string): Promise<ErrandResult>;
}

/** Just under the longest string there can be. */
const maxOutput = 500_000_000;

/** Not execa, which would triple the processor time of each of a job's two dozen errands. */
export function startErrand({
  file,
  args,
  env,
  cwd,
  outputFile,
  timeoutMs,
  ownGroup = false,
}: Errand): StartedErrand {
  const output = outputFile === undefined ? 'pipe' : openSync(outputFile, 'w');
  const child = spawn(file, args, { cwd, env, detached: ownGroup, stdio: ['pipe', output, 'pipe'] });
  if (output !== 'pipe') closeSync(output);
  const { pid } = child;
  const result: ErrandResult = { timedOut: false, stdout: '', stderr: '' };
  const hasEnded = (): boolean => (child.exitCode ?? child.signalCode) !== null;
  const kill = (): void => {
    if (pid && !hasEnded()) signal(ownGroup ? -pid : pid, 'SIGKILL');
  };
  const fail = (code: string | undefined, stderr: string): void => {
    Object.assign(result, { code, stderr });
    kill();
  };
  const collect = (name: 'stdout' | 'stderr', stream: Readable | null): unknown =>
    stream?.setEncoding('utf8').on('data', (text: string) => {
      if (result[name].length < maxOutput) result[name] += text;
      else fail('ENOBUFS', `${file} printed more than 500 MB`);
    });
  collect('stdout', child.stdout);
  collect('stderr', child.stderr);
  // A program need not read its input.
  child.stdin?.on('error', () => {});
  const closed = new Promise<void>((resolve) => {
    child.on('error', ({ code, message }: NodeJS.ErrnoException) =>
      fail(code, cwd ? `${message} in ${cwd}` : message),
    );
    child.on('close', () => resolve());
  });

  async function finish(input = ''): Promise<ErrandResult> {
    const expire = (): void => {
      result.timedOut = !hasEnded();
      kill();
    };
    const timer = timeoutMs === undefined ? undefined : setTimeout(expire, timeoutMs);
    child.stdin?.end(input);
    await closed;
    clearTimeout(timer);
    const exitCode = result.code ? undefined : (child.exitCode ?? undefined);
    if (exitCode !== 0) result.stderr ||= `${file} ended (${child.signalCode ?? exitCode})`;
    return { ...result, exitCode };
  }
  return { pid, hasEnded, kill, finish };
}

export interface ErrandRunner {
  run(errand: Errand): Promise<ErrandResult>;
  /** Says that this errand will be run in a moment, with an input that is not known yet. */
  expect(errand: Errand): void;
}

/** A worker replaces these with those of its runner. */
export const errands: ErrandRunner = {
  run: async (errand) => startErrand(errand).finish(errand.input),
  expect() {},
};
