import { spawn } from 'node:child_process';
import { closeSync, existsSync, openSync, rmSync, writeFileSync } from 'node:fs';
import getPort from 'get-port';
import { drawOnReserve, fullDisk } from '../adapters/disk-room.ts';
import { shortHash } from '../adapters/hash.ts';
import { locusHome } from '../adapters/home.ts';
import { withLock } from '../adapters/lock.ts';
import { isAlive, listProcesses, signal } from '../adapters/process/identity.ts';
import { diskFull, LocusError } from '../domain/errors.ts';
import {
  builtFile,
  createKey,
  engineFile,
  type EngineState,
  readState,
  thisBuild,
  writeState,
} from './engine-files.ts';
import { eventually, isListening, loopback } from './port.ts';

interface Wishes {
  /** The Web UI is off until someone asks for it. */
  ui?: boolean;
  tell: (text: string) => void;
  /** Resolves once the server at this port takes requests. */
  ready: (port: number) => Promise<void>;
}

/** In the environment of the engine's own processes. Agents, git and gh have their run's instead. */
const mark = (): string => shortHash(locusHome(), 16);

/** The engine, if it runs. This starts nothing. */
export function runningEngine(): EngineState | undefined {
  const state = readState();
  return isAlive(state?.supervisor) && !state.retired ? state : undefined;
}

/** Whether any run can exist on this machine. */
export function hasDatabase(): boolean {
  return existsSync(engineFile('created'));
}

function serves(state: EngineState, { ui }: Wishes): boolean {
  const build = thisBuild();
  const isCurrent = state.build.id === build.id || state.build.builtAt > build.builtAt;
  return isCurrent && (!ui || state.uiPort !== undefined) && hasDatabase();
}

/** Starts the embedded server and worker unless they run, and replaces those of an older build. */
export function ensureEngine(wishes: Wishes): Promise<EngineState> {
  drawOnReserve();
  return withLock('engine', async () => {
    writeFileSync(engineFile('lease'), '');
    const running = runningEngine();
    if (
      running &&
      serves(running, wishes) &&
      (await answers(running.port, () => isAlive(running.supervisor)))
    ) {
      return running;
    }
    await endProcesses();
    return start(wishes);
  });
}

async function answers(port: number, lives: () => boolean): Promise<boolean> {
  return (await eventually(async () => !lives() || isListening(port), 60)) && lives();
}

async function start({ ui, tell, ready }: Wishes): Promise<EngineState> {
  const temporal = await (await import('./temporal-binary.ts')).pinTemporal(tell);
  createKey();
  // A server that was killed in its first start leaves a file that never opens, and no run can be in it.
  if (!hasDatabase())
    for (const end of ['', '-journal', '-wal', '-shm'])
      rmSync(engineFile('temporal.db') + end, { force: true });
  // On the same port, commands that are still attached carry on.
  const port = await getPort({ host: loopback, port: readState()?.port });
  const state = { build: thisBuild(), port, uiPort: ui ? await getPort({ host: loopback }) : undefined };
  writeState(state);

  const log = openSync(engineFile('log'), 'w');
  // The engine outlives this shell, and must not keep its credentials.
  const { PATH, HOME, TMPDIR, TZ, LOCUS_IDLE_SECONDS } = process.env;
  const supervisor = spawn(process.execPath, [builtFile('supervisor.js'), temporal], {
    cwd: locusHome(),
    env: { PATH, HOME, TMPDIR, TZ, LOCUS_IDLE_SECONDS, LOCUS_HOME: locusHome(), LOCUS_ENGINE: mark() },
    detached: true,
    stdio: ['ignore', log, log],
  });
  supervisor.unref();
  closeSync(log);
  if (!(await answers(port, () => supervisor.exitCode === null && supervisor.signalCode === null))) {
    throw new LocusError(`The engine did not start. Its log is ${engineFile('log')}.`);
  }
  await ready(port);
  writeFileSync(engineFile('created'), '');
  return state;
}

/** The supervisor goes first, so that it restarts nothing. Agents are not its children, and live on. */
async function endProcesses(): Promise<boolean> {
  let ended = false;
  for (const role of ['supervisor', 'worker', 'server'] as const) {
    const known = readState()?.[role];
    if (!isAlive(known)) continue;
    // Its group has a child that it had no time to record.
    signal(role === 'supervisor' ? -known.pid : known.pid, 'SIGKILL');
    await eventually(() => !isAlive(known), 10);
    ended = true;
  }
  // The errand runner tidies up and ends by itself, once its worker is gone.
  const variable = `LOCUS_ENGINE=${mark()}`;
  if (ended) await eventually(() => !listProcesses().some((live) => live.inherited(variable)), 5);
  return ended;
}

/** Says whether anything was running. */
export function stopEngine(): Promise<boolean> {
  return withLock('engine', endProcesses);
}

/** For a command that has lost its connection. The lock waits out a restart. */
export async function assertEngineRuns(): Promise<void> {
  if (await withLock('engine', async () => runningEngine())) return;
  const full = fullDisk([locusHome()]);
  const cause = full ? `${diskFull(full)}\nThe engine has stopped.` : 'The engine was stopped.';
  throw new LocusError(`${cause} The run is kept: the same command attaches to it again.`);
}
