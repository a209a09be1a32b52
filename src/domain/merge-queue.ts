/**
 * The speculative merge queue of one branch. Each job is replayed on the candidate of the job ahead of it
 * and verified there at once, on the guess that all ahead will land.
 */
export interface MergeQueue {
  head: string;
  entries: readonly Entry[];
}

interface Entry {
  job: string;
  /** The commit to replay on. It is known once the job ahead has a candidate. */
  onto?: string;
  /** The replayed commit. A job whose replay conflicted passes `onto` on, so it holds nobody up. */
  candidate?: string;
  passed?: boolean;
}

export type QueueMove =
  | { type: 'join'; job: string }
  | { type: 'replayed'; job: string; candidate: string }
  | { type: 'checked'; job: string; passed: boolean }
  | { type: 'leave'; job: string };

/** `rejected`: all ahead have landed, so the fault is the job's own. `stale`: the guess was wrong; join again. */
export type Verdict = 'landed' | 'rejected' | 'stale';

export interface QueueResult {
  queue: MergeQueue;
  /** `commit` is what landed. */
  verdicts: { job: string; verdict: Verdict; commit?: string }[];
}

function applyMove({ entries }: MergeQueue, move: QueueMove): readonly Entry[] {
  const others = entries.filter(({ job }) => job !== move.job);
  const change = (fields: Partial<Entry>): Entry[] =>
    entries.map((entry) => (entry.job === move.job ? { ...entry, ...fields } : entry));
  switch (move.type) {
    case 'join':
      return [...others, { job: move.job }];
    case 'replayed':
      return change({ candidate: move.candidate });
    case 'checked':
      return change({ passed: move.passed });
    case 'leave':
      return others;
  }
}

/** Applies one move, then lands and drops all that it has decided. */
export function advanceQueue(queue: MergeQueue, move: QueueMove): QueueResult {
  const verdicts: QueueResult['verdicts'] = [];
  const entries: Entry[] = [];
  let { head } = queue;
  for (const entry of applyMove(queue, move)) {
    const { job, onto, candidate, passed } = entry;
    const tail = entries.length === 0 ? head : entries.at(-1)?.candidate;
    if (onto !== undefined && onto !== tail) {
      verdicts.push({ job, verdict: 'stale' });
    } else if (entries.length === 0 && candidate !== undefined && passed !== undefined) {
      if (passed) head = candidate;
      verdicts.push(passed ? { job, verdict: 'landed', commit: head } : { job, verdict: 'rejected' });
    } else {
      entries.push({ ...entry, onto: tail });
    }
  }
  return { queue: { head, entries }, verdicts };
}
