import { isDeepStrictEqual } from 'node:util';
import type { Client } from '@temporalio/client';
import { readRow } from '../../../activities/run-list.ts';
import { emptyView } from '../../../domain/run-view.ts';
import type { Display } from '../../runs/follow.ts';
import { resumeRun } from '../../runs/resume.ts';
import type { OpenRun } from '../../runs/start.ts';
import { steer } from '../../runs/steer.ts';
import { layoutReady } from '../yoga.ts';
import type { Order, Seat } from './seat.ts';
import { leaveSeat, redraw, takeSeat } from './stage.tsx';

async function send(client: Client, run: OpenRun, order: Order): Promise<void> {
  if (order.action === 'resume') return resumeRun(client, await readRow(client, run.execution));
  return steer(client, run, order);
}

/** Puts a run on the live board. Once a person steers from there, the board stays while the run waits. */
export async function boardDisplay(
  client: Client,
  run: OpenRun,
  interrupt: AbortSignal,
  stay: boolean,
): Promise<Display> {
  await layoutReady;
  const left = new AbortController();
  let steered = stay;
  const seat: Seat = {
    view: emptyView,
    live: [],
    leave: () => left.abort(),
    obey(order) {
      steered = true;
      return send(client, run, order);
    },
  };
  const leaveIfWaiting = (): void => {
    if (seat.view.status !== 'running') left.abort();
  };
  interrupt.addEventListener('abort', leaveIfWaiting, { signal: left.signal });
  takeSeat(seat);
  return {
    left: left.signal,
    stays: () => steered && !interrupt.aborted,
    event(_, view) {
      seat.view = view;
      redraw();
    },
    live: {
      everyMs: 200,
      onLive(live) {
        if (!isDeepStrictEqual(live, seat.live)) redraw();
        seat.live = live;
      },
    },
    close() {
      left.abort();
      leaveSeat(seat);
    },
  };
}
