import { isCancellation } from '@temporalio/workflow';
import { paragraphs } from '../../domain/text.ts';
import { causeOf } from '../activities.ts';

/** Works on pull requests side by side, and joins their reports. One that fails does so after the others have ended. */
export async function forEach(numbers: number[], work: (number: number) => Promise<string>): Promise<string> {
  const results = await Promise.allSettled(numbers.map(work));
  const errors = results.flatMap((result): unknown => (result.status === 'rejected' ? result.reason : []));
  const report = paragraphs(
    ...results.map((result) => (result.status === 'fulfilled' ? result.value : causeOf(result.reason))),
  );
  if (errors.length > 0) throw errors.find(isCancellation) ?? new Error(report);
  return report;
}
