import { LocusError } from '../../domain/errors.ts';
import type { Issue } from '../../domain/issue.ts';
import type { Plan } from '../../domain/plan/plan.ts';
import { maxProposed } from '../../domain/proposal.ts';
import { inSprintOrder, sprintBranch } from '../../domain/sprint.ts';
import type { GitHub } from '../github/gh.ts';
import { listIssues } from '../github/list-issues.ts';
import { listMilestones } from '../github/milestones.ts';
import { readIssues } from '../github/read-issues.ts';
import { shortHash } from '../hash.ts';
import { planIds, readPlan } from './store.ts';

/** The plans that this very command has made, and the id of its next: the same, while that is being drafted. */
export function plansOfCommand(root: string, command: unknown): { earlier: Plan[]; id: string } {
  const taken = new Set(planIds(root));
  const earlier: Plan[] = [];
  for (;;) {
    const id = `p${shortHash([root, command, earlier.length], 7)}`;
    if (!taken.has(id)) return { earlier, id };
    earlier.push(readPlan(root, id));
  }
}

export async function readWhole(github: GitHub, numbers: number[], trustedBots: string[]): Promise<Issue[]> {
  return inSprintOrder((await readIssues(github, numbers, { trustedBots })).issues);
}

/** The open issues of the named sprint, or else those that are in no milestone. */
export async function issuesToArrange(github: GitHub, sprint: string | undefined): Promise<number[]> {
  const named = sprint
    ? (await listMilestones(github)).find(({ title }) => sprintBranch(title) === sprintBranch(sprint))
    : undefined;
  const open = { state: 'open' as const, labels: [], limit: 20 * maxProposed };
  const own = named ? (await listIssues(github, { ...open, milestone: named.number })).issues : [];
  const issues =
    own.length > 0 ? own : (await listIssues(github, open)).issues.filter((one) => !one.milestone);
  if (issues.length === 0)
    throw new LocusError('There are no open issues to arrange. Plan new ones with `locus plan "…"`.');
  if (issues.length > maxProposed) {
    throw new LocusError(
      `A plan takes at most ${maxProposed} issues. Put those that you mean in a milestone, and name it with --sprint.`,
    );
  }
  return issues.map(({ number }) => number);
}
