import type { FileChange } from '../commit-text.ts';

export interface FilePatch extends FileChange {
  patch: string;
}

export type LineRange = [first: number, last: number];

/** Pairs a diff with git's list of its files, which comes in the same order and needs no unquoting. */
export function splitPatch(files: FileChange[], diff: string): FilePatch[] {
  const patches = diff.split(/(?<=\n)(?=diff --git )/);
  let at = 0;
  // A file that became a link, or the reverse, is shown as a deletion and an addition.
  return files.map((file) => ({
    ...file,
    patch: patches.slice(at, (at += file.status === 'T' ? 2 : 1)).join(''),
  }));
}

/** The lines of the new file that a patch shows. GitHub takes a comment on these alone. */
export function shownLines({ patch }: FilePatch): LineRange[] {
  return Array.from(patch.matchAll(/(?<=\n)@@ -\S+ \+(\d+)(?:,(\d+))? @@/g)).flatMap(
    ([, first, length = '1']): LineRange[] =>
      length === '0' ? [] : [[Number(first), Number(first) + Number(length) - 1]],
  );
}

const generatedName =
  /(?:^|\/)(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum|Package\.resolved)$|\.(?:lockb?|min\.js|min\.css|js\.map|css\.map|pb\.go)$/;

export function looksGenerated(path: string): boolean {
  return generatedName.test(path);
}
