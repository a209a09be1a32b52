import type { Client } from '@temporalio/client';
import { withClaims } from '../../activities/run-start.ts';
import { checkRun } from '../../adapters/agents/check.ts';
import { shortHash } from '../../adapters/hash.ts';
import type { Project } from '../../adapters/project/project.ts';
import { whoWrites } from '../../adapters/sources/feedback.ts';
import { sharedSnapshot } from '../../adapters/sources/snapshot.ts';
import { LocusError } from '../../domain/errors.ts';
import type { PullRequestDetail } from '../../domain/pull-request.ts';
import { pullRequestRun, type ReviewRequest } from '../../domain/review/runs.ts';
import type { RunStart } from '../../domain/run-plan.ts';
import { connectFor } from '../../worker/client.ts';
import { flagsOf, type RunOptions } from '../commands/run-options.ts';
import { tell } from '../output.ts';
import { attendAll, catchInterrupt } from '../runs/attend.ts';
import { startRun } from '../runs/start.ts';
import { describeBilling } from '../views/billing.ts';

async function prepare(
  project: Project,
  options: RunOptions,
): Promise<{ client: Client } & Pick<RunStart, 'context' | 'flags'>> {
  const flags = flagsOf(options);
  const context = sharedSnapshot(project, flags);
  const [client, { billing }] = await Promise.all([
    connectFor(context, tell),
    checkRun(context, project.env),
  ]);
  tell(describeBilling(context, billing));
  return { client, context, flags };
}

export async function launchReview(
  project: Project,
  pullRequests: PullRequestDetail[],
  options: RunOptions & ReviewRequest,
): Promise<void> {
  const { client, ...shared } = await prepare(project, options);
  const interrupt = catchInterrupt();
  const input = { ...pullRequestRun('review', pullRequests), focus: options.focus, dryRun: options.dryRun };
  const run = await startRun(client, 'runReviews', `review-${shortHash(input)}`, { ...input, ...shared });
  await attendAll(client, [run], options, interrupt);
}

/** Attaches to the runs that already iterate on some of these, and starts one for those whose branch is free. */
export async function launchIterate(
  project: Project,
  pullRequests: PullRequestDetail[],
  options: RunOptions,
): Promise<void> {
  const { client, ...shared } = await prepare(project, options);
  const interrupt = catchInterrupt();
  const runs = await withClaims(client, shared.context.project, async (open) => {
    const begun = open.filter(
      (run) => run.kind === 'iterate' && pullRequests.some((pullRequest) => whoWrites(pullRequest, [run])),
    );
    const others = open.filter((run) => !begun.includes(run));
    const obstacles = pullRequests.flatMap((pullRequest) => whoWrites(pullRequest, others) ?? []);
    const free = pullRequests.filter((pullRequest) => !whoWrites(pullRequest, open));
    if (free.length + begun.length === 0) throw new LocusError(obstacles.join('\n'));
    for (const obstacle of obstacles) tell(obstacle);
    if (free.length === 0) return begun;
    const input = pullRequestRun('iterate', free);
    return [
      ...begun,
      await startRun(client, 'runIterations', `iterate-${shortHash(input)}`, { ...input, ...shared }),
    ];
  });
  await attendAll(client, runs, options, interrupt);
}
