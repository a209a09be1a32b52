import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

/** A live process. Its pid and start time together name it for as long as the machine is up. */
export interface LiveProcess {
  pid: number;
  parent: number;
  group: number;
  /** In the system's own unit. */
  startTime: number;
  /** Whether it was started with this `NAME=value` in its environment. */
  inherited(variable: string): boolean;
}

const isLinux = process.platform === 'linux';
let boot: string | undefined;

/** Changes with each boot, and at no other time. */
export function bootId(): string {
  boot ??= isLinux
    ? readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim()
    : execFileSync('/usr/sbin/sysctl', ['-n', 'kern.bootsessionuuid'], { encoding: 'utf8' }).trim();
  return boot;
}

export function findProcess(pid: number): LiveProcess | undefined {
  return (isLinux ? fromProc(String(pid)) : fromPs('-p', String(pid)))[0];
}

/** Names one process for good. */
export type KnownProcess = Pick<LiveProcess, 'pid' | 'startTime'> & { bootId: string };

export function identify(pid: number | undefined): KnownProcess | undefined {
  const live = pid === undefined ? undefined : findProcess(pid);
  return live && { pid: live.pid, startTime: live.startTime, bootId: bootId() };
}

export function isAlive(known: KnownProcess | undefined): known is KnownProcess {
  return known?.bootId === bootId() && findProcess(known.pid)?.startTime === known.startTime;
}

export function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // It ended by itself meanwhile.
  }
}

export function listProcesses(): LiveProcess[] {
  if (!isLinux) return fromPs('-x');
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap(fromProc);
}

function fromProc(pid: string): LiveProcess[] {
  const read = (file: string): string => {
    try {
      return readFileSync(`/proc/${pid}/${file}`, 'latin1');
    } catch {
      return ''; // It has just ended, or is another user's.
    }
  };
  const stat = read('stat');
  // The name, in brackets, may itself hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const { 0: state, 1: parent, 2: group, 19: startTime } = fields;
  if (!startTime || state === 'Z' || state === 'X') return [];
  const inherited = (variable: string): boolean => read('environ').includes(variable);
  return [
    {
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      startTime: Number(startTime),
      inherited,
    },
  ];
}

function fromPs(...selection: string[]): LiveProcess[] {
  const { stdout } = spawnSync(
    '/bin/ps',
    [...selection, '-Eww', '-o', 'pid=,ppid=,pgid=,stat=,lstart=,command='],
    {
      encoding: 'utf8',
      env: { LC_ALL: 'C', TZ: 'UTC' },
      maxBuffer: Infinity,
    },
  );
  const rows = stdout.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z ]\S* +(.{24})(.*)$/gm);
  return Array.from(rows, ([, pid, parent, group, startTime = '', command = '']) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    startTime: Date.parse(`${startTime} UTC`),
    inherited: (variable) => command.includes(variable),
  }));
}
