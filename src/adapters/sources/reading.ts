import { LocusError } from '../../domain/errors.ts';
import type { Issue } from '../../domain/issue.ts';
import type { Claims } from '../../domain/claims.ts';
import { describeIssue } from '../../domain/issue-jobs.ts';
import { renderEntries } from '../../domain/memory/entry.ts';
import { createRecall } from '../../domain/memory/recall.ts';
import type { Delivery, Graph, Source } from '../../domain/run-plan.ts';
import type { RepositoryFacts } from '../github/facts.ts';
import type { GitHub } from '../github/gh.ts';
import { readIssues } from '../github/read-issues.ts';
import { readMemory } from '../project/memory.ts';
import type { Project } from '../project/project.ts';
import { baseBranchOf } from './branches.ts';

/** Work that is ready to be a run. */
export interface Work {
  title: string;
  source: Source;
  graph: Graph;
  /** What was left out, and why. */
  skipped: string[];
}

/** A source that has been read. Who holds its issues is asked last, under a lock, so no slow read is under it. */
export type Reading = (claims: Claims) => Promise<Work>;

/** GitHub's answer is awaited first: when both fail, its error is the clearer one. */
export async function together<First, Second>(
  first: Promise<First>,
  second: Promise<Second>,
): Promise<[First, Second]> {
  await Promise.allSettled([first, second]);
  return [await first, await second];
}

export function pullRequestFor(
  project: Project,
  facts: RepositoryFacts,
  title: string,
): Delivery['pullRequest'] {
  const base = baseBranchOf(project) ?? facts.defaultBranch;
  return project.settings.agent.autoPR && base ? { base, title } : undefined;
}

export function memoryFor(project: Project): (issue: Issue) => string {
  const recall = createRecall(readMemory(project.root));
  return (issue) => renderEntries(recall(describeIssue(issue)));
}

/** The open issues that these depend on, beyond themselves. */
export async function openDependencies(github: GitHub, issues: Issue[]): Promise<Set<number>> {
  const inside = new Set(issues.map(({ number }) => number));
  const outside = issues.flatMap(({ state, dependsOn = [] }) =>
    state === 'open' ? dependsOn.filter((number) => !inside.has(number)) : [],
  );
  if (outside.length === 0) return new Set();
  const { lookups, issues: found } = await readIssues(github, outside);
  const missing = lookups.find(({ kind }) => kind === 'missing')?.number;
  const culprit = issues.find(({ dependsOn }) => missing !== undefined && dependsOn?.includes(missing));
  if (culprit)
    throw new LocusError(
      `#${culprit.number} depends on #${missing}, which does not exist. Correct its "Depends on" line.`,
    );
  return new Set(found.flatMap(({ number, state }) => (state === 'open' ? number : [])));
}
