import { providers } from '../../adapters/agents/providers.ts';
import { resolveRoute } from '../../adapters/agents/route.ts';
import type { Project } from '../../adapters/project/project.ts';
import type { Route } from '../../domain/agent.ts';

/** Who a name means: a provider, a model, or both as in `codex/gpt-5`. */
export function resolveAssignee(
  { settings, env }: Project,
  name: string,
  pool?: boolean,
): { route: Route; member?: string } {
  const [provider, ...model] = name.split('/');
  const named = providers.some((known) => known.name === provider);
  const wanted = named ? { provider, model: model.join('/') || undefined } : { model: name };
  return { route: resolveRoute(settings, { ...wanted, pool }, env) };
}
