import * as z from 'zod';
import type { PullRequestDetail } from '../pull-request.ts';
import { runStartSchema } from '../run-plan.ts';

/** Pull requests in one run. Its history has room for these. */
export const maxPullRequests = 200;

const reviewRequestSchema = z.object({ focus: z.string().optional(), dryRun: z.boolean().optional() });

/** A run reads each pull request when it comes to it, so its input stays small and what it reads is fresh. */
export const iterateRunSchema = runStartSchema.extend({ pullRequests: z.array(z.int()) });
export const reviewRunSchema = iterateRunSchema.extend(reviewRequestSchema.shape);

export type ReviewRequest = z.infer<typeof reviewRequestSchema>;

/** One pass over a pull request. */
export interface Round {
  number: number;
  /** Counts from 1 within a run. */
  round: number;
  /** The head before the run's last push. GitHub goes on naming it for a moment. */
  replaced?: string;
}

/** Names a round's lane and job. */
export function roundId(what: string, { number, round }: Round): string {
  return round === 1 ? `${what}-${number}` : `${what}-${number}-${round}`;
}

/** The part of a run's input that says which pull requests it is for. Only an iteration claims their branches. */
export function pullRequestRun(
  kind: 'review' | 'iterate',
  pullRequests: PullRequestDetail[],
): Pick<z.infer<typeof iterateRunSchema>, 'kind' | 'title' | 'pullRequests' | 'branches'> {
  const numbers = pullRequests.map(({ number }) => number);
  return {
    kind,
    title: `${kind === 'review' ? 'Review' : 'Iterate on'} ${numbers.map((number) => `#${number}`).join(' ')}`,
    pullRequests: numbers,
    branches: kind === 'iterate' ? pullRequests.map(({ head }) => head) : [],
  };
}
