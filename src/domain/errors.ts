import type { ZodError } from 'zod';

/**
 * A fault that only a person can mend. The message names the cause and the next step.
 * A command prints it and exits 1; a run pauses on it, with no retry.
 */
export class LocusError extends Error {}

/** The command line itself is wrong. A command exits 2. */
export class UsageError extends LocusError {}

/** A fault that passes by itself, such as a 502 or a lost connection. A run waits and tries again. */
export class TransientError extends LocusError {
  readonly retryAfterMs: number | undefined;

  constructor(message: string, retryAfterMs?: number) {
    super(message);
    this.retryAfterMs = retryAfterMs;
  }
}

export function diskFull(folder?: string): string {
  return `The disk ${folder ? `that holds ${folder} ` : ''}is full. Free some space, as \`locus clean\` does. The work is kept.`;
}

export function isDiskFull(error: unknown): boolean {
  return /ENOSPC|No space left on device/.test(messageOf(error));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** What a value should have been, in zod's words less their preamble. */
export function expectation({ issues }: ZodError): string {
  return (issues[0]?.message ?? '').replace(/^.*?: (?=expected)|, received \w+$/g, '');
}
