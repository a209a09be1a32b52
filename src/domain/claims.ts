import type { Issue } from './issue.ts';
import { hasLabel, statusLabel } from './labels.ts';
import type { RunRow } from './run-row.ts';

/** What this machine knows of who works on which issue. */
export interface Claims {
  takeOver: boolean;
  /** The issues of the run that is being resumed. */
  own: ReadonlySet<number>;
  /** The issues of other open runs, with each run's id. */
  held: ReadonlyMap<number, string>;
  /** Likewise their sprints, by title. */
  sprints: ReadonlyMap<string, string>;
  /** Likewise the branches that they write to. */
  branches: ReadonlyMap<string, string>;
}

export function claimsOf(open: readonly RunRow[], takeOver = false, resumed?: RunRow): Claims {
  const others = open.filter(({ id }) => id !== resumed?.id);
  return {
    takeOver,
    own: new Set(resumed?.issues),
    held: new Map(others.flatMap(({ id, issues }) => issues.map((number) => [number, id]))),
    branches: new Map(others.flatMap(({ id, branches = [] }) => branches.map((branch) => [branch, id]))),
    sprints: new Map(
      others.flatMap(({ id, source }) =>
        (source?.kind === 'sprints' ? source.titles : []).map((title) => [title, id]),
      ),
    ),
  };
}

export function isInProgressElsewhere({ number, labels }: Issue, { own, held, takeOver }: Claims): boolean {
  return !takeOver && !own.has(number) && !held.has(number) && hasLabel(labels, statusLabel('in-progress'));
}

/** Why an issue is left to someone else, if it is. A pull request from `ownBranch` is this work's own. */
export function whySkip(
  issue: Issue,
  claims: Claims,
  ownBranch: (branch: string) => boolean,
): string | undefined {
  const { number } = issue;
  const run = claims.held.get(number);
  const pullRequest = issue.openPullRequests.find(({ head }) => !ownBranch(head));
  if (claims.takeOver) return undefined;
  if (run && !claims.own.has(number))
    return `Skipped #${number}: run ${run} has it. Go on there with \`locus run ${number} --resume\`.`;
  const override = 'Use --take-over to work on it anyway.';
  if (pullRequest) return `Skipped #${number}: it has an open pull request, ${pullRequest.url}. ${override}`;
  return isInProgressElsewhere(issue, claims)
    ? `Skipped #${number}: it is labelled locus:in-progress from elsewhere. ${override}`
    : undefined;
}
