import { LocusError, UsageError } from './errors.ts';
import { oneLine } from './text.ts';

export const noRuns = 'There are no runs yet. Start one with `locus run`.';

/** A job's id from its name, such as `42` from `#42`. */
export function jobIdOf(name: string): string {
  return name.trim().replace(/^#/, '').toLowerCase();
}

/** Picks from runs, the likeliest first, the one that an id's start, an issue's number or `last` names. */
export function pickRun<Run extends { id: string; issues: number[] }>(runs: Run[], reference = 'last'): Run {
  const name = jobIdOf(reference);
  if (!/^(?:last|\d+|r[0-9a-f]{0,7})$/.test(name)) {
    throw new UsageError(
      `"${oneLine(reference, 60)}" is not a run. Give the start of its id, an issue's number, or "last".`,
    );
  }
  const isIssue = /^\d/.test(name);
  const isId = name.startsWith('r');
  const [first, ...others] = runs.filter(({ id, issues }) =>
    isIssue ? issues.includes(Number(name)) : !isId || id.startsWith(name),
  );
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
