import { mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { LocusError } from '../../domain/errors.ts';
import { inert, keepEnd, oneLine } from '../../domain/text.ts';
import { homeFolder } from '../home.ts';
import { readTail } from '../process/folder.ts';
import { runProcess } from '../process/run.ts';
import type { Launch } from '../process/start.ts';
import type { Confinement } from './confinement.ts';
import { redactorFor } from './credentials.ts';
import { inContainer } from './docker.ts';
import { credentialNames, withoutCredentials, withoutGitLocation } from './environment.ts';
import { sandboxHint } from './hint.ts';
import { policyFor } from './policy.ts';
import { runtimeFolder, runtimeSettings } from './runtime.ts';

export interface CommandRequest {
  /** Private to this one run of the command. */
  folder: string;
  confinement: Confinement;
  /** For `sh -c`, in the worktree. */
  command: string;
  confined: boolean;
  extraEnv?: Record<string, string>;
  writePaths?: string[];
  stdin?: string;
  timeoutMs: number;
}

export interface CommandResult {
  passed: boolean;
  timedOut: boolean;
  /** It was stopped, or died with the machine, so it says nothing about the code. */
  interrupted: boolean;
  /** The redacted end of stdout and stderr. */
  output: string;
  hint?: string;
}

const outputLimit = 16_000;

// A sandbox has exit codes of its own (srt's is 0 after a signal), so the command's verdict travels as one of these.
const verdicts = { passed: 86, failed: 87 };

/** Runs setup, verify or a git hook. Called again with the same folder, it waits for the same run. */
export async function runCommand(
  request: CommandRequest,
  { signal }: { signal: AbortSignal },
): Promise<CommandResult> {
  const { folder, confinement, timeoutMs } = request;
  const { settings, env } = confinement;
  const confined = request.confined && settings.enabled;
  const prepare = async (): Promise<Launch> => (confined ? confinedLaunch(request) : plainLaunch(request));
  const { stoppedAs, exitCode, rebooted } = await runProcess({ folder, prepare, signal, timeoutMs });

  const passed = !stoppedAs && exitCode === (confined ? verdicts.passed : 0);
  const timedOut = stoppedAs === 'timed-out';
  const signalled = exitCode === undefined || (confined && exitCode === 0);
  const interrupted = !passed && !timedOut && (stoppedAs === 'stopped' || rebooted || signalled);

  // More is read than is kept, so that the cut cannot split a secret before it is redacted.
  const tails = await Promise.all([
    readTail(folder, 'stdout', 4 * outputLimit),
    readTail(folder, 'stderr', 4 * outputLimit),
  ]);
  const output = keepEnd(redactorFor(confinement)(inert(tails.join(''))), outputLimit);
  const suspect = confined && !passed && !interrupted;
  if (suspect && !timedOut && exitCode !== verdicts.failed) {
    throw new LocusError(
      `The sandbox failed around \`${oneLine(request.command, 60)}\`. Run \`locus doctor\`.\n${keepEnd(output, 1000)}`,
    );
  }
  const hint = suspect ? sandboxHint(output, credentialNames(env, settings.passEnv)) : undefined;
  return { passed, timedOut, interrupted, output, hint };
}

function plainLaunch({ confinement, command, extraEnv, stdin }: CommandRequest): Launch {
  const argv = ['/bin/sh', '-c', `exec 2>&1; ${command}`];
  return {
    argv,
    cwd: confinement.worktree,
    env: { ...withoutGitLocation(confinement.env), ...extraEnv },
    stdin,
  };
}

async function confinedLaunch(request: CommandRequest): Promise<Launch> {
  const { folder, confinement, command, extraEnv, stdin } = request;
  const { settings, worktree } = confinement;
  const policy = await policyFor(request, 'write');
  const script = `cd "$0" && /bin/sh -c "$1" 2>&1 && exit ${verdicts.passed}; exit ${verdicts.failed}`;
  const argv = ['/bin/sh', '-c', script, worktree, command];
  if (settings.kind === 'docker')
    return inContainer({ argv, stdin, env: { ...extraEnv } }, { folder, confinement, policy });

  const settingsFile = join(folder, 'sandbox.json');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  await writeFileAtomic(settingsFile, JSON.stringify(runtimeSettings(policy)), { fsync: false });

  const srt = createRequire(import.meta.filename).resolve('@anthropic-ai/sandbox-runtime/dist/cli.js');
  const env = withoutCredentials(confinement.env, settings.passEnv);
  const sockets = runtimeFolder();
  return {
    argv: [process.execPath, srt, '--settings', settingsFile, '--', ...argv],
    // srt fills the folder that it starts in with unreadable placeholders, on which formatters and git would trip.
    cwd: homeFolder('cache', 'empty'),
    env: {
      ...env,
      ...policy.cacheEnv,
      ...extraEnv,
      TMPDIR: sockets,
      CLAUDE_CODE_TMPDIR: policy.scratch,
    },
    stdin,
    leftovers: { scratch: [policy.scratch, sockets] },
  };
}
