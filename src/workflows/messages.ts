import { ApplicationFailure, defineSignal, defineUpdate, uuid4, workflowInfo } from '@temporalio/workflow';
import type * as z from 'zod';
import { type Start, startMarkSchema } from '../domain/orders.ts';

// Arguments are `unknown` until parsed: anyone who can reach the server can send a message.
export const jobToRun = defineSignal<[unknown]>('jobToRun');
export const runToJob = defineSignal<[unknown]>('runToJob');
export const steer = defineUpdate<void, [unknown]>('steer');

/** The starts that led to this workflow, and then its own. Each workflow has its own copy of a module. */
export const lineage: Start[] = [];

/** Makes the input for a child workflow, or for `continueAsNew`. */
export function handDown<Input extends object>(input: Input): Input {
  return { ...input, nonce: uuid4(), lineage: lineage.slice(-2) };
}

/** Parses a workflow's input, and ends the workflow at once unless a client of Locus or `handDown` made it. */
export function acceptInput<Input>(
  schema: z.ZodType<Input>,
  input: unknown,
  isOurs: (input: Input) => boolean,
): Input {
  const { data } = schema.safeParse(input);
  const { data: mark } = startMarkSchema.safeParse(input);
  if (!data || !mark || !isOurs(data))
    throw ApplicationFailure.nonRetryable('This workflow was not started by Locus, or with another key.');
  const { workflowId, runId } = workflowInfo();
  lineage.push(...mark.lineage, { nonce: mark.nonce, workflowId, runId });
  return data;
}
