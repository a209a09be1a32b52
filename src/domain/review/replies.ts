import * as z from 'zod';
import { quoteModelText, withoutMarker } from '../posts.ts';
import { keepStart, oneLine, paragraphs } from '../text.ts';
import type { Point } from './feedback.ts';

export const iterateAnswerSchema = z.object({
  summary: z.string().describe('What you changed, in a few sentences.'),
  replies: z.array(
    z.object({
      point: z.int().describe('The number of the point.'),
      reply: z.string().describe('What you did about it, or why you did not.'),
    }),
  ),
});

/** A point, with no more than its reply needs. */
export interface Addressee {
  id: string;
  replyTo?: string;
  quote: string;
}

export function addresseeOf({ id, posts, thread }: Point): Addressee {
  return { id, replyTo: thread?.replyTo, quote: oneLine(withoutMarker(posts[0]?.body ?? ''), 120) };
}

export interface Replies {
  threads: { id: string; replyTo: string; body: string }[];
  /** One comment for all that has no thread. */
  comment?: { ids: string[]; body: string };
}

interface Outcome {
  structured: unknown;
  /** What was pushed, if anything. */
  commit?: string;
  /** The checks and the conflict that were worked on, in words. */
  repairs: string;
}

export function composeReplies(points: Addressee[], { structured, commit, repairs }: Outcome): Replies {
  const { summary = '', replies = [] } = iterateAnswerSchema.safeParse(structured).data ?? {};
  const fate = commit ? `Pushed ${commit}.` : 'No code was changed.';
  const answered = points.map((point, index) => {
    const reply = replies.find((one) => one.point === index + 1)?.reply.trim();
    return { ...point, text: reply || 'The agent gave no reply to this.' };
  });
  const general = answered.filter(({ replyTo }) => !replyTo);
  const share = Math.floor(50_000 / (general.length + 1));
  const body = paragraphs(
    repairs && `Locus looked at ${repairs}. ${quoteModelText(keepStart(summary, share))}`.trim(),
    ...general.map(
      ({ quote, text }) => `> ${quoteModelText(quote)}\n\n${quoteModelText(keepStart(text, share))}`,
    ),
  );
  return {
    threads: answered.flatMap(({ id, replyTo, text }) =>
      replyTo ? { id, replyTo, body: paragraphs(quoteModelText(text), fate) } : [],
    ),
    comment: body ? { ids: general.map(({ id }) => id), body: paragraphs(body, fate) } : undefined,
  };
}
