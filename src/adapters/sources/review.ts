import { strictJsonSchema } from '../../domain/answer-schema.ts';
import { describeIssue } from '../../domain/issue-jobs.ts';
import type { PullRequestDetail } from '../../domain/pull-request.ts';
import { composeReview, renderReview } from '../../domain/review/compose.ts';
import { earlierFindings, type ReviewAnswer, reviewAnswerSchema } from '../../domain/review/findings.ts';
import { isReviewed, reviewsOf } from '../../domain/review/marks.ts';
import type { FilePatch } from '../../domain/review/patch.ts';
import { reviewTask } from '../../domain/review/prompt.ts';
import { type ReviewRequest, type Round, roundId } from '../../domain/review/runs.ts';
import type { JobSpec, Lane } from '../../domain/run-plan.ts';
import { count } from '../../domain/text.ts';
import { tryGit } from '../git/git.ts';
import { generatedAmong, readPatches } from '../git/patches.ts';
import { readIssues } from '../github/read-issues.ts';
import { isRefusal } from '../github/request.ts';
import { submitReview } from '../github/reviews.ts';
import { trustedAmong } from '../github/trust.ts';
import { lessonsFor } from '../project/lessons.ts';
import type { Project } from '../project/project.ts';
import { fetchPullRequest, isOwnCode, readRound } from './pull-requests.ts';
import { githubFor } from './repository.ts';

export function whyNotReview(pullRequest: PullRequestDetail, { focus }: ReviewRequest): string | undefined {
  const { number, state, headCommit } = pullRequest;
  if (state !== 'open') return `#${number} is ${state}.`;
  if (focus || !isReviewed(pullRequest)) return undefined;
  return `#${number} is already reviewed at ${headCommit.slice(0, 10)}. Use --focus to look again.`;
}

/** A stranger could link an issue of their own, to put words into the prompt. */
async function describeIssues(project: Project, { issues, trusted }: PullRequestDetail): Promise<string[]> {
  if (issues.length === 0) return [];
  const github = githubFor(project);
  const { facts, issues: linked } = await readIssues(github, issues, project.settings.github);
  if (trusted) return linked.map(describeIssue);
  const authors = linked.map(({ author }) => author);
  const writers = await trustedAmong(github, facts, authors, []);
  return linked.filter(({ author }) => writers.has(author)).map(describeIssue);
}

/** What changed since the last review. After a force-push, or with a focus, the whole change is read again. */
async function patchesToRead(
  project: Project,
  pullRequest: PullRequestDetail,
  whole: FilePatch[],
  { focus }: ReviewRequest,
): Promise<{ patches: FilePatch[]; since?: string }> {
  const { headCommit } = pullRequest;
  const since = focus ? undefined : /^[\da-f]+$/.exec(reviewsOf(pullRequest).at(-1)?.commit ?? '')?.[0];
  if (!since || !(await tryGit(project, ['merge-base', '--is-ancestor', since, headCommit])).ok)
    return { patches: whole };
  // A merge of the base brings files that are not this pull request's.
  const own = new Set(whole.map(({ path }) => path));
  return {
    since,
    patches: (await readPatches(project, since, headCommit)).filter(({ path }) => own.has(path)),
  };
}

async function readChange(
  project: Project,
  { base, head }: Pick<Lane, 'base' | 'head'>,
): Promise<{ patches: FilePatch[]; generated: Set<string> }> {
  const patches = await readPatches(project, base, head);
  const paths = patches.map(({ path }) => path);
  return { patches, generated: await generatedAmong(project, paths) };
}

/** The read-only job that reviews a pull request's head, or why there is none. */
export async function planReview(
  project: Project,
  round: Round,
  request: ReviewRequest,
): Promise<{ lane: Lane; job: JobSpec } | { skipped: string }> {
  const { pullRequest } = await readRound(project, round);
  const skipped = whyNotReview(pullRequest, request);
  if (skipped) return { skipped };
  const [{ forkPoint }, issues] = await Promise.all([
    fetchPullRequest(project, pullRequest),
    describeIssues(project, pullRequest),
  ]);
  const id = roundId('review', round);
  const origin = isOwnCode(project, pullRequest) ? 'user' : 'stranger';
  const lane: Lane = { id, base: forkPoint, head: pullRequest.headCommit, origin, ordered: false };
  const { patches: whole, generated } = await readChange(project, lane);
  const { patches, since } = await patchesToRead(project, pullRequest, whole, request);
  const task = reviewTask({
    pullRequest,
    issues,
    since,
    focus: request.focus,
    patches: patches.filter(({ path }) => !generated.has(path)),
    skipped: [...generated],
  });
  const job: JobSpec = {
    id,
    task,
    title: `Review #${round.number}`,
    lane: id,
    lock: request.dryRun ? undefined : `review-${round.number}`,
    access: 'read',
    dependsOn: [],
    memory: lessonsFor(project.root, task),
    schema: strictJsonSchema(reviewAnswerSchema),
  };
  return { lane, job };
}

export interface Reviewed extends Pick<Lane, 'base' | 'head'> {
  number: number;
  /** Makes the post safe to repeat. */
  id: string;
  answer: ReviewAnswer;
  dryRun?: boolean;
}

/** Posts a review once, and says what it did. What has been raised is read again, since a review takes minutes. */
export async function deliverReview(project: Project, reviewed: Reviewed): Promise<string> {
  const { number, id, head, answer, dryRun } = reviewed;
  const [{ pullRequest }, { patches, generated }] = await Promise.all([
    readRound(project, { number }),
    readChange(project, reviewed),
  ]);
  if (reviewsOf(pullRequest).some((review) => review.id === id))
    return `#${number}: reviewed. ${pullRequest.url}`;
  const setting = { patches, earlier: earlierFindings(pullRequest), skipped: [...generated] };
  const review = composeReview(answer, setting);
  if (dryRun) return `The review of #${number}, which was not posted:\n\n${renderReview(review)}`;

  const target = { number, id, commit: head };
  try {
    await submitReview(githubFor(project), target, review);
  } catch (error) {
    // GitHub anchors nothing in a file whose diff it finds too large, and one such comment fails the whole review.
    if (!isRefusal(error, 422) || review.comments.length === 0) throw error;
    await submitReview(githubFor(project), target, composeReview(answer, { ...setting, patches: [] }));
  }
  return `#${number}: reviewed, with ${count(review.points, 'point')} to address. ${pullRequest.url}`;
}
