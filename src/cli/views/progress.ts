import { jobName } from '../../domain/run-plan.ts';
import { oneLine } from '../../domain/text.ts';
import { tell } from '../output.ts';
import type { Display } from '../runs/follow.ts';
import { describeEvent } from './event.ts';

function line(job: string | undefined, text: string): void {
  tell(`${job ? `${jobName(job)}  ` : ''}${oneLine(text, 400)}`);
}

/** By run. One command can attend a run twice, as before and after its approval. */
const shownUntil = new Map<string, number>();

/** One line for each event since this command began, with no colour and no redraw. */
export function plainDisplay(runId: string): Display {
  // A pool's clock may be a little behind.
  const since = shownUntil.get(runId) ?? performance.timeOrigin - 1000;
  const retrying = new Map<string | undefined, string | undefined>();
  return {
    event(event) {
      shownUntil.set(runId, Math.max(shownUntil.get(runId) ?? since, event.at + 1));
      // The report that follows says how the run ended.
      if (event.type === 'status' || event.type === 'run-ended') return;
      const text = (event.at >= since || event.type === 'run-started') && describeEvent(event);
      if (text) line('job' in event ? event.job : undefined, text);
    },
    live: {
      everyMs: 500,
      onLive(all) {
        for (const { job, retrying: fault } of all) {
          if (fault && retrying.get(job) !== fault) line(job, `Waiting to try again: ${fault}`);
          retrying.set(job, fault);
        }
      },
    },
  };
}
