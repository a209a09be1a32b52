import { join } from 'node:path';
import { Mutex } from 'async-mutex';
import lockfile from 'proper-lockfile';
import { shortHash } from './hash.ts';
import { homeFolder } from './home.ts';

const mutexes = new Map<string, Mutex>();

/** Runs short work while no other of the user's Locus processes holds the lock of that name. */
export function withLock<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
  const mutex = mutexes.get(name) ?? new Mutex();
  mutexes.set(name, mutex);
  return mutex.runExclusive(async () => {
    const path = join(homeFolder('private', 'locks'), shortHash(name, 16));
    const release = await lockfile.lock(path, {
      realpath: false,
      stale: 5000,
      retries: { forever: true, retries: 10, minTimeout: 10, maxTimeout: 100 },
      // After a laptop's sleep the lock looks abandoned, and that is no reason to crash.
      onCompromised() {},
    });
    try {
      return await work();
    } finally {
      await release().catch(() => {});
    }
  });
}
