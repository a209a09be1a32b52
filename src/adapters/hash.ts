import { createHash } from 'node:crypto';

/** A few characters that name a value, in a file's name or a run's. */
export function shortHash(value: unknown, length = 12): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, length);
}
