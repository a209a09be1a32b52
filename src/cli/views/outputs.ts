import type { Output } from '../../domain/outputs.ts';
import { jobName } from '../../domain/run-plan.ts';
import { table } from './table.ts';

export const noOutputs = 'This run has committed no files.';

export function describeOrigin({ lane, job }: Output): string {
  return job ? `${jobName(job)}, not landed` : lane;
}

/** A line for each output. */
export function listOutputs(outputs: Output[]): string {
  return table(outputs.map((output) => [output.change, output.path, describeOrigin(output)])) || noOutputs;
}
