import { Semaphore } from 'async-mutex';
import type { Change, Check, Fault } from '../../domain/job.ts';
import { restore } from '../git/changes.ts';
import { setUp } from './prepare.ts';
import { runChecked, type Workplace } from './workplace.ts';

/** Verifies on this machine run side by side with a share of 1. One that takes all shares runs alone. */
const allShares = 1000;
const machine = new Semaphore(allShares);

async function verifyAt(
  place: Workplace,
  commit: string,
  base: string,
  shares: number,
): Promise<Fault | undefined> {
  const { commands, sandbox } = place.run.settings;
  const { verify: command = '' } = commands;
  await restore(place.checkout, commit);
  const extraEnv = { LOCUS_BASE_SHA: base, LOCUS_SLOT: String(place.slot) };
  const run = (): ReturnType<typeof runChecked> => {
    place.signal.throwIfAborted();
    return runChecked(place, `\`${command}\``, { command, extraEnv, confined: sandbox.commands });
  };
  const fault = (await setUp(place)) ?? (await machine.runExclusive(run, shares));
  return fault && { ...fault, kind: 'verify' };
}

async function judge(place: Workplace, { commit, base }: Change, baseIsGreen: boolean): Promise<Check> {
  if (!(await verifyAt(place, commit, base, 1))) return { result: 'passed', flaky: false };
  // It may have lost a port to another job, and a second run is cheaper than a repair.
  const fault = await verifyAt(place, commit, base, allShares);
  if (!fault) return { result: 'passed', flaky: true };
  const baseFails = !baseIsGreen && !place.job.mustPass && (await verifyAt(place, base, base, allShares));
  return { result: baseFails ? 'base-fails' : 'failed', fault };
}

/** Verifies a commit, and leaves the worktree at it, with nothing of what verify wrote. */
export async function verify(place: Workplace, change: Change, baseIsGreen: boolean): Promise<Check> {
  try {
    return await judge(place, change, baseIsGreen);
  } finally {
    await restore(place.checkout, change.commit);
  }
}
