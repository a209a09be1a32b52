import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Mutex } from 'async-mutex';
import lockfile from 'proper-lockfile';
import { shortHash } from './hash.ts';
import { homeFolder } from './home.ts';

const mutexes = new Map<string, Mutex>();

/** Synchronous, so that what follows a free lock starts in the same moment. */
async function acquire(path: string): Promise<() => void> {
  for (let pause = 5; ; pause = Math.min(2 * pause, 100)) {
    try {
      // After a laptop's sleep the lock looks abandoned, and that is no reason to crash.
      return lockfile.lockSync(path, { realpath: false, stale: 5000, onCompromised() {} });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ELOCKED') throw error;
    }
    await sleep(pause);
  }
}

/** Runs short work while no other of the user's Locus processes holds the lock of that name. */
export function withLock<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
  const mutex = mutexes.get(name) ?? new Mutex();
  mutexes.set(name, mutex);
  return mutex.runExclusive(async () => {
    const release = await acquire(join(homeFolder('private', 'locks'), shortHash(name, 16)));
    try {
      return await work();
    } finally {
      try {
        release();
      } catch {
        // A lock that was taken for abandoned is released already.
      }
    }
  });
}
