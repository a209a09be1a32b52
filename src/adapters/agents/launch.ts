import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { Access, Route, Session } from '../../domain/agent.ts';
import { dotEntries } from '../process/leftovers.ts';
import { absoluteSearchPaths } from '../process/program.ts';
import type { Launch } from '../process/start.ts';
import type { Confinement } from '../sandbox/confinement.ts';
import { inContainer } from '../sandbox/docker.ts';
import {
  credentialNames,
  pickVariables,
  withoutCredentials,
  withoutGitLocation,
} from '../sandbox/environment.ts';
import { policyFor } from '../sandbox/policy.ts';
import type { Provider } from './provider.ts';
import { locateProvider } from './route.ts';

export interface AgentRequest {
  /** Private to this one call. A call that goes on after an interrupt needs a new folder. */
  folder: string;
  confinement: Confinement;
  route: Route;
  access: Access;
  prompt: string;
  session?: Session;
  /** From `strictJsonSchema`. */
  schema?: object;
  images?: string[];
  /** The worktree is a stranger's: none of the repository's instructions are loaded. */
  untrusted?: boolean;
  timeoutMs: number;
  silenceMs: number;
}

/** The process that makes a call: with no sandbox, in the provider's own, or in a container. */
export async function prepareLaunch(provider: Provider, request: AgentRequest): Promise<Launch> {
  const { folder, confinement, route, access, images = [], untrusted = false } = request;
  const { settings, env, worktree } = confinement;
  const policy = settings.enabled ? await policyFor(request, access) : undefined;
  const isContained = policy !== undefined && settings.kind === 'docker';
  const login = provider.loginEnv(env);

  const inputs = join(folder, 'inputs');
  mkdirSync(inputs, { recursive: true, mode: 0o700 });
  const {
    args,
    stdin,
    env: own,
  } = await provider.invoke({
    ...request,
    model: route.model,
    images,
    untrusted,
    policy: isContained ? undefined : policy,
    hiddenVariables: policy ? credentialNames(login, settings.passEnv) : [],
    saveFile(name, content) {
      writeFileAtomic.sync(join(inputs, name), content, { fsync: false });
      return join(inputs, name);
    },
  });

  if (isContained) {
    // Paths of the host mean nothing in the container.
    const portable = pickVariables(login, (name) => !login[name]?.startsWith('/'));
    const launch = { argv: [provider.name, ...args], stdin, env: { ...portable, ...own } };
    return inContainer(launch, { folder, confinement, policy, inputs, logins: provider.loginFiles(env) });
  }
  return {
    argv: [locateProvider(provider, env), ...args],
    cwd: worktree,
    env: {
      ...(policy ? withoutCredentials(env, settings.passEnv) : withoutGitLocation(env)),
      ...login,
      ...(policy && absoluteSearchPaths({ ...env, ...login })),
      ...policy?.cacheEnv,
      ...own,
    },
    stdin,
    leftovers: policy && {
      scratch: [policy.scratch],
      placeholders: { worktree, before: dotEntries(worktree) },
    },
  };
}
