import type { Change, Check, Fault } from '../../domain/job.ts';
import { act } from '../activities.ts';
import type { Job } from './link.ts';

/** With neither a check nor a fault, the change was held back because the user has said something new. */
export interface Landing {
  change: Change;
  landed?: Check;
  fault?: Fault;
  /** The landed work that the change has met. */
  others: string;
}

export function keep(job: Job, change: Change): void {
  const { base, commit: id } = change;
  if (id !== job.progress.change?.commit) job.emit({ type: 'checkpoint', job: job.id, base, commit: id });
  job.progress = { ...job.progress, base, change };
}

const verifies = (job: Job): boolean => Boolean(job.site.run.settings.commands.verify);

async function verify(job: Job, change: Change, baseIsGreen: boolean): Promise<Check> {
  if (!verifies(job)) return { result: 'no-command' };
  const check = await job.step('verify', () => act('Verify').verifyChange(job.site, change, baseIsGreen));
  job.emit({ type: 'check', job: job.id, commit: change.commit, check });
  return check;
}

/** Takes a change through the merge queue: replay it on the tail, verify it there, and await the verdict. */
export async function land(job: Job, original: Change): Promise<Landing> {
  for (let moved = false; ;) {
    job.emit({ type: 'step', job: job.id, step: 'queue' });
    const { base, commit } = original;
    const isFinal = !moved && !job.guidance && !verifies(job);
    const {
      onto = base,
      green = false,
      ...early
    } = await job.ask({ type: 'join', base, commit, passed: isFinal });
    if (early.verdict === 'landed') return { change: original, others: '', landed: { result: 'no-command' } };
    if (early.verdict) continue;
    // After one replay, the worktree no longer holds the original.
    moved ||= onto !== base;
    const change = moved
      ? await job.step('queue', () => act('Replay on the queue').replayChange(job.site, original, onto))
      : original;
    // A job that is stopped from here on must know what its worktree holds.
    keep(job, change);
    const candidate = change.fault ? onto : change.commit;
    // The jobs behind need not wait for this one's verify.
    if (onto !== base && verifies(job)) await job.tell({ type: 'replayed', candidate });

    const check = change.fault ? undefined : await verify(job, change, green);
    const fault = check?.result === 'failed' ? check.fault : change.fault;
    const passed = !fault && !job.guidance;
    if (passed && early.first) return { change, others: '', landed: check };
    const { verdict, others = '' } = await job.ask({
      type: 'checked',
      candidate,
      passed,
      green: check?.result === 'passed',
    });
    if (verdict === 'landed') return { change, others, landed: check };
    if (verdict === 'rejected') return { change, others, fault };
    job.emit({
      type: 'note',
      job: job.id,
      tag: 'info',
      text: 'A job ahead did not land. Replaying without it.',
    });
  }
}
