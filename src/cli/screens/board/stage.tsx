import { type Instance, render, type RenderOptions } from 'ink';
import { Board } from './board.tsx';
import type { Seat } from './seat.ts';

// A process has one terminal, so all the runs that it attends share one board.
const seats = new Set<Seat>();
let board: Instance | undefined;
let next: { at: number; timer: NodeJS.Timeout } | undefined;

/** Events come in bursts, and a burst is drawn once. */
const burstMs = 40;

/** A terminal rewraps its lines when it is resized, so Ink no longer knows which to erase. */
function wipe(): void {
  board?.clear();
  process.stderr.write('\u001B[H\u001B[J');
  redraw();
}

function draw(): void {
  const options: RenderOptions = { stdout: process.stderr, exitOnCtrlC: false, maxFps: 0 };
  const before = process.cpuUsage();
  const element = <Board seats={[...seats].filter(({ view }) => view.id)} />;
  if (board) board.rerender(element);
  else board = render(element, options);
  const { user, system } = process.cpuUsage(before);
  next = undefined;
  // With nothing else to show, the clocks tick as often as 0.5% of a core pays for.
  redraw(Math.min(Math.max(1000, ((user + system) / 1000) * 200), 15_000));
}

export function redraw(withinMs = burstMs): void {
  const at = performance.now() + withinMs;
  if (seats.size === 0 || (next && next.at <= at)) return;
  clearTimeout(next?.timer);
  next = { at, timer: setTimeout(draw, withinMs) };
}

export function takeSeat(seat: Seat): void {
  if (seats.size === 0) process.stderr.prependListener('resize', wipe);
  seats.add(seat);
}

/** With the last run the board goes, and leaves the place to the written summary. */
export function leaveSeat(seat: Seat): void {
  seats.delete(seat);
  if (seats.size > 0) return redraw();
  process.stderr.off('resize', wipe);
  clearTimeout(next?.timer);
  board?.rerender(undefined);
  board?.clear();
  board?.unmount();
  board = undefined;
  next = undefined;
}
