// The engine's first process. It runs the Temporal server and the worker, and restarts either when it dies.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { drawOnReserve } from '../adapters/disk-room.ts';
import { identify } from '../adapters/process/identity.ts';
import { searchAttributes } from '../domain/search-attributes.ts';
import { builtFile, engineFile, idleExitCode, readState, writeState } from './engine-files.ts';
import { loopback } from './port.ts';

const serverSettings = [
  // At their defaults, the first three add 100 ms to each activity and a second to each timer.
  'history.transferProcessorMaxPollRPS=1000',
  'history.timerProcessorMaxPollRPS=1000',
  'history.timerProcessorMaxTimeShift="20ms"',
  // An activity goes straight back to the worker that asked for it.
  'system.enableActivityEagerExecution=true',
  // Else `clean` waits 30 s for each deletion.
  'history.transferProcessorUpdateAckInterval="1s"',
  // No web page may use the HTTP API.
  'frontend.httpAllowedHosts=["none.invalid"]',
  'frontend.enableServerVersionCheck=false',
];

/** A process that keeps dying at once will not mend itself. The next command starts afresh, and reports it. */
const maxQuickDeaths = 10;

const [temporal = 'temporal'] = process.argv.slice(2);
const state = readState();
if (!state) throw new Error('The supervisor is started by the locus command.');
// The server collects garbage half as often, for some memory.
const env = { ...process.env, GOGC: '200' };
const children = new Set<ChildProcess>();

function stop(): never {
  // Both are made to survive this, and a polite stop takes the server two seconds.
  for (const child of children) child.kill('SIGKILL');
  process.exit();
}

async function supervise(role: 'server' | 'worker', file: string, args: string[]): Promise<void> {
  for (let quickDeaths = 0; state && quickDeaths < maxQuickDeaths; await sleep(50 * quickDeaths)) {
    const started = performance.now();
    drawOnReserve();
    // The server's stdout has only a greeting, and it panics if a full disk refuses that.
    const child = spawn(file, args, { env, stdio: ['ignore', 'ignore', 'inherit'] });
    children.add(child);
    state[role] = identify(child.pid);
    writeState(state);
    const [code, signal] = (await once(child, 'exit')) as [number | null, string | null];
    children.delete(child);
    if (role === 'worker' && code === idleExitCode) return;
    console.error(`${new Date().toISOString()} The ${role} ended (${signal ?? code}).`);
    // A kill comes from outside. Any other signal, such as an abort, is the process's own fault.
    quickDeaths =
      signal !== 'SIGKILL' && signal !== 'SIGTERM' && performance.now() - started < 5000
        ? quickDeaths + 1
        : 0;
  }
}

process.on('SIGTERM', stop).on('SIGINT', stop);
state.supervisor = identify(process.pid);
const serverArguments = [
  ['server', 'start-dev', '--db-filename', engineFile('temporal.db'), '--log-level', 'error'],
  ['--sqlite-pragma', 'journal_mode=WAL'],
  ['--ip', loopback, '--port', String(state.port)],
  state.uiPort ? ['--ui-port', String(state.uiPort), '--ui-codec-endpoint', '/codec'] : ['--headless'],
  Object.values(searchAttributes).flatMap(({ name }) => ['--search-attribute', `${name}=Keyword`]),
  serverSettings.flatMap((setting) => ['--dynamic-config-value', setting]),
].flat();

void Promise.race([
  supervise('server', temporal, serverArguments),
  supervise('worker', process.execPath, [builtFile('worker.js')]),
])
  .catch(console.error)
  .then(stop);
