import { LocusError, TransientError } from '../../domain/errors.ts';
import { requireIssue } from '../../domain/issue.ts';
import type { PullRequestDetail } from '../../domain/pull-request.ts';
import type { Round } from '../../domain/review/runs.ts';
import { forkPointOf } from '../git/history.ts';
import { fetchRefs } from '../git/remote.ts';
import type { RepositoryFacts } from '../github/facts.ts';
import type { GitHub } from '../github/gh.ts';
import { readIssues } from '../github/read-issues.ts';
import { listLocusPullRequests, readPullRequests } from '../github/read-pull-requests.ts';
import type { Project } from '../project/project.ts';
import { githubFor } from './repository.ts';

export function readDetails(project: Project, numbers: number[]): ReturnType<typeof readPullRequests> {
  return readPullRequests(githubFor(project), numbers, project.settings.github.trustedBots);
}

async function pullRequestsOfIssues(github: GitHub, numbers: number[]): Promise<number[]> {
  const { lookups } = await readIssues(github, numbers);
  return lookups.flatMap((lookup) => {
    const { number, openPullRequests } = requireIssue(lookup, github.repository);
    if (openPullRequests.length > 0) return openPullRequests.map((pullRequest) => pullRequest.number);
    throw new LocusError(`#${number} has no open pull request. Make one with \`locus run ${number}\`.`);
  });
}

/** The open pull requests that numbers mean, where an issue means its own. No number means all of Locus's. */
export async function choosePullRequests(
  project: Project,
  numbers: number[],
): ReturnType<typeof readDetails> {
  const github = githubFor(project);
  const named = await readDetails(
    project,
    numbers.length > 0 ? numbers : await listLocusPullRequests(github),
  );
  const found = new Set(named.pullRequests.map(({ number }) => number));
  const closed = named.pullRequests.find(({ state }) => state !== 'open');
  if (closed) throw new LocusError(`#${closed.number} is ${closed.state}. Name a pull request that is open.`);
  const issues = numbers.filter((number) => !found.has(number));
  if (issues.length === 0) return named;
  const more = (await pullRequestsOfIssues(github, issues)).filter((number) => !found.has(number));
  return {
    ...named,
    pullRequests: [...named.pullRequests, ...(await readDetails(project, more)).pullRequests],
  };
}

export function notCaughtUp(number: number): TransientError {
  return new TransientError(`GitHub has not caught up with the last push to #${number}.`);
}

export async function readRound(
  project: Project,
  { number, replaced }: Pick<Round, 'number' | 'replaced'>,
): Promise<{ facts: RepositoryFacts; pullRequest: PullRequestDetail }> {
  const { facts, pullRequests } = await readDetails(project, [number]);
  const [pullRequest] = pullRequests;
  if (!pullRequest) throw new LocusError(`The pull request #${number} no longer exists.`);
  if (pullRequest.state === 'open' && pullRequest.headCommit === replaced) throw notCaughtUp(number);
  return { facts, pullRequest };
}

/** Whether it comes from where the user pushes, or from the repository itself. */
export function isOwnCode({ fork }: Project, pullRequest: PullRequestDetail): boolean {
  return [undefined, fork?.repository.owner.toLowerCase()].includes(pullRequest.fork?.toLowerCase());
}

/** Fetches a pull request by GitHub's own ref, which also exists for a fork and for a deleted branch. */
export async function fetchPullRequest(
  project: Project,
  { number, base, headCommit }: PullRequestDetail,
): Promise<{ baseTip: string; forkPoint: string }> {
  const refs = [`refs/pull/${number}/head`, `refs/heads/${base}`];
  const tips = await fetchRefs(project, project.fork?.upstream ?? project.remote ?? 'origin', refs);
  const [head, baseTip] = refs.map((ref) => tips.get(ref));
  if (!baseTip) throw new LocusError(`The remote lacks ${refs.join(' or ')}. Check \`git remote -v\`.`);
  if (head !== headCommit) throw notCaughtUp(number);
  return { baseTip, forkPoint: await forkPointOf(project, baseTip, headCommit) };
}
