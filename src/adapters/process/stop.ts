import { existsSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  fileIn,
  type ProcessRecord,
  readExitCode,
  readRecord,
  type StopReason,
  writeOnce,
} from './folder.ts';
import { bootId, isAlive, listProcesses, type LiveProcess, signal } from './identity.ts';
import { removeLeftovers } from './leftovers.ts';

/** A running program gets time to save its session. What it left in the background has nothing to save. */
const graceMs = { program: 3000, strays: 200 };
const killMs = 5000;

/** Ends the folder's process and all that it started, and clears up after them. Safe when nothing runs. */
export async function stopProcess(folder: string, reason: StopReason = 'stopped'): Promise<void> {
  const record = readRecord(folder);
  if (!record || existsSync(fileIn(folder, 'swept'))) return;
  const isRunning = (): boolean => readExitCode(folder) === undefined && isAlive(record);

  try {
    // The reason comes first, so that whoever reads the folder next reaches the same verdict.
    if (isRunning()) writeOnce(folder, 'stop', reason);
  } finally {
    if (record.bootId === bootId()) await endFamily(record, isRunning);
  }
  await removeLeftovers(record.leftovers);
  writeFileSync(fileIn(folder, 'swept'), '');
}

async function endFamily(record: ProcessRecord, isRunning: () => boolean): Promise<void> {
  let family = findFamily(record, []);
  for (const { pid } of family) signal(pid, 'SIGINT');

  const started = performance.now();
  for (let pause = 1; family.length > 0; pause = Math.min(pause * 2, 25)) {
    await sleep(pause);
    family = findFamily(record, family);
    const waited = performance.now() - started;
    if (waited > killMs + graceMs.program) return; // Stuck in the kernel: it dies when it comes out.
    if (waited < (isRunning() ? graceMs.program : graceMs.strays)) continue;
    for (const { pid } of family) signal(pid, 'SIGKILL');
  }
}

/** The group, whatever inherited the mark, those already `known`, and the descendants of them all. */
function findFamily(record: ProcessRecord, known: LiveProcess[]): LiveProcess[] {
  const all = listProcesses().filter(({ pid }) => pid !== process.pid);
  const pidWasReused = all.some(({ pid, startTime }) => pid === record.pid && startTime !== record.startTime);
  const family = new Set(
    all.filter(
      (live) =>
        (live.group === record.pid && !pidWasReused) ||
        known.some(({ pid, startTime }) => pid === live.pid && startTime === live.startTime) ||
        (live.startTime >= record.startTime && live.inherited(record.mark)),
    ),
  );
  for (const member of family) {
    for (const live of all) if (live.parent === member.pid) family.add(live);
  }
  return [...family];
}
