import { LocusError, TransientError } from '../../domain/errors.ts';
import type { Environment, Repository } from '../../domain/repository.ts';
import { oneLine } from '../../domain/text.ts';
import { type Errand, type ErrandResult, errands } from '../process/errands.ts';
import { pauseLeftMs } from './rate-limit.ts';

export interface GitHub {
  repository: Repository;
  env: Environment;
}

export interface Reply {
  status: number;
  /** By lower-case name. */
  headers: Record<string, string | undefined>;
  text: string;
}

const oldestVersion = '2.23.0';
const loggedOutExitCode = 4;
const networkFault =
  /^(?:Get|Post|Put|Patch|Delete) "|error connecting|EOF|timeout|connection|stream error/im;

// A user's settings for a terminal would colour the JSON or mix a trace into the errors.
const plainOutput = { GH_FORCE_TTY: '', CLICOLOR_FORCE: '0', GH_DEBUG: '0', GH_NO_UPDATE_NOTIFIER: '1' };

export function loggedOut({ repository: { host } }: GitHub): LocusError {
  return new LocusError(`gh is not logged in to ${host}. Run \`gh auth login --hostname ${host}\`.`);
}

function errandOf(env: Environment, args: string[]): Errand {
  // gh lives for one request. Collecting garbage is a fifth of its start-up, and its telemetry is a second gh.
  const brief = { GOGC: '800', GH_TELEMETRY: 'false' };
  return { file: 'gh', args, env: { ...brief, ...env, ...plainOutput }, timeoutMs: 60_000 };
}

async function gh(env: Environment, args: string[], input?: string): Promise<ErrandResult> {
  const result = await errands.run({ ...errandOf(env, args), input });
  if (result.code === 'ENOENT' || result.code === 'EACCES') {
    throw new LocusError('The GitHub CLI (gh) is not installed. Get it from https://cli.github.com.');
  }
  return result;
}

/** The installed version of `gh`, or an error when it is missing or too old. */
export async function checkGhVersion(env: Environment): Promise<string> {
  const { stdout } = await gh(env, ['--version']);
  const version = /\d+\.\d+\.\d+/.exec(stdout)?.[0];
  if (version && version.localeCompare(oldestVersion, 'en', { numeric: true }) >= 0) return version;
  throw new LocusError(
    `Locus needs gh ${oldestVersion} or later, and found ${version ?? 'no version'}. Update it: https://cli.github.com.`,
  );
}

function apiArguments({ repository }: GitHub, args: string[], hasBody: boolean): string[] {
  return ['api', '--include', '--hostname', repository.host, ...(hasBody ? ['--input', '-'] : []), ...args];
}

/** Lets gh start and connect while an earlier step runs. Without its body, the request does nothing. */
export function expectPost(github: GitHub, path: string): void {
  if (pauseLeftMs(github.repository.host) > 0) return;
  errands.expect(errandOf(github.env, apiArguments(github, ['--method', 'POST', path], true)));
}

/** Runs `gh api`, and gives whatever GitHub answered. Throws only when there is no answer. */
export async function ghApi(github: GitHub, args: string[], input?: string): Promise<Reply> {
  const { host } = github.repository;
  const { stdout, stderr, exitCode } = await gh(
    github.env,
    apiArguments(github, args, input !== undefined),
    input,
  );
  const [, status, head = '', text = ''] =
    /^HTTP\/\S+ (\d+).*\r?\n((?:.+\r?\n)*)\r?\n([^]*)/.exec(stdout) ?? [];
  if (status) {
    const headers = Array.from(
      head.matchAll(/^([\w-]+): (.*)/gm),
      ([, name = '', value]) => [name.toLowerCase(), value] as const,
    );
    return { status: Number(status), headers: Object.fromEntries(headers), text };
  }
  if (exitCode === loggedOutExitCode) throw loggedOut(github);
  if (exitCode === undefined || networkFault.test(stderr)) {
    throw new TransientError(
      `${host} did not answer (${oneLine(stderr)}). Check the network, and try again.`,
    );
  }
  throw new LocusError(`gh failed: ${oneLine(stderr)}. Check it with \`gh auth status\`.`);
}
