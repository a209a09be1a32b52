import { type FSWatcher, watch } from 'node:fs';
import { openClock, tickMs } from './clock.ts';
import {
  fileIn,
  type ProcessRecord,
  readExitCode,
  readRecord,
  readStopReason,
  readText,
  type StopReason,
} from './folder.ts';
import { bootId, isAlive } from './identity.ts';
import { followLines } from './lines.ts';
import { type Launch, startProcess } from './start.ts';
import { stopProcess } from './stop.ts';

export interface ProcessOptions {
  /** Private to this one process, for good. */
  folder: string;
  /** Called only when the folder has had no process yet. */
  prepare(): Promise<Launch>;
  signal: AbortSignal;
  timeoutMs: number;
  silenceMs?: number;
  /** Gets every line of stdout from the first, also when the process is found again. */
  onLine?: (line: string) => void;
  /** Once this holds, the process has a short time to exit. */
  isFinished?(): boolean;
}

export interface ProcessOutcome {
  /** Why Locus ended it, if it did. */
  stoppedAs?: StopReason;
  /** Absent when the whole group was killed. */
  exitCode?: number;
  /** The machine has restarted since, so a failure may be the shutdown's doing. */
  rebooted: boolean;
  awakeMs: number;
}

const lingerMs = 2000;
const checkMs = 500;

/**
 * Runs a program that outlives its caller. Called again with the same folder, by any process, it reads on
 * or returns the finished outcome: it never starts the program twice. Time limits count awake time only.
 */
export async function runProcess(options: ProcessOptions): Promise<ProcessOutcome> {
  const { folder, signal, onLine } = options;
  if (!readRecord(folder)) {
    const launch = await options.prepare();
    if (!signal.aborted) await startProcess(folder, launch);
  }
  const record = readRecord(folder);
  if (!record) return { stoppedAs: 'stopped', rebooted: false, awakeMs: 0 };

  const readOn = onLine ? followLines(fileIn(folder, 'stdout'), onLine) : async () => false;
  await stopProcess(folder, await supervise(record, readOn, options));
  await readOn();
  return {
    stoppedAs: readStopReason(folder),
    exitCode: readExitCode(folder),
    rebooted: record.bootId !== bootId(),
    awakeMs: Number(readText(folder, 'clock')),
  };
}

/** Returns when the process has ended, or with the reason to end it. */
async function supervise(
  record: ProcessRecord,
  readOn: () => Promise<boolean>,
  options: ProcessOptions,
): Promise<StopReason | undefined> {
  const { folder, signal, timeoutMs, silenceMs = Infinity } = options;
  const clock = openClock(folder);
  const changes = watchFiles([fileIn(folder, 'exit'), ...(options.onLine ? [fileIn(folder, 'stdout')] : [])]);
  let heardAt = clock.tick();
  let finishedAt = Infinity;
  let checkedAt = -Infinity;

  try {
    while (readExitCode(folder) === undefined && !readStopReason(folder)) {
      const grew = await readOn();
      const now = clock.tick();
      if (grew) heardAt = now;
      if (options.isFinished?.()) finishedAt = Math.min(finishedAt, now);

      if (now - checkedAt >= checkMs) {
        if (!isAlive(record)) break;
        clock.save();
        checkedAt = now;
      }
      if (signal.aborted) return 'stopped';
      if (now - finishedAt >= lingerMs) return 'lingered';
      if (now >= timeoutMs) return 'timed-out';
      if (now - heardAt >= silenceMs) return 'silent';
      await changes.next();
      clock.tick();
    }
    return undefined;
  } finally {
    changes.close();
    clock.save();
  }
}

/** `next` resolves when a file has changed since it last did, or else after a tick. */
function watchFiles(paths: string[]): { next(): Promise<void>; close(): void } {
  let changed = false;
  let wake = (): void => {};
  const onChange = (): void => {
    changed = true;
    wake();
  };
  const watchers = paths.flatMap((path): FSWatcher[] => {
    try {
      return [watch(path, onChange).on('error', onChange)];
    } catch {
      return []; // The system is out of watches: the ticks alone will do.
    }
  });

  return {
    async next() {
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        wake = resolve;
        timer = setTimeout(resolve, changed ? 1 : tickMs);
      });
      clearTimeout(timer);
      changed = false;
    },
    close: () => watchers.forEach((watcher) => watcher.close()),
  };
}
