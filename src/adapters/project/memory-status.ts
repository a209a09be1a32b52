import { withoutCopies } from '../../domain/memory/duplicates.ts';
import type { Entry } from '../../domain/memory/entry.ts';
import { parseEntries } from '../../domain/memory/parse.ts';
import type { Environment } from '../../domain/repository.ts';
import { readGit } from './git.ts';
import { memoryFolder, readEntries } from './memory.ts';

/** The entries in the checkout that its last commit does not have. */
export async function uncommittedEntries(root: string, env: Environment): Promise<Entry[]> {
  const entries = readEntries(root);
  const committed = await Promise.all(
    [...new Set(entries.map(({ category }) => category))].map(async (category) => {
      // git fails for a file that is not in HEAD, and before the first commit.
      const text = await readGit(root, env, 'cat-file', 'blob', `HEAD:${memoryFolder}/${category}.md`).catch(
        () => '',
      );
      return parseEntries(category, text.replace(/^\uFEFF/, ''));
    }),
  );
  return withoutCopies(entries, committed.flat());
}
