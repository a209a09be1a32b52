import { existsSync, statSync } from 'node:fs';
import { userInfo } from 'node:os';
import { dirname } from 'node:path';
import { LocusError } from '../../domain/errors.ts';
import type { Environment } from '../../domain/repository.ts';
import type { SandboxSettings } from '../../domain/settings.ts';
import { oneLine } from '../../domain/text.ts';
import { homeFolder } from '../home.ts';
import { askProgram, findProgram } from '../process/program.ts';
import type { Launch } from '../process/start.ts';
import { type Confinement, isInside, type Policy } from './confinement.ts';
import { pickVariables } from './environment.ts';
import { shortHash } from '../hash.ts';

interface Container {
  folder: string;
  confinement: Confinement;
  policy: Policy;
  /** An agent's login files, by their place in the container's home. With these, the home keeps its sessions. */
  logins?: Record<string, string>;
  /** A folder of files that the program is told to read. */
  inputs?: string;
}

const home = '/home/locus';

/** The exit codes of `docker run` when the engine fails, and when the image cannot run or lacks the program. */
export const dockerFaults = [125, 126, 127];

function imageOf({ image }: SandboxSettings): string {
  if (image && !image.startsWith('-')) return image;
  throw new LocusError(
    "The Docker sandbox needs an image that holds the agent CLI and the project's tools. Set sandbox.image.",
  );
}

/** Fails unless the engine answers and has the image, so that no call waits for a download. */
export async function probeDocker(settings: SandboxSettings, env: Environment): Promise<void> {
  const image = imageOf(settings);
  const { ok, stderr } = await askProgram('docker', ['image', 'inspect', '--format', '{{.Id}}', image], env);
  if (ok) return;
  const fix = /no such image/i.test(stderr) ? `Run \`docker pull ${image}\`` : 'Install and start Docker';
  throw new LocusError(
    `The Docker sandbox cannot start: ${oneLine(stderr)}. ${fix}, or set sandbox.kind to "os".`,
  );
}

/** Runs a program in a new container, with each path at its place on the host and only `env` from outside. */
export function inContainer(
  { argv, stdin, env }: Pick<Launch, 'argv' | 'stdin' | 'env'>,
  container: Container,
): Launch {
  const { settings, worktree, env: userEnv } = container.confinement;
  const name = `locus-${shortHash(container.folder)}`;
  const docker = findProgram('docker', userEnv) ?? 'docker';
  const clientEnv = pickVariables(userEnv, (key) =>
    /^(?:DOCKER_\w+|HOME|PATH|XDG_RUNTIME_DIR|SSH_AUTH_SOCK)$/.test(key),
  );
  const passed = {
    ...pickVariables(userEnv, (key) => settings.passEnv.includes(key)),
    ...container.policy.cacheEnv,
    ...env,
  };
  const { uid, gid } = userInfo();
  const [program = '', ...args] = argv;

  const options = [
    ['--rm', '--init', '--interactive', '--name', name, '--pull', 'never'],
    ['--user', `${uid}:${gid}`, '--cap-drop', 'ALL', '--security-opt', 'no-new-privileges'],
    ['--workdir', worktree, '--entrypoint', program, ...mounts(container)],
    // By name alone, so that no value shows in the process list.
    Object.keys(passed).flatMap((key) => ['--env', key]),
    ['--env', `HOME=${container.logins ? home : '/tmp'}`],
  ];
  return {
    argv: [docker, 'run', ...options.flat(), imageOf(settings), ...args],
    cwd: worktree,
    env: { ...passed, ...clientEnv },
    stdin,
    // A container outlives a client that is killed.
    leftovers: {
      scratch: [container.policy.scratch],
      command: { file: docker, args: ['rm', '--force', name], env: clientEnv },
    },
  };
}

function mounts({ confinement, policy, logins, inputs }: Container): string[] {
  const { worktree, gitDir } = confinement;
  const { denyWrite, denyRead, cacheEnv } = policy;
  const allowWrite = policy.allowWrite.filter((path) => path !== policy.scratch);
  const isShown = (path: string): boolean => [worktree, gitDir].some((folder) => isInside(path, folder));
  const readOnly = [
    ...denyWrite.filter(isShown),
    worktree,
    gitDir,
    inputs,
    cacheEnv.npm_config_userconfig,
    cacheEnv.GIT_CONFIG_GLOBAL,
  ];

  return [
    ...allowWrite.map((path) => bind(path, path)),
    ...[...new Set(readOnly)].flatMap((path) =>
      path && !allowWrite.includes(path) ? [bind(path, path, 'readonly')] : [],
    ),
    ...denyRead.filter(isShown).map(mask),
    ...(logins ? agentHome(gitDir, logins) : []),
  ].flatMap((mount) => ['--mount', mount]);
}

function agentHome(gitDir: string, logins: Record<string, string>): string[] {
  const present = Object.entries(logins).filter(([, source]) => existsSync(source));
  const parts = ['containers', shortHash(gitDir)];
  // Docker would make the missing folders as root, and the agent could then save no session in them.
  for (const [place] of present) homeFolder('private', ...parts, dirname(place));
  return [
    bind(homeFolder('private', ...parts), home),
    ...present.map(([place, source]) => bind(source, `${home}/${place}`)),
  ];
}

function mask(path: string): string {
  return statSync(path).isDirectory()
    ? fields('type=tmpfs', `target=${path}`)
    : bind('/dev/null', path, 'readonly');
}

function bind(source: string, target: string, ...flags: string[]): string {
  return fields('type=bind', `source=${source}`, `target=${target}`, ...flags);
}

/** Docker reads `--mount` as one line of CSV. */
function fields(...values: string[]): string {
  return values.map((value) => (/[",\n]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value)).join(',');
}
