import { parseProposal } from '../../domain/proposal.ts';
import { reviewAnswerSchema } from '../../domain/review/findings.ts';
import { type ReviewRequest, reviewRunSchema, type Round } from '../../domain/review/runs.ts';
import type { RunView } from '../../domain/run-view.ts';
import { act } from '../activities.ts';
import { conduct } from '../run/conduct.ts';
import { consult } from '../run/consult.ts';
import { addGraph } from '../run/delivery.ts';
import type { Run } from '../run/state.ts';
import { step } from '../run/steps.ts';
import { forEach } from './for-each.ts';

/** Reviews a pull request's head, and says what came of it. */
export async function review(run: Run, round: Round, request: ReviewRequest = {}): Promise<string> {
  const { number } = round;
  const plan = await step(run, () => act(`Read #${number}`).planReview(run.start.context, round, request));
  if ('skipped' in plan) return plan.skipped;

  addGraph(run, { jobs: [], lanes: [plan.lane] });
  const result = await consult(run, plan.job, (answer) => parseProposal(reviewAnswerSchema, answer));
  if ('problem' in result) throw new Error(`#${number}: the agent gave no valid review. ${result.problem}`);
  const { base, head } = plan.lane;
  const reviewed = {
    ...result,
    number,
    base,
    head,
    id: `${run.view.id}-${round.round}`,
    dryRun: request.dryRun,
  };
  return step(run, () => act(`Post the review of #${number}`).deliverReview(run.start.context, reviewed));
}

export function runReviews(input: unknown): Promise<RunView> {
  return conduct(reviewRunSchema, input, (run, { pullRequests, focus, dryRun }) =>
    forEach(run, pullRequests, (number) => review(run, { number, round: 1 }, { focus, dryRun })),
  );
}
