// An errand is a git or gh that a worker waits for. It outlives a worker that is killed, and must be over before
// its step is done again: it may hold git's locks, or be about to post what the next try would post too.
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { homeFolder } from '../home.ts';
import { findProcess } from './identity.ts';
import { signal } from './stop.ts';

/** GitHub gives up on a request after ten seconds. */
const patienceMs = 15_000;

/** For an errand's environment. It tells the errand from a later process with the same pid. */
export const errandMark = { LOCUS_ERRAND: String(process.pid) };

let folder: string | undefined;

export async function awaitErrand<Result>(errand: Promise<Result> & { pid?: number }): Promise<Result> {
  if (!folder || !errand.pid) return errand;
  const note = join(folder, `${process.pid}-${errand.pid}`);
  try {
    writeFileSync(note, '');
  } catch {
    // The disk is full, and the errand has begun.
  }
  return errand.finally(() => rmSync(note, { force: true }));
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

/** For a worker that starts: waits out the errands of dead workers, and from then on notes its own. */
export async function takeOverErrands(): Promise<void> {
  const notes = homeFolder('private', 'errands');
  await Promise.all(
    readdirSync(notes).map(async (name) => {
      const [parent = 0, pid = 0] = name.split('-').map(Number);
      if (findProcess(pid)?.parent === parent) return;
      await outwait(parent, pid);
      rmSync(join(notes, name), { force: true });
    }),
  );
  folder = notes;
}
