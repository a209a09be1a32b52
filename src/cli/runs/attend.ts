import type { Client } from '@temporalio/client';
import { messageOf } from '../../domain/errors.ts';
import type { RunView } from '../../domain/run-view.ts';
import { canDraw, exitCodes, type JsonOption, show, tell } from '../output.ts';
import { describeDetached, describeOutcome } from '../views/outcome.ts';
import { plainDisplay } from '../views/progress.ts';
import { followRun } from './follow.ts';
import type { OpenRun } from './start.ts';
import { RunEndedError, steer } from './steer.ts';

/** From now on, Ctrl-C pauses the runs that this command attends, and a second one leaves at once. */
export function catchInterrupt(): AbortSignal {
  const interrupt = new AbortController();
  process.on('SIGINT', () => {
    if (interrupt.signal.aborted) process.exit(exitCodes.interrupted);
    tell('Pausing. The agents stop, and their edits are kept.');
    interrupt.abort();
  });
  return interrupt.signal;
}

/** Shows a run until it ends or needs a person. With `stay`, the board waits for that person's keys. */
export async function attend(
  client: Client,
  run: OpenRun,
  interrupt: AbortSignal,
  stay = false,
): Promise<RunView> {
  const display = canDraw()
    ? await (await import('../screens/board/display.ts')).boardDisplay(client, run, interrupt, stay)
    : plainDisplay(run.id);
  const pause = (): void =>
    void steer(client, run, { action: 'pause' }).catch((error: unknown) => {
      if (!(error instanceof RunEndedError)) tell(messageOf(error));
    });
  if (interrupt.aborted) pause();
  interrupt.addEventListener('abort', pause);
  try {
    return await followRun(client, run.execution, display);
  } finally {
    display.close?.();
    interrupt.removeEventListener('abort', pause);
  }
}

function exitCodeOf(views: RunView[], interrupt: AbortSignal): number {
  const statuses = new Set(views.map(({ status }) => status));
  if (statuses.has('paused') && interrupt.aborted) return exitCodes.interrupted;
  if (statuses.has('failed') || statuses.has('stopped')) return exitCodes.failed;
  return statuses.has('paused') || statuses.has('approval') ? exitCodes.waiting : exitCodes.done;
}

/** Prints where the runs stand, and sets the exit code. */
export function report(views: RunView[], options: JsonOption, interrupt: AbortSignal): void {
  show(options, { runs: views }, ({ runs }) => runs.map(describeOutcome).join('\n\n'));
  process.exitCode = exitCodeOf(views, interrupt);
}

/** Attends runs and reports on them, or with `--detach` only names them. */
export async function attendAll(
  client: Client,
  runs: OpenRun[],
  options: JsonOption & { detach?: boolean; stay?: boolean },
  interrupt: AbortSignal,
): Promise<void> {
  if (!options.detach)
    return report(
      await Promise.all(runs.map((run) => attend(client, run, interrupt, options.stay))),
      options,
      interrupt,
    );
  show(options, { runs: runs.map(({ id }) => ({ id })) }, (data) =>
    data.runs.map(describeDetached).join('\n'),
  );
}
