import * as z from 'zod';
import type { CallResult } from './agent.ts';

/** Limits for one run. One that is not set does not apply; every loop has its own bound besides. */
export const budgetSchema = z.looseObject({
  jobs: z.int().min(1).optional().describe('Jobs that one run may start.'),
  rounds: z.int().min(1).optional().describe('Rounds of review in one run.'),
  calls: z.int().min(1).optional().describe('Agent calls in one run.'),
  tokens: z.int().min(1).optional().describe('Input and output tokens in one run.'),
  costUsd: z.number().positive().optional().describe('Reported cost of one run, in dollars.'),
  minutes: z.number().positive().optional().describe('Time in agent calls in one run, added up.'),
});

/** `unpriced` counts the calls whose cost the provider did not report. */
export const spendSchema = z.object({
  calls: z.number(),
  tokens: z.number(),
  costUsd: z.number(),
  unpriced: z.number(),
  agentMs: z.number(),
});

export type Budget = z.infer<typeof budgetSchema>;
export type Spend = z.infer<typeof spendSchema>;

export const noSpend: Spend = { calls: 0, tokens: 0, costUsd: 0, unpriced: 0, agentMs: 0 };

export function sumSpend(spends: Spend[]): Spend {
  const sum = (key: keyof Spend): number => spends.reduce((total, spend) => total + spend[key], 0);
  return {
    calls: sum('calls'),
    tokens: sum('tokens'),
    costUsd: sum('costUsd'),
    unpriced: sum('unpriced'),
    agentMs: sum('agentMs'),
  };
}

/** A call that the provider turned away before any work spends nothing. */
export function spendOfCall({ end, usage }: Pick<CallResult, 'end' | 'usage'>, agentMs: number): Spend {
  const refused = ['limited', 'unreachable', 'blocked', 'session-lost'].includes(end.kind);
  if (refused && usage.outputTokens === 0) return noSpend;
  return {
    calls: 1,
    tokens: usage.inputTokens + usage.outputTokens,
    costUsd: usage.costUsd ?? 0,
    unpriced: usage.costUsd === null ? 1 : 0,
    agentMs,
  };
}

export function describeCost({ calls, costUsd, unpriced }: Spend): string {
  const dollars = `$${costUsd.toFixed(2)}`;
  if (unpriced === 0) return dollars;
  return unpriced === calls ? 'unknown' : `${dollars} + unknown`;
}

const limitNames = ['jobs', 'rounds', 'calls', 'tokens', 'costUsd', 'minutes'] as const;
export type BudgetUse = Partial<Record<(typeof limitNames)[number], number>>;

export function budgetUse({ calls, tokens, costUsd, agentMs }: Spend): BudgetUse {
  return { calls, tokens, costUsd, minutes: agentMs / 60_000 };
}

/** Says which limit leaves no room for more work, and how to raise it. */
export function budgetReached(budget: Budget, used: BudgetUse): string | undefined {
  const name = limitNames.find((limit) => (used[limit] ?? 0) >= (budget[limit] ?? Infinity));
  if (!name) return undefined;
  const raised = Math.ceil((used[name] ?? 0) * 2);
  return `The budget ${name}=${budget[name]} is used up. Raise it as you resume, with --budget ${name}=${raised}.`;
}
