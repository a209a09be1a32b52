import type { JobView, RunView } from '../run-view.ts';
import { keepStart, paragraphs } from '../text.ts';

function report({ title, member, access, status, summary }: JobView, limit: number): string {
  const silent = status === 'landed' ? 'It changed files, and left no summary.' : 'It left no summary.';
  const unchanged = access === 'write' && status !== 'landed' ? ', no changes' : '';
  return `${title} (${member}${unchanged})\n${keepStart(summary?.trim() || silent, limit).replaceAll(/^/gm, '  ')}`;
}

/** What the team has to say. Specialists speak for it only when nothing was to be written. */
export function teamAnswer({ jobs }: RunView, review: string | undefined): string {
  const writers = jobs.filter(({ access }) => access === 'write');
  const speakers = writers.length > 0 ? writers : jobs.filter(({ phase }) => phase === 'Specialists');
  const share = Math.floor(60_000 / speakers.length);
  return paragraphs(...speakers.map((job) => report(job, share)), review);
}
