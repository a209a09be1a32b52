import { fullName, type Repository } from '../../domain/repository.ts';
import type { RunRow } from '../../domain/run-row.ts';
import type { Settings } from '../../domain/settings.ts';
import { count, oneLine, paragraphs } from '../../domain/text.ts';
import { autoLabel, type Seen } from '../../domain/watch/state.ts';
import { table } from './table.ts';

export function describeStart(repository: Repository, bounds: Settings['watch']): string {
  return [
    `Watching ${fullName(repository)} every ${bounds.intervalSeconds}s, for issues labelled ${autoLabel} and for feedback.`,
    `At most ${count(bounds.maxRounds, 'round')} for each pull request, and ${count(bounds.maxCallsPerDay, 'agent call')} a day.`,
    'See it with `locus watch status`, and end it with `locus watch stop`.',
  ].join('\n');
}

interface Report {
  watching: boolean;
  ended?: string;
  callsToday: number;
  items: Pick<Seen, 'number' | 'kind' | 'note'>[];
  runs: Pick<RunRow, 'id' | 'title' | 'status'>[];
}

export function describeWatch({ watching, ended, callsToday, items, runs }: Report): string {
  const issues = items.filter(({ kind }) => kind === 'issue').length;
  const headline = watching
    ? `Watching ${count(items.length - issues, 'pull request')} and ${count(issues, 'issue')}, with ${count(callsToday, 'agent call')} in the last 24 hours.`
    : ['Not watching.', ended, 'Start with `locus watch`.'].filter(Boolean).join(' ');
  return paragraphs(
    headline,
    watching && table(items.flatMap(({ number, note }) => (note ? [[`#${number}`, note]] : []))),
    table(runs.map(({ id, status, title }) => [id, status, oneLine(title, 60)])),
  );
}
