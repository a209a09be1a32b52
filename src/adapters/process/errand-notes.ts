// An errand outlives a worker that is killed, and must be over before its step is done again: it may hold git's
// locks, or be about to post what the next try would post too.
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { homeFolder } from '../home.ts';
import type { Errand } from './errands.ts';
import { findProcess, signal } from './identity.ts';

/** GitHub gives up on a request after ten seconds. */
const patienceMs = 15_000;

/** In a runner: the worker that started it. */
const owner = process.ppid;

export const notesFolder = (): string => homeFolder('private', 'errands');

/** The variable tells an errand from a later process with the same pid. */
export function markErrand(errand: Errand): Errand {
  return { ...errand, env: { ...errand.env, LOCUS_ERRAND: String(process.pid) } };
}

export function whileNoted<Result>(
  folder: string,
  pid: number | undefined,
  work: () => Promise<Result>,
): Promise<Result> {
  if (!pid) return work();
  const note = join(folder, `${process.pid}-${pid}-${owner}`);
  try {
    writeFileSync(note, '');
  } catch {
    // The disk is full, and the errand has begun.
  }
  return work().finally(() => rmSync(note, { force: true }));
}

async function outwait(parent: number, pid: number): Promise<void> {
  const runs = (): boolean => findProcess(pid)?.inherited(`LOCUS_ERRAND=${parent}`) ?? false;
  for (const started = performance.now(); runs(); await sleep(50)) {
    const waited = performance.now() - started;
    if (waited > 2 * patienceMs) return;
    // On SIGTERM git removes its locks. One that leads a group has a signer or ssh to end too.
    if (waited > patienceMs) signal(findProcess(pid)?.group === pid ? -pid : pid, 'SIGTERM');
  }
}

/** Waits out the errands whose runner or worker has died. */
export async function outwaitOrphans(): Promise<void> {
  const notes = notesFolder();
  await Promise.all(
    readdirSync(notes).map(async (name) => {
      const [parent = 0, pid = 0, worker = 0] = name.split('-').map(Number);
      if (findProcess(pid)?.parent === parent && findProcess(parent)?.parent === worker) return;
      await outwait(parent, pid);
      rmSync(join(notes, name), { force: true });
    }),
  );
}
