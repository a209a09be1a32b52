import { count } from '../../domain/text.ts';
import type { Run } from '../run/state.ts';
import { withinBudget } from '../run/steps.ts';
import { forEach } from './for-each.ts';
import { iterate } from './iterate.ts';
import { review } from './review.ts';

async function polish(run: Run, number: number): Promise<string> {
  const reports: string[] = [];
  let replaced: string | undefined;
  for (let round = 1; round <= run.start.context.settings.review.maxRounds; round++) {
    await withinBudget(run, { rounds: round - 1 });
    reports.push(await review(run, { number, round, replaced }));
    const result = await iterate(run, { number, round });
    reports.push(result.report);
    ({ replaced } = result);
    if (!replaced) return reports.join('\n');
  }
  const rounds = count(reports.length / 2, 'round');
  return [
    ...reports,
    `#${number}: stopped after ${rounds} (review.maxRounds). Its last change is not reviewed.`,
  ].join('\n');
}

/** Reviews and mends the run's pull requests until a round changes nothing, within a bound. */
export function polishPullRequests(run: Run): Promise<string> {
  const numbers = run.view.lanes.flatMap(({ pullRequest }) => pullRequest?.number ?? []);
  return forEach(run, numbers, (number) => polish(run, number));
}
