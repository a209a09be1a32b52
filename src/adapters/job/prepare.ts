import { LocusError } from '../../domain/errors.ts';
import type { Fault, Progress } from '../../domain/job.ts';
import { keepEnd, paragraphs } from '../../domain/text.ts';
import { readNotes, restore, stampChanges, writeNotes } from '../git/changes.ts';
import { overrideDrivers } from '../git/drivers.ts';
import {
  addSubmodules,
  checkLargeFiles,
  copyIncluded,
  hasSubmodules,
  setupFingerprint,
} from '../git/provision.ts';
import { addWorktree, worktreeExists } from '../git/worktree.ts';
import { runChecked, type Workplace } from './workplace.ts';

/** Runs setup unless its inputs are as they were last time. */
export async function setUp(place: Workplace, trusted = false): Promise<Omit<Fault, 'kind'> | undefined> {
  const { checkout } = place;
  const { commands, sandbox } = place.run.settings;
  const notes = readNotes(checkout);
  if (!commands.setup || !notes) return undefined;
  const setup = await setupFingerprint(checkout, commands.setup);
  if (setup === notes.setup) return undefined;

  // Setup that is not the user's own marks the worktree as an agent does, even when it fails.
  notes.touched ||= !trusted;
  writeNotes(checkout, { ...notes, setup: undefined });
  const confined = sandbox.commands && notes.touched;
  const fault = await runChecked(place, `Setup (\`${commands.setup}\`)`, {
    command: commands.setup,
    confined,
  });
  // It may have installed a filter or a merge driver.
  if (!confined) await overrideDrivers(place.repository, checkout);
  if (!fault)
    writeNotes(checkout, {
      ...notes,
      setup,
      leftovers: { ...notes.leftovers, ...(await stampChanges(checkout)) },
    });
  return fault;
}

async function checkOut(place: Workplace, commit: string): Promise<void> {
  const { repository, checkout, lane } = place;
  // An agent may have changed a submodule's git files, so a worktree that has any is not used again.
  const isReusable = worktreeExists(checkout) && !hasSubmodules(checkout);
  // Nor is one that a dead worker may have left half made.
  if (isReusable && (!place.retried || readNotes(checkout))) return restore(checkout, commit);
  await addWorktree(repository, place.worktree, commit);
  if (lane.origin === 'stranger') return;
  await checkLargeFiles(checkout);
  await addSubmodules(repository, checkout, lane.base);
}

/** Gives a job its worktree at `head`, ready for an agent, or else leaves the one that holds its kept work. */
export async function prepare(place: Workplace, head: string, kept: Progress | undefined): Promise<void> {
  const { repository, checkout, lane } = place;
  if (kept && worktreeExists(checkout)) return;
  const commit = kept?.change?.commit ?? kept?.base ?? head;
  await checkOut(place, commit);
  if (place.job.access === 'read') return;

  if (!readNotes(checkout)) {
    const copies = lane.origin === 'user' ? await copyIncluded(repository, checkout) : [];
    writeNotes(checkout, { copies, leftovers: {}, touched: false });
  }
  // In a pool, the command is not the choice of the machine's owner.
  const fault = await setUp(place, lane.origin === 'user' && commit === lane.base && !place.run.pool);
  if (fault) {
    const advice = fault.hint ?? 'Mend it, or set another command with `locus config set commands.setup`.';
    throw new LocusError(paragraphs(`${fault.summary}. ${advice}`, keepEnd(fault.output.trim(), 1500)));
  }
  const notes = readNotes(checkout);
  if (notes) writeNotes(checkout, { ...notes, touched: true });
}
