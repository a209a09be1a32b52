import { condition } from '@temporalio/workflow';
import { composeReplies } from '../../domain/review/replies.ts';
import { iterateRunSchema, type Round } from '../../domain/review/runs.ts';
import type { Lane } from '../../domain/run-plan.ts';
import type { RunView } from '../../domain/run-view.ts';
import { count } from '../../domain/text.ts';
import { act } from '../activities.ts';
import { conduct } from '../run/conduct.ts';
import { addGraph } from '../run/delivery.ts';
import { freeWorktree } from '../run/jobs.ts';
import { jobsOf, type Run } from '../run/state.ts';
import { step } from '../run/steps.ts';
import { forEach } from './for-each.ts';

/** Waits until a lane's jobs have finished and their work is on the branch. Returns what was pushed, if anything. */
async function delivered(run: Run, { id }: Lane): Promise<string | undefined> {
  const lane = (): RunView['lanes'][number] | undefined => run.view.lanes.find((one) => one.id === id);
  await condition(
    () => jobsOf(run, id).every(({ standing }) => standing === 'finished') && lane()?.head === lane()?.pushed,
  );
  return lane()?.pushed;
}

/** Answers a pull request's open feedback. `replaced` is its old head, when something was pushed. */
export async function iterate(run: Run, round: Round): Promise<{ report: string; replaced?: string }> {
  const { number } = round;
  const plan = await step(run, () =>
    act(`Read the feedback on #${number}`).planIteration(run.start.context, round),
  );
  if ('skipped' in plan) return { report: plan.skipped };

  const { lane, jobs, points, repairs } = plan;
  addGraph(run, { jobs, lanes: [lane] });
  const commit = await delivered(run, lane);
  const job = run.jobs.get(lane.id);
  const structured = job?.outcome?.progress.structured;
  if (job) freeWorktree(run, job);

  const replies = composeReplies(points, { structured, commit, repairs });
  const id = `${run.view.id}-${round.round}`;
  await step(run, () => act(`Reply on #${number}`).deliverReplies(run.start.context, number, id, replies));
  const change = commit ? `pushed ${commit.slice(0, 10)}` : 'changed nothing';
  return {
    report: `#${number}: ${change}, and answered ${count(points.length, 'comment')}.`,
    replaced: commit && lane.head,
  };
}

export function runIterations(input: unknown): Promise<RunView> {
  return conduct(iterateRunSchema, input, (run, { pullRequests }) =>
    forEach(run, pullRequests, async (number) => (await iterate(run, { number, round: 1 })).report),
  );
}
