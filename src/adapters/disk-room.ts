// On a disk with no room at all, the engine could not even record that a run has paused.
// So it keeps a reserve, which it draws on when room runs out, and work stops a little early.
import { randomBytes } from 'node:crypto';
import { rmSync, statfsSync, statSync, truncateSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { diskFull, LocusError } from '../domain/errors.ts';
import { homeFolder } from './home.ts';

const reserveBytes = 8 * 2 ** 20;
const sliceBytes = reserveBytes / 4;
const lowBytes = 3 * reserveBytes;
const watchEveryMs = 250;

const reservePath = (): string => join(homeFolder('private'), 'reserve');
const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

function roomAt(folder: string): number {
  try {
    const { blocks, bavail, bsize, files, ffree } = statfsSync(folder);
    // Some file systems report no size, and some no count of files.
    if (files > 0 && ffree < 50) return 0;
    return blocks > 0 ? bavail * bsize : Infinity;
  } catch {
    return Infinity; // The folder is gone, and whoever needs it will say so.
  }
}

/** The first of the folders whose disk is as good as full. */
export function fullDisk(folders: string[]): string | undefined {
  return folders.find((folder) => roomAt(folder) < lowBytes);
}

/**
 * Gives up a slice, if the disk has less than that left. All at once, it would go to whatever is filling the disk.
 * This way a fast writer fails first, and a slow one leaves time to pause.
 */
export function drawOnReserve(): void {
  const path = reservePath();
  const size = sizeOf(path);
  if (roomAt(path) >= sliceBytes) return;
  if (size > sliceBytes) truncateSync(path, size - sliceBytes);
  else rmSync(path, { force: true });
}

/** For a worker: keeps the reserve whole while there is room to spare, and draws on it when there is none. */
export function keepReserve(): void {
  const path = reservePath();
  const folder = homeFolder('private');
  let writing: Promise<unknown> | undefined;
  const tend = (): void => {
    const room = roomAt(folder);
    if (room < sliceBytes) drawOnReserve();
    else if (room > lowBytes + 2 * reserveBytes && sizeOf(path) < reserveBytes)
      // Random, because a file system that compresses would keep no room for zeros.
      writing ??= writeFile(path, randomBytes(reserveBytes))
        .catch(() => {})
        .then(() => (writing = undefined));
  };
  setInterval(tend, watchEveryMs).unref();
}

/** Stops work as soon as one of its disks fills. What it made meanwhile may be cut short, so it does not count. */
export async function whileRoom<Result>(
  folders: string[],
  work: (full: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const full = new AbortController();
  const look = (): void => {
    const folder = fullDisk(folders);
    if (folder) full.abort(new LocusError(diskFull(folder)));
  };
  look();
  full.signal.throwIfAborted();
  const timer = setInterval(look, watchEveryMs);
  return work(full.signal).finally(() => {
    clearInterval(timer);
    look();
    full.signal.throwIfAborted();
  });
}
