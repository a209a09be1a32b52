import { statSync } from 'node:fs';
import type { Route } from '../../domain/agent.ts';
import type { Environment } from '../../domain/repository.ts';
import type { RunContext } from '../../domain/run-plan.ts';
import type { SandboxSettings } from '../../domain/settings.ts';
import { probeDocker } from '../sandbox/docker.ts';
import { checkHosts } from '../sandbox/policy.ts';
import { remember } from '../sandbox/remember.ts';
import { probeRuntime } from '../sandbox/runtime.ts';
import { locateProvider, providerNamed } from './route.ts';

/** What must hold before any paid call. A `LocusError` names the fix. */
export async function checkProvider(
  route: Route,
  sandbox: SandboxSettings,
  env: Environment,
): Promise<{ billing: string }> {
  const [billing] = await Promise.all([checkLogin(route, env), checkSandbox(route, sandbox, env)]);
  return { billing };
}

/** Likewise for a run. In a pool, each worker has checked its own. */
export async function checkRun(
  { route, settings, pool }: Pick<RunContext, 'route' | 'settings' | 'pool'>,
  env: Environment,
): Promise<{ billing: string }> {
  return pool ? { billing: "the logins of the pool's workers" } : checkProvider(route, settings.sandbox, env);
}

/** Says what calls are billed to, in words that follow "billed to". It does not test a key. */
export async function checkLogin(route: Route, env: Environment): Promise<string> {
  const provider = providerNamed(route.provider);
  locateProvider(provider, env);
  return provider.checkLogin(env);
}

export async function checkSandbox(route: Route, sandbox: SandboxSettings, env: Environment): Promise<void> {
  if (!sandbox.enabled) return;
  checkHosts(sandbox);
  if (sandbox.kind === 'docker') return probeDocker(sandbox, env);

  const provider = providerNamed(route.provider);
  const program = locateProvider(provider, env);
  const probeProvider = async (): Promise<string[]> => {
    await provider.probeSandbox?.(env);
    return [];
  };
  await Promise.all([
    probeRuntime(env),
    remember(['sandbox', program], statSync(program).ctimeMs, probeProvider),
  ]);
}
