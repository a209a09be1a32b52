import { LocusError, UsageError } from './errors.ts';
import { oneLine } from './text.ts';

export const noRuns = 'There are no runs yet. Start one with `locus run`.';

/** A job's id from its name, such as `42` from `#42`. */
export function jobIdOf(name: string): string {
  return name.trim().replace(/^#/, '').toLowerCase();
}

interface Named {
  id: string;
  issues: number[];
}

/** The newest `count` of the runs that match. */
export interface Wanted<Run = Named> {
  count: number;
  matches: (run: Run) => boolean;
}

/** The runs that decide what a reference means. A part of an id could fit any run, however old. */
export function wantedBy(reference = 'last'): Wanted {
  const name = jobIdOf(reference);
  if (name === 'last') return { count: 1, matches: () => true };
  if (/^\d+$/.test(name)) return { count: 1, matches: ({ issues }) => issues.includes(Number(name)) };
  if (/^r[0-9a-f]{0,7}$/.test(name))
    return { count: name.length === 8 ? 1 : Infinity, matches: ({ id }) => id.startsWith(name) };
  throw new UsageError(
    `"${oneLine(reference, 60)}" is not a run. Give the start of its id, an issue's number, or "last".`,
  );
}

/** Picks from runs, the likeliest first, the one that an id's start, an issue's number or `last` names. */
export function pickRun<Run extends Named>(runs: Run[], reference = 'last'): Run {
  const name = jobIdOf(reference);
  const isIssue = /^\d/.test(name);
  const isId = name.startsWith('r');
  const [first, ...others] = runs.filter(wantedBy(reference).matches);
  if (runs.length === 0) throw new LocusError(noRuns);
  if (!first) {
    const missing = isIssue ? `No run has worked on #${name}` : `There is no run ${name}`;
    throw new LocusError(`${missing}. \`locus runs\` lists them.`);
  }
  if (isId && others.length > 0) {
    const ids = [first, ...others].slice(0, 8).map(({ id }) => id);
    throw new UsageError(`Several runs start with ${name}, such as ${ids.join(', ')}. Give more of the id.`);
  }
  return first;
}
