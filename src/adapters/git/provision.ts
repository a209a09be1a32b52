import { createHash } from 'node:crypto';
import { constants, existsSync, lstatSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { copyFile, mkdir } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { LocusError } from '../../domain/errors.ts';
import { withLock } from '../lock.ts';
import { readText } from '../project/files.ts';
import { type Checkout, git, gitList, tryGit } from './git.ts';

/** The ignored files of the user's checkout that `.worktreeinclude` names. */
async function includedFiles(checkout: Checkout): Promise<string[]> {
  const patterns = readText(join(checkout.root, '.worktreeinclude'))
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line && !line.startsWith('#'));
  if (patterns.length === 0) return [];
  const excludes = patterns.map((pattern) => `--exclude=${pattern}`);
  const named = await git(checkout, ['ls-files', '-z', '--others', '--ignored', ...excludes]);
  const { stdout } = await tryGit(checkout, ['check-ignore', '-z', '--stdin'], { input: named });
  return stdout.split('\0').filter((path) => path && !path.endsWith('/'));
}

/** Whether a path in the worktree stays inside it. A committed link could lead anywhere. */
function staysInside(root: string, path: string): boolean {
  let folder = dirname(path);
  while (!existsSync(folder)) folder = dirname(folder);
  return !relative(realpathSync(root), realpathSync(folder)).startsWith('..');
}

export async function copyIncluded(checkout: Checkout, worktree: Checkout): Promise<string[]> {
  const copied: string[] = [];
  for (const path of await includedFiles(checkout)) {
    const target = join(worktree.root, path);
    if (existsSync(target) || !staysInside(worktree.root, target)) continue;
    await mkdir(dirname(target), { recursive: true });
    await copyFile(join(checkout.root, path), target, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
    copied.push(path);
  }
  return copied;
}

export function hasSubmodules({ root }: Checkout): boolean {
  return existsSync(join(root, '.gitmodules'));
}

/** Fills a new worktree's submodules, unless an agent has changed where they come from since `base`. */
export async function addSubmodules(repository: Checkout, worktree: Checkout, base: string): Promise<void> {
  if (!hasSubmodules(worktree)) return;
  const unchanged = await tryGit(worktree, ['diff-tree', '--quiet', base, 'HEAD', '--', '.gitmodules']);
  // `init` writes to the config that all worktrees share.
  if (unchanged.ok) await withLock(repository.gitDir, () => git(worktree, ['submodule', '--quiet', 'init']));
  await git(worktree, ['submodule', '--quiet', 'update', '--checkout']);
  await git(worktree, ['submodule', '--quiet', 'foreach', 'git submodule --quiet update --init --recursive']);
}

/** The store also tells of what a folder's own `.gitattributes` tracks, or that of another branch. */
export function usesLargeFiles({ root, gitDir }: Checkout): boolean {
  const [store, attributes] = [join(gitDir, 'lfs/objects'), join(root, '.gitattributes')];
  if (existsSync(store) && readdirSync(store).length > 0) return true;
  // A committed link could lead anywhere, and git follows none here either.
  if (!lstatSync(attributes, { throwIfNoEntry: false })?.isFile()) return false;
  return /^[^#\n]*\bfilter=lfs\b/m.test(readFileSync(attributes, 'utf8'));
}

/** With no LFS filter, git checks out pointer files and says nothing. */
export async function checkLargeFiles(worktree: Checkout): Promise<void> {
  if (
    !usesLargeFiles(worktree) ||
    (await tryGit(worktree, ['config', '--get-regexp', '^filter\\.lfs\\.'])).ok
  )
    return;
  throw new LocusError(
    'This repository uses Git LFS, which is not set up. Install it, and run `git lfs install`.',
  );
}

const setupInputs = [
  'package.json',
  '*lock*.json',
  'npm-shrinkwrap.json',
  '*.lock',
  '*.lockb',
  'pnpm-*.yaml',
  '.npmrc',
  '.yarnrc*',
  '*.patch',
  '*.toml',
  'requirements*.txt',
  'setup.*',
  'go.mod',
  'go.sum',
  'Gemfile',
  'composer.json',
  'pom.xml',
  '*.gradle*',
  'Makefile',
];

/** Changes when setup has to run again: with the command, a file that it names, or a package manager's files. */
export async function setupFingerprint(worktree: Checkout, command: string): Promise<string> {
  const named = command.match(/[\w-]+(?:[./][\w-]+)+/g) ?? [];
  const pathspecs = [...setupInputs, ...named].map((pattern) => `:(glob)**/${pattern}`);
  const files = await gitList(worktree, ['ls-files', '-z', '--stage', '--', ...pathspecs]);
  return createHash('sha256')
    .update([command, ...files].join('\0'))
    .digest('hex');
}
