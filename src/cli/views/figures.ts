import { type Budget, describeCost, type Spend } from '../../domain/budget.ts';
import { describeDuration } from '../../domain/text.ts';

export function clockTime(at: number): string {
  return new Date(at).toTimeString().slice(0, 8);
}

export function describeAge(at: number, now = Date.now()): string {
  const days = Math.floor((now - at) / 86_400_000);
  return `${days > 0 ? `${days}d` : describeDuration(now - at).split(' ')[0]} ago`;
}

export function describeTokens(tokens: number): string {
  if (tokens < 1000) return String(tokens);
  return tokens < 1e6 ? `${(tokens / 1e3).toFixed(1)}k` : `${(tokens / 1e6).toFixed(1)}M`;
}

export function describeBudget(budget: Budget): string {
  const limits = Object.entries(budget).map(([name, amount]) => `${name}=${JSON.stringify(amount)}`);
  return `Budget: ${limits.join(' ')}`;
}

/** What has been spent, each amount beside its limit where there is one. */
export function describeSpend(spend: Spend, { calls, tokens, costUsd, minutes }: Budget = {}): string {
  const of = (limit: number | undefined, text: (limit: number) => string): string =>
    limit === undefined ? '' : ` of ${text(limit)}`;
  return [
    `cost ${describeCost(spend)}${of(costUsd, (limit) => `$${limit.toFixed(2)}`)}`,
    `${spend.calls}${of(calls, String)} ${(calls ?? spend.calls) === 1 ? 'call' : 'calls'}`,
    `${describeTokens(spend.tokens)}${of(tokens, describeTokens)} tokens`,
    minutes && `${describeDuration(spend.agentMs)} of ${minutes}m in calls`,
  ]
    .filter(Boolean)
    .join(' · ');
}
