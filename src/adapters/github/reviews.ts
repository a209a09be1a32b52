import * as z from 'zod';
import { withMarker } from '../../domain/posts.ts';
import type { Review } from '../../domain/review/compose.ts';
import { findingKey, reviewKey } from '../../domain/review/marks.ts';
import type { GitHub } from './gh.ts';
import { rest } from './request.ts';

/** Always as a comment: GitHub takes no other verdict on one's own pull request, and approving is for people. */
export async function submitReview(
  github: GitHub,
  { number, commit, id }: { number: number; commit: string; id: string },
  review: Review,
): Promise<void> {
  const body = {
    commit_id: commit,
    event: 'COMMENT',
    body: withMarker(review.body, reviewKey(commit, id, review.open)),
    comments: review.comments.map(({ path, line, startLine, body: text }) => ({
      path,
      line,
      side: 'RIGHT',
      ...(startLine && { start_line: startLine, start_side: 'RIGHT' }),
      body: withMarker(text, findingKey),
    })),
  };
  await rest(github, { method: 'POST', path: `pulls/${number}/reviews`, body }, z.unknown());
}

export async function replyInThread(
  github: GitHub,
  { number, replyTo, body, key }: { number: number; replyTo: string; body: string; key: string },
): Promise<void> {
  const path = `pulls/${number}/comments/${replyTo}/replies`;
  await rest(github, { method: 'POST', path, body: { body: withMarker(body, key) } }, z.unknown());
}
