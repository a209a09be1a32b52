import * as z from 'zod';
import { agentEventSchema } from './agent.ts';
import { LocusError } from './errors.ts';
import { parseStored } from './stored-format.ts';

/** One line of a job's log, `.locus/logs/<run>/<job>.jsonl`. All its text is redacted. */
export const logEntrySchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('agent'), at: z.number(), call: z.string(), event: agentEventSchema }),
  z.object({
    type: z.literal('command'),
    at: z.number(),
    name: z.string(),
    passed: z.boolean(),
    output: z.string(),
  }),
]);

export type LogEntry = z.infer<typeof logEntrySchema>;

/** A line that a crash cut short is no entry. */
export function parseLogEntry(line: string): LogEntry | undefined {
  try {
    return logEntrySchema.parse(parseStored('This log', line));
  } catch (error) {
    if (error instanceof LocusError) throw error;
    return undefined;
  }
}
