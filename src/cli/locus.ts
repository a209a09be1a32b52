import { CommanderError } from 'commander';
import { diskFull, isDiskFull, LocusError, messageOf, UsageError } from '../domain/errors.ts';
import { exitCodes, tell } from './output.ts';
import { createProgram } from './program.ts';

function report(error: unknown): number {
  // Commander has already printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? exitCodes.done : exitCodes.usage;
  tell(`locus: ${isDiskFull(error) ? diskFull() : messageOf(error)}`);
  if (error instanceof Error && !isDiskFull(error) && !(error instanceof LocusError)) {
    tell(process.env.LOCUS_DEBUG ? String(error.stack) : 'Set LOCUS_DEBUG=1 to see where this came from.');
  }
  return error instanceof UsageError ? exitCodes.usage : exitCodes.failed;
}

// A closed pipe, as after `locus logs | head`, is no fault.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => process.exit());

createProgram()
  .parseAsync()
  .catch((error: unknown) => (process.exitCode = report(error)));
