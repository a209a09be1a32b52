import { strictJsonSchema } from '../../domain/answer-schema.ts';
import { describeChecks, type PullRequestDetail } from '../../domain/pull-request.ts';
import { describeFeedback, type Feedback, openFeedback } from '../../domain/review/feedback.ts';
import { iterateTask } from '../../domain/review/iterate-task.ts';
import {
  type Addressee,
  addresseeOf,
  iterateAnswerSchema,
  type Replies,
} from '../../domain/review/replies.ts';
import { answeredIn, answerKey } from '../../domain/review/marks.ts';
import { type Round, roundId } from '../../domain/review/runs.ts';
import type { JobSpec, Lane } from '../../domain/run-plan.ts';
import type { RunRow } from '../../domain/run-row.ts';
import { fetchRefs } from '../git/remote.ts';
import { readCheckLog } from '../github/checks.ts';
import { postComment } from '../github/comments.ts';
import type { RepositoryFacts } from '../github/facts.ts';
import { isRefusal } from '../github/request.ts';
import { replyInThread } from '../github/reviews.ts';
import { lessonsFor } from '../project/lessons.ts';
import type { Project } from '../project/project.ts';
import { fetchPullRequest, notCaughtUp, readRound } from './pull-requests.ts';
import { githubFor } from './repository.ts';

export function whyNotIterate(pullRequest: PullRequestDetail): string | undefined {
  const { number, state } = pullRequest;
  if (state !== 'open') return `#${number} is ${state}.`;
  if (describeFeedback(openFeedback(pullRequest))) return undefined;
  return `#${number} has no open feedback. ${describeChecks(pullRequest)}`;
}

/** A branch has one writer. */
export function whoWrites({ number, head }: PullRequestDetail, open: readonly RunRow[]): string | undefined {
  const run = open.find(({ branches }) => branches?.includes(head));
  return (
    run &&
    `Run ${run.id} has the branch of #${number}. Let it finish, or end it with \`locus runs stop ${run.id}\`.`
  );
}

/** Asked before any call is bought. */
export async function whyNotPush(
  project: Project,
  { viewer, canWrite, defaultBranch }: RepositoryFacts,
  { number, fork, head, headCommit }: PullRequestDetail,
): Promise<string | undefined> {
  const cannot = `Locus cannot push to #${number}`;
  if (fork?.toLowerCase() !== project.fork?.repository.owner.toLowerCase())
    return `${cannot}: its branch is ${fork ? `in the fork of ${fork}` : 'not in your fork'}. Run this in a checkout of that repository.`;
  if (!fork && canWrite === false) return `${cannot}: ${viewer} has no write access. Ask for it.`;
  if (!fork && head === defaultBranch)
    return `${cannot}: it comes from the default branch. Change that by hand.`;
  const ref = `refs/heads/${head}`;
  const tip = (await fetchRefs(project, project.remote ?? 'origin', [ref])).get(ref);
  if (!tip) return `${cannot}: its branch ${head} is gone. Restore it on GitHub.`;
  if (tip !== headCommit) throw notCaughtUp(number);
  return undefined;
}

export interface Iteration {
  lane: Lane;
  jobs: JobSpec[];
  points: Addressee[];
  /** The checks and the conflict that are worked on, in words. */
  repairs: string;
}

async function feedbackJob(
  project: Project,
  number: number,
  feedback: Feedback,
): Promise<Pick<JobSpec, 'title' | 'task' | 'memory' | 'schema' | 'mustPass' | 'tolerates'>> {
  const logs = await Promise.all(feedback.failing.map((check) => readCheckLog(githubFor(project), check)));
  const task = iterateTask(number, feedback, logs);
  return {
    task,
    title: `Address the feedback on #${number}`,
    memory: lessonsFor(project.root, task),
    schema: strictJsonSchema(iterateAnswerSchema),
    mustPass: true,
    tolerates: ['no-changes'],
  };
}

/** The jobs that answer a pull request's open feedback on its own branch, or why there are none. */
export async function planIteration(
  project: Project,
  round: Round,
): Promise<Iteration | { skipped: string }> {
  const { facts, pullRequest } = await readRound(project, round);
  const skipped = whyNotIterate(pullRequest) ?? (await whyNotPush(project, facts, pullRequest));
  if (skipped) return { skipped };
  const { number, base, head, headCommit } = pullRequest;
  const { baseTip, forkPoint } = await fetchPullRequest(project, pullRequest);
  const feedback = openFeedback(pullRequest);
  const id = roundId('pr', round);
  const shared = { lane: id, lock: `pr-${number}`, access: 'write' } as const;

  const jobs: JobSpec[] = [];
  // GitHub's word on a conflict can be older than the merge that ended it.
  const conflicting = feedback.conflicting && forkPoint !== baseTip;
  if (conflicting) {
    const title = `Merge ${base} into ${head}`;
    const task = `${title}. Keep the purpose of both.`;
    jobs.push({
      ...shared,
      id: roundId('merge', round),
      title,
      task,
      memory: '',
      dependsOn: [],
      merge: baseTip,
    });
  }
  if (feedback.points.length + feedback.failing.length > 0) {
    const dependsOn = jobs.map((job) => job.id);
    jobs.push({ ...shared, id, dependsOn, ...(await feedbackJob(project, number, feedback)) });
  }
  const delivery = { branch: head, earlier: [] };
  return {
    lane: { id, base: forkPoint, head: headCommit, origin: 'user', ordered: false, delivery },
    jobs,
    points: feedback.points.map(addresseeOf),
    repairs: describeFeedback({ ...feedback, conflicting, points: [] }),
  };
}

/** Posts the replies that are not there yet, so it is safe to repeat. `id` names the round. */
export async function deliverReplies(
  project: Project,
  number: number,
  id: string,
  replies: Replies,
): Promise<void> {
  const github = githubFor(project);
  const { pullRequest } = await readRound(project, { number });
  const answered = answeredIn([
    ...pullRequest.comments,
    ...pullRequest.threads.flatMap(({ posts }) => posts),
  ]);
  for (const reply of replies.threads.filter((one) => !answered.has(one.id))) {
    await replyInThread(github, { ...reply, number, key: answerKey([reply.id]) }).catch((error: unknown) => {
      // The thread was deleted meanwhile.
      if (!isRefusal(error, 404)) throw error;
    });
  }
  const { comment } = replies;
  if (!comment || answered.has(id)) return;
  await postComment(github, {
    number,
    body: comment.body,
    key: answerKey([id, ...comment.ids]),
    retried: false,
  });
}
