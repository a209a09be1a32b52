// GitHub is the only record of what was reviewed and answered. It is kept in the markers of Locus's own posts.
import { markerOf } from '../posts.ts';
import type { Post, PullRequestDetail } from '../pull-request.ts';

export const findingKey = 'finding';

/** `open` says that the review's body holds something to act on. `id` tells two reviews of one commit apart. */
export function reviewKey(commit: string, id: string, open: boolean): string {
  return ['review', commit, id, open ? 'open' : 'clean'].join('~');
}

/** A reply names what it answers, so that a comment which came in meanwhile stays open. */
export function answerKey(ids: string[]): string {
  return ['answer', ...ids].join('~');
}

function fieldsOf(kind: string, posts: Post[]): string[][] {
  return posts.flatMap(({ body }) => {
    const [first, ...fields] = markerOf(body)?.split('~') ?? [];
    return first === kind ? [fields] : [];
  });
}

/** Locus's reviews, oldest first. */
export function reviewsOf({ reviews }: PullRequestDetail): { commit: string; id: string }[] {
  return fieldsOf('review', reviews).map(([commit = '', id = '']) => ({ commit, id }));
}

export function isReviewed(pullRequest: PullRequestDetail): boolean {
  return reviewsOf(pullRequest).some(({ commit }) => commit === pullRequest.headCommit);
}

export function answeredIn(posts: Post[]): Set<string> {
  return new Set(fieldsOf('answer', posts).flat());
}

/** Locus shares the user's login, so only the marker tells its posts from theirs. Of its own, findings count. */
export function isFeedback({ body }: Post): boolean {
  const key = markerOf(body);
  return key === undefined ? body.trim() !== '' : key === findingKey || /^review~.*~open$/.test(key);
}
