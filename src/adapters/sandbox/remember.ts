import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { shortHash } from '../hash.ts';
import { homeFolder } from '../home.ts';
import { bootId } from '../process/identity.ts';

/** Keeps a slow finding, where no sandbox can change it, until its inputs change or the machine restarts. */
export async function remember(
  subject: unknown,
  inputs: unknown,
  find: () => Promise<string[]>,
): Promise<string[]> {
  const path = join(homeFolder('private', 'findings'), shortHash(subject));
  const stamp = shortHash([bootId(), inputs]);
  const [storedStamp, ...stored] = (await readFile(path, 'utf8').catch(() => '')).split('\n');
  if (storedStamp === stamp) return stored;

  const found = await find();
  await writeFileAtomic(path, [stamp, ...found].join('\n'), { fsync: false });
  return found;
}
