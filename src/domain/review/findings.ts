import * as z from 'zod';
import { terms } from '../memory/terms.ts';
import { hasMarker, quoteModelText } from '../posts.ts';
import type { PullRequestDetail } from '../pull-request.ts';
import { fenced, keepStart, oneLine, paragraphs } from '../text.ts';
import { isFeedback } from './marks.ts';

export const severities = ['blocker', 'major', 'minor', 'nit'] as const;

const findingSchema = z.object({
  severity: z.enum(severities),
  path: z.string().describe('The file, from the root of the repository.'),
  line: z.int().nullable().describe('The line in the new file; the last one, if there are several.'),
  startLine: z.int().nullable().describe('The first line, if there are several.'),
  title: z.string().describe('The fault, in one line.'),
  body: z.string().describe('When it goes wrong, and how to mend it.'),
  suggestion: z.string().nullable().describe('For a small fix, the code that replaces exactly these lines.'),
});

export const reviewAnswerSchema = z.object({
  summary: z.string().describe('The verdict, in a few sentences.'),
  findings: z.array(findingSchema),
  unmetCriteria: z.array(z.string()).describe('What the linked issues ask for and the change does not do.'),
});

export type Finding = z.infer<typeof findingSchema>;
export type ReviewAnswer = z.infer<typeof reviewAnswerSchema>;

export interface EarlierFinding {
  path: string;
  title: string;
  /** What became of it. */
  fate: string;
}

/** Inline, its suggestion can be committed from GitHub. Elsewhere, it says where it belongs. */
export function renderFinding(finding: Finding, inline: boolean, room: number): string {
  const { severity, path, line, title, body, suggestion } = finding;
  const place = inline ? '' : ` in \`${oneLine(path, 500).replaceAll('`', "'")}${line ? `:${line}` : ''}\``;
  return paragraphs(
    `**${severity}**${place}: ${quoteModelText(oneLine(title))}`,
    quoteModelText(keepStart(body, room)),
    // Half of a suggestion would do harm.
    suggestion !== null && suggestion.length <= room && fenced(suggestion, inline ? 'suggestion' : ''),
  );
}

const headline = new RegExp(
  `^\\*\\*(?:${severities.join('|')})\\*\\*(?: in \`([^\`]*?)(?::\\d+)?\`)?: (.+)`,
  'gm',
);

/** What has been raised on a pull request: Locus's findings, read back from its posts, and people's threads. */
export function earlierFindings({ threads, reviews }: PullRequestDetail): EarlierFinding[] {
  const inline = threads.flatMap(({ path, resolved, posts }) => {
    const [first, ...replies] = posts;
    if (!first || !isFeedback(first)) return [];
    const [own] = first.body.matchAll(headline);
    const reply = replies.at(-1)?.body;
    const fate = resolved
      ? 'resolved'
      : reply
        ? `answered: ${oneLine(reply.split('<!--')[0] ?? '')}`
        : 'open';
    return { path, title: own?.[2] ?? oneLine(first.body), fate };
  });
  const elsewhere = reviews
    .filter(({ body }) => hasMarker(body))
    .flatMap(({ body }) => [...body.matchAll(headline)])
    .map(([, path = '', title = '']) => ({ path, title, fate: 'posted' }));
  return [...inline, ...elsewhere];
}

/** Lines move and a model rewords, so a finding is known by its file and most of its title's words. */
export function repeats(finding: Finding, earlier: EarlierFinding): boolean {
  if (finding.path !== earlier.path) return false;
  const words = new Set(terms(oneLine(finding.title)));
  const known = new Set(terms(earlier.title));
  const shared = [...words].filter((word) => known.has(word)).length;
  return shared >= 0.8 * Math.max(words.size, known.size);
}
