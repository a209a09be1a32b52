import { type FilePatch, looksGenerated, splitPatch } from '../../domain/review/patch.ts';
import { type Checkout, git } from './git.ts';
import { changedFiles, diff } from './history.ts';

/** From local git, because GitHub gives no diff past 300 files or 20,000 lines. */
export async function readPatches(checkout: Checkout, from: string, to: string): Promise<FilePatch[]> {
  const [files, text] = await Promise.all([changedFiles(checkout, from, to), diff(checkout, from, to)]);
  return splitPatch(files, `${text}\n`);
}

/** By name, or by the `linguist-generated` attribute in the user's checkout, which a pull request cannot set. */
export async function generatedAmong(checkout: Checkout, paths: string[]): Promise<Set<string>> {
  const input = paths.map((path) => `${path}\0`).join('');
  const listing = await git(checkout, ['check-attr', '-z', '--stdin', 'linguist-generated'], { input });
  const fields = listing.split('\0');
  return new Set(
    paths.filter((path, i) => looksGenerated(path) || /^(?:set|true)$/.test(fields[3 * i + 2] ?? '')),
  );
}
