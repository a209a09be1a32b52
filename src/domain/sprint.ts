import { LocusError } from './errors.ts';
import type { Issue, IssueSummary } from './issue.ts';
import { hasLabel, orderOf, priorities, priorityOf, statusLabel, statusOf } from './labels.ts';
import type { PullRequest } from './pull-request.ts';

export interface Milestone {
  number: number;
  title: string;
  description: string;
  state: 'open' | 'closed';
  url: string;
  /** A day, as in 2030-01-31. */
  dueOn?: string;
}

export interface Sprint extends Milestone {
  branch: string;
  /** Open and closed, in the sprint's order. */
  issues: Issue[];
  /** The open pull request from `branch`. */
  pullRequest?: PullRequest;
}

type Ordered = Pick<IssueSummary, 'number' | 'labels'>;

/** Whether a milestone's issues were lined up for Locus, which those of a plain "Backlog" are not. */
export function isSprint(issues: readonly Ordered[]): boolean {
  return issues.some(
    ({ labels }) => hasLabel(labels, statusLabel('queued')) || orderOf(labels) !== undefined,
  );
}

function words(title: string): string[] {
  return (
    title
      .normalize('NFKC')
      .toLowerCase()
      .match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? []
  );
}

export function sprintBranch(title: string): string {
  // A title with no letter or digit, such as an emoji, is spelled by its code points.
  const slug =
    words(title).join('-') || Array.from(title, (sign) => sign.codePointAt(0)?.toString(16)).join('-');
  // Git keeps a branch in a file, whose name holds 255 bytes.
  return `locus/sprint-${Array.from(slug).slice(0, 60).join('').replace(/-$/, '') || 'untitled'}`;
}

/** Finds a sprint by its title: exactly, else in any case and punctuation, else by whole words of it. */
export function findSprint<T extends { title: string }>(name: string, candidates: readonly T[]): T {
  const spaced = (text: string): string => ` ${words(text).join(' ')} `;
  const tests = [
    (title: string) => title === name,
    (title: string) => sprintBranch(title) === sprintBranch(name),
    (title: string) => words(name).length > 0 && spaced(title).includes(spaced(name)),
  ];
  const matches = tests.map((test) => candidates.filter(({ title }) => test(title)));
  const [match, ...others] = matches.find((found) => found.length > 0) ?? [];
  const titles = (sprints: readonly T[]): string => sprints.map(({ title }) => `"${title}"`).join(', ');
  if (!match) {
    const next =
      candidates.length > 0 ? `Choose from ${titles(candidates)}` : 'Make one with `locus sprint create`';
    throw new LocusError(`No sprint is named "${name}". ${next}.`);
  }
  if (others.length > 0) {
    throw new LocusError(`"${name}" fits several sprints. Choose from ${titles([match, ...others])}.`);
  }
  return match;
}

/** By `order:N`, then priority, then number. An issue with no priority counts as medium. */
export function inSprintOrder<T extends Ordered>(issues: readonly T[]): T[] {
  const order = ({ labels }: T): number => orderOf(labels) ?? Number.MAX_SAFE_INTEGER;
  const priority = ({ labels }: T): number => priorities.indexOf(priorityOf(labels) ?? 'medium');
  return issues.toSorted((a, b) => order(a) - order(b) || priority(a) - priority(b) || a.number - b.number);
}

type Member = Ordered & Pick<IssueSummary, 'state'>;

/** Closed, or with its work delivered. */
export function isFinished({ state, labels }: Member): boolean {
  const status = statusOf(labels);
  return state === 'closed' || status === 'done' || status === 'in-review';
}

export function lastOrder(issues: readonly Ordered[]): number {
  return issues.reduce((last, { labels }) => Math.max(last, orderOf(labels) ?? 0), 0);
}

/** The order of an issue that joins at the end. None while others lack one, since it would put it ahead of them. */
export function nextOrder(issues: readonly Member[]): number | undefined {
  const ordered = issues.every((issue) => isFinished(issue) || orderOf(issue.labels) !== undefined);
  return ordered ? lastOrder(issues) + 1 : undefined;
}

/** Gives the unfinished issues their places anew, with `first` ahead of the rest. Finished ones keep theirs. */
export function reorder<T extends Member>(
  issues: readonly T[],
  first: readonly number[],
): (T & { order: number })[] {
  const open = inSprintOrder(issues).filter((issue) => !isFinished(issue));
  const taken = new Set(issues.filter(isFinished).map(({ labels }) => orderOf(labels)));
  const places = [...new Set(open.flatMap(({ labels }) => orderOf(labels) ?? []))].filter(
    (place) => !taken.has(place),
  );
  const rank = ({ number }: T): number => (first.includes(number) ? first.indexOf(number) : first.length);
  let last = lastOrder(issues);
  return open
    .toSorted((a, b) => rank(a) - rank(b))
    .map((issue, i) => ({ ...issue, order: places[i] ?? ++last }));
}

type Dependent = Ordered & Pick<Issue, 'dependsOn'>;

/** Moves an issue back behind those it names, so that the order alone never makes a cycle. */
function behindDependencies(issues: readonly Dependent[]): Dependent[] {
  const waiting = new Map(issues.map((issue) => [issue.number, issue]));
  const placed: Dependent[] = [];
  const firstFree = (): Dependent | undefined => {
    for (const issue of waiting.values()) {
      if (!issue.dependsOn?.some((number) => waiting.has(number))) return issue;
    }
    return undefined;
  };
  for (let issue = firstFree(); issue; issue = firstFree()) {
    waiting.delete(issue.number);
    placed.push(issue);
  }
  return [...placed, ...waiting.values()];
}

/**
 * An issue that declares nothing depends on all before it, though only the edges that no other implies are kept.
 * So pass just the issues that are to run. Dependencies outside `issues` are left out.
 */
export function sprintGraph(issues: readonly Dependent[]): { id: string; dependsOn: string[] }[] {
  const members = new Set(issues.map(({ number }) => number));
  const ends = new Set<number>();
  return behindDependencies(inSprintOrder(issues)).map(({ number, dependsOn }) => {
    const needed = dependsOn?.filter((other) => members.has(other)) ?? [...ends];
    for (const other of needed) ends.delete(other);
    ends.add(number);
    return { id: String(number), dependsOn: needed.map(String) };
  });
}
