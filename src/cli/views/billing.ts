import { describeRoute } from '../../domain/agent.ts';
import type { RunContext } from '../../domain/run-plan.ts';

/** What a person is told before any paid call. */
export function describeBilling({ route, settings, pool }: RunContext, billing: string): string {
  // In a pool, each worker chooses its own sandbox.
  const confinement = settings.sandbox.enabled || pool ? '' : ', with no sandbox';
  return `Using ${describeRoute(route)}${confinement}, billed to ${billing}.`;
}
