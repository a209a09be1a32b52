import { jobName } from '../../domain/run-plan.ts';
import { oneLine } from '../../domain/text.ts';
import { tell } from '../output.ts';
import type { Display } from '../runs/follow.ts';
import { describeEvent } from './event.ts';

function line(job: string | undefined, text: string): void {
  tell(`${job ? `${jobName(job)}  ` : ''}${oneLine(text, 400)}`);
}

/** One line for each event from now on, with no colour and no redraw. */
export function plainDisplay(): Display {
  const since = Date.now() - 1000;
  const retrying = new Map<string | undefined, string | undefined>();
  return {
    event(event) {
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
