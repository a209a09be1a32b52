// What the tests of review, iterate and watch share.
import type { ScriptedCall } from './scripted-agent.ts';

export const lines = (amount: number, word = 'line') =>
  Array.from({ length: amount }, (_, index) => `${word} ${index + 1}\n`).join('');

export const finding = (path: string, line: number | null, title: string, more: object = {}) => ({
  severity: 'major',
  path,
  line,
  startLine: null,
  title,
  body: `About: ${title}`,
  suggestion: null,
  ...more,
});

export const reviewed = (findings: object[] = [], unmetCriteria: string[] = []) => ({
  structured: { summary: 'I read it.', findings, unmetCriteria },
});

/** Replies to each point of the prompt. */
export const answered = ({ prompt }: ScriptedCall) => ({
  structured: {
    summary: 'Mended it.',
    replies: Array.from(prompt.matchAll(/^## Point (\d+)/gm), ([, point]) => ({
      point: Number(point),
      reply: `Reply ${point}.`,
    })),
  },
});
