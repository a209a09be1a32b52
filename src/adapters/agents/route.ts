import type { Route } from '../../domain/agent.ts';
import { LocusError } from '../../domain/errors.ts';
import type { Environment } from '../../domain/repository.ts';
import type { Settings } from '../../domain/settings.ts';
import { findProgram } from '../process/program.ts';
import type { Provider } from './provider.ts';
import { providers } from './providers.ts';

export function providerNamed(name: string): Provider {
  const provider = providers.find((candidate) => candidate.name === name);
  if (provider) return provider;
  const known = providers.map((candidate) => candidate.name).join(' or ');
  throw new LocusError(
    `There is no provider ${JSON.stringify(name)}. Use ${known}, with --provider or ai.provider.`,
  );
}

export function installedProviders(env: Environment): string[] {
  return providers.map(({ name }) => name).filter((name) => findProgram(name, env));
}

/** The path of a provider's program. */
export function locateProvider({ name, install }: Provider, env: Environment): string {
  const path = findProgram(name, env);
  if (path) return path;
  throw new LocusError(
    `${name} is not installed. Run \`${install}\`, or choose another provider with --provider.`,
  );
}

export function smallModel(provider: string): string {
  return providerNamed(provider).smallModel;
}

/** Who answers a run's calls. Flags win over settings, and a model's name may imply its provider. A `pool` brings its own. */
export function resolveRoute(
  { ai }: Settings,
  { pool, ...overrides }: Partial<Route> & { pool?: boolean },
  env: Environment,
): Route {
  const ownerOf = (model = ''): string | undefined =>
    providers.find(({ models }) => models.test(model))?.name;
  const configured = ai.provider ?? ownerOf(ai.model);
  const provider =
    overrides.provider ??
    ownerOf(overrides.model) ??
    configured ??
    installedProviders(env)[0] ??
    (pool && providers[0]?.name);
  if (!provider) {
    const choices = providers.map(({ install }) => `\`${install}\``).join(' or ');
    throw new LocusError(`No agent CLI is installed. Run ${choices}, and log in to it.`);
  }
  const known = providerNamed(provider);
  if (!pool) locateProvider(known, env);

  // The model in the settings was chosen for the provider in the settings.
  const model = overrides.model ?? (provider === (configured ?? provider) ? ai.model : undefined);
  return model ? { provider, model } : { provider };
}
