import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { homeFolder } from '../home.ts';
import { bootId } from '../process/identity.ts';

export function fingerprint(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);
}

/** Keeps a slow finding, where no sandbox can change it, until its inputs change or the machine restarts. */
export async function remember(
  subject: unknown,
  inputs: unknown,
  find: () => Promise<string[]>,
): Promise<string[]> {
  const path = join(homeFolder('private', 'findings'), fingerprint(subject));
  const stamp = fingerprint([bootId(), inputs]);
  const [storedStamp, ...stored] = (await readFile(path, 'utf8').catch(() => '')).split('\n');
  if (storedStamp === stamp) return stored;

  const found = await find();
  await writeFileAtomic(path, [stamp, ...found].join('\n'), { fsync: false });
  return found;
}
