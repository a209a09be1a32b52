import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { LocusError } from '../../domain/errors.ts';
import { type Environment, fullName, type Repository } from '../../domain/repository.ts';
import { createRedactor } from '../../domain/secrets.ts';
import { oneLine } from '../../domain/text.ts';
import type { Checkout } from '../git/git.ts';
import { fetchRefs } from '../git/remote.ts';
import { resetTo } from '../git/worktree.ts';
import { homeFolder } from '../home.ts';
import { withLock } from '../lock.ts';

/** On a pool's worker, this stands where the user's checkout does. No agent can write to it. */
export interface Clone extends Checkout {
  repository: Repository;
}

export async function openClone(repository: Repository, env: Environment): Promise<Clone> {
  const { host, owner, name } = repository;
  const root = join(homeFolder('clones', host, owner), name);
  if (!existsSync(root)) {
    const draft = `${root}~`;
    await rm(draft, { recursive: true, force: true });
    const url = `https://${host}/${fullName(repository)}.git`;
    const login = '--config=credential.helper=!gh auth git-credential';
    const { failed, stderr } = await execa(
      'git',
      ['clone', '--quiet', '--origin=origin', login, url, draft],
      {
        env: { ...env, GIT_TERMINAL_PROMPT: '0' },
        extendEnv: false,
        reject: false,
      },
    );
    if (failed) throw new LocusError(`git cannot clone ${url}: ${oneLine(createRedactor(env)(stderr), 400)}`);
    await rename(draft, root);
  }
  return { repository, root, gitDir: join(root, '.git'), env };
}

/** The sandbox's hosts and the agents' instructions are read from these files, so they follow the default branch. */
export async function refreshClone(clone: Checkout): Promise<void> {
  const head = (await fetchRefs(clone, 'origin', ['HEAD'])).get('HEAD');
  if (head) await withLock(clone.gitDir, () => resetTo(clone, head));
}
