import { checkProvider } from '../../adapters/agents/check.ts';
import { installedProviders, resolveRoute } from '../../adapters/agents/route.ts';
import { checkIdentity } from '../../adapters/git/commit.ts';
import { checkLogin } from '../../adapters/github/facts.ts';
import { type Clone, openClone } from '../../adapters/pool/clone.ts';
import { type Host, takeHostName } from '../../adapters/pool/host.ts';
import { Slots } from '../../adapters/pool/slots.ts';
import { useOwnEnvironment } from '../../adapters/run-folder.ts';
import { pickVariables } from '../../adapters/sandbox/environment.ts';
import { projectKey } from '../../adapters/sources/snapshot.ts';
import { LocusError, messageOf } from '../../domain/errors.ts';
import { type Environment, fullName, type Repository } from '../../domain/repository.ts';
import type { Settings } from '../../domain/settings.ts';

interface Wishes {
  repositories: Repository[];
  slots: number;
  settings: Settings;
  trustRuns: boolean;
  tell: (text: string) => void;
}

async function usableProviders({ settings, tell }: Wishes, env: Environment): Promise<string[]> {
  // It names the fix when none is installed.
  resolveRoute({ ...settings, ai: {} }, {}, env);
  const usable: string[] = [];
  for (const provider of installedProviders(env)) {
    try {
      const { billing } = await checkProvider({ provider }, settings.sandbox, env);
      tell(`Using ${provider}, billed to ${billing}.`);
      usable.push(provider);
    } catch (error) {
      tell(`Not using ${provider}: ${messageOf(error)}`);
    }
  }
  if (usable.length > 0) return usable;
  throw new LocusError('This worker can use no provider. Mend one as above, and start it again.');
}

async function openRepository(repository: Repository, env: Environment): Promise<[string, Clone]> {
  const { viewer, canWrite } = await checkLogin({ repository, env });
  if (canWrite === false)
    throw new LocusError(`${viewer} cannot push to ${fullName(repository)}. Give this worker write access.`);
  const clone = await openClone(repository, env);
  await checkIdentity(clone);
  return [projectKey(clone), clone];
}

/** Checks all that a job will need, so that a worker never takes one that it cannot do. */
export async function openHost(wishes: Wishes, shell: Environment): Promise<Host> {
  const { repositories, slots, settings, trustRuns } = wishes;
  // Nothing that a job starts needs the way into the pool.
  const env = pickVariables(shell, (name) => name !== 'LOCUS_POOL_KEY' && !name.startsWith('TEMPORAL_'));
  useOwnEnvironment(env);
  const name = await takeHostName();
  const [providers, clones] = await Promise.all([
    usableProviders(wishes, env),
    Promise.all(repositories.map((repository) => openRepository(repository, env))),
  ]);
  return {
    name,
    clones: new Map(clones),
    providers,
    sandbox: trustRuns ? undefined : settings.sandbox,
    slots: new Slots(slots),
    turns: new Map(),
    draining: false,
  };
}
