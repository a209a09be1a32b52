import { LocusError } from '../../domain/errors.ts';
import {
  findSprint,
  inSprintOrder,
  isSprint,
  type Milestone,
  type Sprint,
  sprintBranch,
} from '../../domain/sprint.ts';
import type { RepositoryFacts } from './facts.ts';
import type { GitHub } from './gh.ts';
import { readFirstPages, withAllMembers } from './milestones.ts';
import { readIssues } from './read-issues.ts';

interface Options {
  /** Reads just this milestone, whether or not its issues are lined up. */
  name?: string;
  /** Closed milestones too. */
  all?: boolean;
  trustedBots?: readonly string[];
}

function assertOwnBranch({ title, state }: Milestone, milestones: Milestone[]): void {
  const branch = sprintBranch(title);
  const twin = milestones.find(
    (other) => other.state === 'open' && other.title !== title && sprintBranch(other.title) === branch,
  );
  if (twin && state === 'open') {
    throw new LocusError(
      `"${title}" and "${twin.title}" would share the branch ${branch}. Rename one of the milestones.`,
    );
  }
}

/** The open sprints with all their issues, in two requests when they are small. */
export async function readSprints(
  github: GitHub,
  { name, all, trustedBots }: Options = {},
): Promise<{ facts: RepositoryFacts; sprints: Sprint[] }> {
  const candidates = await readFirstPages(github, { all });
  const wanted = name === undefined ? candidates : [findSprint(name, candidates)];
  const milestones = await Promise.all(wanted.map((milestone) => withAllMembers(github, milestone)));
  const chosen = milestones.filter(({ issues }) => name !== undefined || isSprint(issues));
  for (const milestone of chosen) assertOwnBranch(milestone, candidates);

  const numbers = chosen.flatMap(({ issues }) => issues.map(({ number }) => number));
  const branches = chosen.map(({ title }) => sprintBranch(title));
  const { facts, issues, pullRequests } = await readIssues(github, numbers, { trustedBots, branches });
  const sprints = chosen.map((milestone) => {
    const branch = sprintBranch(milestone.title);
    return {
      ...milestone,
      branch,
      issues: inSprintOrder(issues.filter((issue) => issue.milestone?.number === milestone.number)),
      pullRequest: pullRequests.find(({ head }) => head === branch),
    };
  });
  return { facts, sprints };
}
