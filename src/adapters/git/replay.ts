import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LocusError } from '../../domain/errors.ts';
import { restore } from './changes.ts';
import { type Checkout, describeFailure, gitList, tryGit } from './git.ts';

export interface Conflicts {
  files: string[];
  /** git's account of them. */
  report: string;
}

/** Applies a commit's change, or merges a commit, onto another in the worktree, and leaves any conflicts marked. */
export async function applyOnto(
  worktree: Checkout,
  onto: string,
  how: 'pick' | 'merge',
  commit: string,
): Promise<Conflicts> {
  await restore(worktree, onto);
  const command =
    how === 'pick'
      ? ['cherry-pick', '--no-commit', '--mainline', '1', commit]
      : ['merge', '--no-commit', '--no-ff', '--no-autostash', '--no-verify-signatures', commit];
  const result = await tryGit(worktree, command);
  if (result.ok) return { files: [], report: '' };
  const unmerged = await gitList(worktree, ['ls-files', '-z', '--unmerged']);
  if (unmerged.length === 0)
    throw new LocusError(`git ${command[0]} failed: ${describeFailure(worktree, result)}`);
  const files = [...new Set(unmerged.map((row) => row.slice(row.indexOf('\t') + 1)))];
  return { files, report: result.stdout };
}

export function withMarkers({ root }: Checkout, files: string[]): string[] {
  return files.filter((file) => {
    const path = join(root, file);
    return (
      existsSync(path) && lstatSync(path).isFile() && /^(?:<{7}|>{7}) /m.test(readFileSync(path, 'utf8'))
    );
  });
}
