import { ApplicationFailure, defineSignal, defineUpdate } from '@temporalio/workflow';
import type * as z from 'zod';

// Arguments are `unknown` until parsed: anyone who can reach the server can send a message.
export const jobToRun = defineSignal<[unknown]>('jobToRun');
export const runToJob = defineSignal<[unknown]>('runToJob');
export const steer = defineUpdate<void, [unknown]>('steer');

/** Parses a workflow's input, and ends the workflow at once unless Locus made that input for it. */
export function acceptInput<Input>(
  schema: z.ZodType<Input>,
  input: unknown,
  isOurs: (input: Input) => boolean,
): Input {
  const { data } = schema.safeParse(input);
  if (data && isOurs(data)) return data;
  throw ApplicationFailure.nonRetryable('This workflow was not started by Locus, or with another key.');
}
