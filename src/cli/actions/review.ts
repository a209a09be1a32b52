import { checkIdentity } from '../../adapters/git/commit.ts';
import { readSprints } from '../../adapters/github/read-sprints.ts';
import { openProject, type Project, requireRepository } from '../../adapters/project/project.ts';
import { whyNotIterate, whyNotPush } from '../../adapters/sources/feedback.ts';
import { choosePullRequests } from '../../adapters/sources/pull-requests.ts';
import { githubFor } from '../../adapters/sources/repository.ts';
import { whyNotReview } from '../../adapters/sources/review.ts';
import { LocusError, UsageError } from '../../domain/errors.ts';
import { parseIssueReference } from '../../domain/issue.ts';
import type { PullRequestDetail } from '../../domain/pull-request.ts';
import { maxPullRequests, type ReviewRequest } from '../../domain/review/runs.ts';
import type { RunOptions } from '../commands/run-options.ts';
import { show, tell } from '../output.ts';

function numbersOf(project: Project, references: string[]): number[] {
  if (references.length > maxPullRequests)
    throw new UsageError(`Name at most ${maxPullRequests} pull requests.`);
  return references.map((text) => parseIssueReference(text, requireRepository(project)));
}

/** Those that there is work for, as many as a run takes. Says why the others are left. */
function sift(
  pullRequests: PullRequestDetail[],
  whyNot: (pullRequest: PullRequestDetail) => string | undefined,
): PullRequestDetail[] {
  const wanted = pullRequests.filter((pullRequest) => {
    const reason = whyNot(pullRequest);
    if (reason) tell(reason);
    return !reason;
  });
  if (wanted.length > maxPullRequests)
    tell(`Taking the first ${maxPullRequests}. Run this again for the rest.`);
  return wanted.toSorted((a, b) => a.number - b.number).slice(0, maxPullRequests);
}

export async function review(references: string[], options: RunOptions & ReviewRequest): Promise<void> {
  const project = await openProject(process.cwd(), process.env);
  const { pullRequests } = await choosePullRequests(project, numbersOf(project, references));
  const wanted = sift(pullRequests, (pullRequest) => whyNotReview(pullRequest, options));
  if (wanted.length === 0) return show(options, { runs: [] }, () => 'There is nothing to review.');
  await (await import('./review-launch.ts')).launchReview(project, wanted, options);
}

async function pullRequestsOfSprint(project: Project, name: string): Promise<number[]> {
  const { sprints } = await readSprints(githubFor(project), { name });
  const numbers = sprints
    .flatMap(({ pullRequest, issues }) => [pullRequest, ...issues.flatMap((issue) => issue.openPullRequests)])
    .flatMap((pullRequest) => pullRequest?.number ?? []);
  if (numbers.length > 0) return numbers;
  throw new LocusError(`"${name}" has no open pull request. Make one with \`locus run --sprint\`.`);
}

export async function iterate(
  reference: string | undefined,
  options: RunOptions & { pr?: string; sprint?: string },
): Promise<void> {
  const { pr, sprint } = options;
  if (reference !== undefined && (pr ?? sprint) !== undefined)
    throw new UsageError('Give a number, --pr or --sprint, not several.');
  const project = await openProject(process.cwd(), process.env);
  const named = reference ?? pr;
  const numbers =
    sprint === undefined
      ? numbersOf(project, named === undefined ? [] : [named])
      : await pullRequestsOfSprint(project, sprint);
  const { facts, pullRequests } = await choosePullRequests(project, numbers);

  const wanted: PullRequestDetail[] = [];
  for (const pullRequest of sift(pullRequests, whyNotIterate)) {
    const obstacle = await whyNotPush(project, facts, pullRequest);
    if (obstacle && named) throw new LocusError(obstacle);
    if (obstacle) tell(obstacle);
    else wanted.push(pullRequest);
  }
  if (wanted.length === 0) return show(options, { runs: [] }, () => 'There is no feedback to work on.');
  const [{ launchIterate }] = await Promise.all([import('./review-launch.ts'), checkIdentity(project)]);
  await launchIterate(project, wanted, options);
}
