// Starts a worker's git and gh. Starting a program costs in proportion to the parent's memory, and blocks
// the parent meanwhile, so this small process does it several times as fast as the worker could.
import { isDeepStrictEqual } from 'node:util';
import { markErrand, notesFolder, whileNoted } from '../adapters/process/errand-notes.ts';
import {
  type Errand,
  type ErrandResult,
  startErrand,
  type StartedErrand,
} from '../adapters/process/errands.ts';
import { messageOf } from '../domain/errors.ts';

/** With no id, the errand is only expected. */
export interface ErrandMessage {
  id?: number;
  errand: Errand;
}

/** A gh that waits for its input has begun its request, and GitHub gives up on one after ten seconds. */
const standByMs = 3000;
const standingBy = new Map<StartedErrand, Errand>();
const folder = notesFolder();

function dismiss(started: StartedErrand): void {
  if (standingBy.delete(started)) started.kill();
}

async function standBy(errand: Errand): Promise<void> {
  const started = startErrand(markErrand(errand));
  standingBy.set(started, errand);
  setTimeout(dismiss, standByMs, started);
}

async function run({ input, ...errand }: Errand): Promise<ErrandResult> {
  const [ready] =
    [...standingBy].find(([one, expected]) => !one.hasEnded() && isDeepStrictEqual(expected, errand)) ?? [];
  const started = ready ?? startErrand(markErrand(errand));
  standingBy.delete(started);
  return whileNoted(folder, started.pid, () => started.finish(input));
}

process.on('message', ({ id, errand }: ErrandMessage) => {
  // One that cannot start says why when it is run.
  if (id === undefined) return void standBy(errand).catch(() => {});
  void run(errand)
    .catch((error: unknown): ErrandResult => ({ timedOut: false, stdout: '', stderr: messageOf(error) }))
    .then((result) => process.send?.({ id, result }));
});
process.on('disconnect', () => {
  const unused = [...standingBy.keys()];
  for (const started of unused) dismiss(started);
  void Promise.all(unused.map((started) => started.finish())).then(() => process.exit());
});
