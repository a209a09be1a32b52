import { gatherCommits } from '../adapters/pool/checkpoints.ts';
import type { Project } from '../adapters/project/project.ts';
import { readEnvironment } from '../adapters/run-folder.ts';
import * as feedback from '../adapters/sources/feedback.ts';
import * as reviews from '../adapters/sources/review.ts';
import type { RunContext } from '../domain/run-plan.ts';
import { activity } from './activity.ts';

/** A step that sees the project as the run's snapshot has it. */
function projectActivity<Args extends unknown[], Result>(
  work: (project: Project, ...args: Args) => Promise<Result>,
): (run: RunContext, ...args: Args) => Promise<Result> {
  return activity((_, run: RunContext, ...args: Args) =>
    work({ ...run, env: readEnvironment(run.id) }, ...args),
  );
}

export const planReview = projectActivity(reviews.planReview);
export const deliverReview = activity(async (_, run: RunContext, reviewed: reviews.Reviewed) => {
  const project = { ...run, env: readEnvironment(run.id) };
  if (run.pool) await gatherCommits(project, 'origin', [reviewed.base, reviewed.head]);
  return reviews.deliverReview(project, reviewed);
});
export const planIteration = projectActivity(feedback.planIteration);
export const deliverReplies = projectActivity(feedback.deliverReplies);
