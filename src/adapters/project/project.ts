import { LocusError, messageOf } from '../../domain/errors.ts';
import { locate, type Location } from '../../domain/remotes.ts';
import type { Environment, Repository } from '../../domain/repository.ts';
import type { Settings } from '../../domain/settings.ts';
import { oneLine } from '../../domain/text.ts';
import { notARepository } from './files.ts';
import { readGit } from './git.ts';
import { readRemotes } from './remotes.ts';
import { readSettings } from './settings.ts';

export interface Project extends Location {
  /** The top of the user's checkout. */
  root: string;
  /** The absolute `.git` folder that all worktrees share. */
  gitDir: string;
  settings: Settings;
  env: Environment;
}

function explain(error: unknown): never {
  const message = messageOf(error);
  if (message.includes('ENOENT')) throw new LocusError('git is not installed. Install git 2.31 or later.');
  if (message.includes('not a git repository')) throw new LocusError(notARepository);
  throw new LocusError(`git cannot open this folder: ${oneLine(message, 400)}`);
}

/** Finds the project around a folder. It needs no `locus init`, no remote and no network. */
export async function openProject(cwd: string, env: Environment): Promise<Project> {
  const untranslated = { ...env, LC_ALL: 'C' };
  const [paths, listing] = await Promise.all([
    readGit(cwd, untranslated, 'rev-parse', '--path-format=absolute', '--show-toplevel', '--git-common-dir'),
    readGit(cwd, untranslated, 'config', '--list', '-z'),
  ]).catch(explain);
  const [root = '', gitDir = ''] = paths.split('\n');
  const settings = readSettings(root);
  const { remotes, pushDefault } = await readRemotes(listing, env);
  const location = locate(remotes, pushDefault, settings.github);
  return { root, gitDir, settings, env, ...location };
}

/** The project's repository, for a command that cannot work without GitHub. It proves that `remote` is set. */
export function requireRepository({ repository, remote }: Project): Repository {
  if (!remote) {
    throw new LocusError('This repository has no remote. Add one with `git remote add origin <url>`.');
  }
  if (!repository) {
    throw new LocusError(
      `The remote "${remote}" is not a GitHub repository. Point it at one, or set github.owner and github.repo with \`locus config set\`.`,
    );
  }
  return repository;
}
