import type { CheckResult, Post, PullRequestDetail, Thread } from '../pull-request.ts';
import { count } from '../text.ts';
import { answeredIn, isFeedback } from './marks.ts';

/** Something that awaits a reply. */
export interface Point {
  /** The id of the latest post that asks for one. */
  id: string;
  posts: Post[];
  /** Missing for a comment or a review's body. */
  thread?: Thread;
}

export interface Feedback {
  points: Point[];
  failing: CheckResult[];
  conflicting: boolean;
}

export function openFeedback({
  threads,
  reviews,
  comments,
  checks,
  conflicting,
}: PullRequestDetail): Feedback {
  const inThreads = threads.flatMap((thread) => {
    const { posts, resolved } = thread;
    const last = posts.findLast(isFeedback);
    return last && !resolved && !answeredIn(posts).has(last.id) ? { id: last.id, posts, thread } : [];
  });
  const answered = answeredIn(comments);
  const general = [...reviews.filter(({ asks }) => asks), ...comments]
    .filter((post) => isFeedback(post) && !answered.has(post.id))
    .map((post) => ({ id: post.id, posts: [post] }));
  const failing = checks.filter(({ state }) => state === 'failed');
  return { points: [...inThreads, ...general], failing, conflicting };
}

/** Empty when there is none. */
export function describeFeedback({ points, failing, conflicting }: Feedback): string {
  const parts = [
    points.length > 0 && count(points.length, 'comment'),
    failing.length > 0 && count(failing.length, 'failing check'),
    conflicting && 'a conflict with the base',
  ];
  return parts.filter(Boolean).join(', ');
}
