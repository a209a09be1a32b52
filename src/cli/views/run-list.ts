import { describeCost } from '../../domain/budget.ts';
import type { RunRow } from '../../domain/run-row.ts';
import { oneLine } from '../../domain/text.ts';
import { describeAge } from './figures.ts';
import { table } from './table.ts';

/** A header, and a line for each run. */
export function listRunRows(runs: RunRow[]): string {
  return table([
    ['RUN', 'STATUS', 'KIND', 'STARTED', 'JOBS', 'COST', 'TITLE'],
    ...runs.map(({ id, status, kind, startedAt, jobs, spend, title }) => [
      id,
      status,
      kind,
      describeAge(startedAt),
      `${jobs.finished}/${jobs.total}`,
      describeCost(spend),
      oneLine(title, 100),
    ]),
  ]);
}
