import { withDependents } from '../../domain/graph.ts';
import type { Issue } from '../../domain/issue.ts';
import { type Claims, isInProgressElsewhere, whySkip } from '../../domain/claims.ts';
import { assertFewEnough, assertNoCycle, issueJob } from '../../domain/issue-jobs.ts';
import type { Graph } from '../../domain/run-plan.ts';
import { type Sprint, sprintGraph } from '../../domain/sprint.ts';
import { readSprints } from '../github/read-sprints.ts';
import type { Project } from '../project/project.ts';
import { type Branches, type BranchState, laneFor, readBranch } from './branches.ts';
import { memoryFor, openDependencies, pullRequestFor, type Reading, together } from './reading.ts';
import { assertWritable, githubFor } from './repository.ts';

/** The sprint's issues that can run now, each with its dependencies, and why the others cannot. */
function admit(
  sprint: Sprint,
  todo: Issue[],
  claims: Claims,
  blockers: Set<number>,
): { admitted: { issue: Issue; dependsOn: string[] }[]; skipped: string[] } {
  const nodes = sprintGraph(todo);
  assertNoCycle(nodes);
  const byId = new Map(todo.map((issue) => [String(issue.number), issue]));
  const reasons = new Map<string, string>();
  for (const [id, issue] of byId) {
    const blocker = issue.dependsOn?.find((number) => blockers.has(number));
    const blocked =
      blocker && `Skipped #${id}: it depends on #${blocker}, which is open and not in "${sprint.title}".`;
    const reason = whySkip(issue, claims, (branch) => branch === sprint.branch) ?? blocked;
    if (reason) reasons.set(id, reason);
  }
  const left = withDependents(nodes, [...reasons.keys()]);
  return {
    admitted: nodes.flatMap(({ id, dependsOn }) => {
      const issue = byId.get(id);
      return issue && !left.has(id) ? { issue, dependsOn } : [];
    }),
    skipped: [...left].map(
      (id) => reasons.get(id) ?? `Skipped #${id}: it comes after an issue that was skipped.`,
    ),
  };
}

/** A branch has one writer, so a sprint that is under way elsewhere is left whole. */
function whySkipSprint({ title, branch }: Sprint, todo: Issue[], claims: Claims): string | undefined {
  const run = claims.sprints.get(title);
  if (run) return `Skipped "${title}": run ${run} has it. Go on there with \`locus run --resume\`.`;
  const writer = claims.branches.get(branch);
  if (writer) return `Skipped "${title}": run ${writer} has its branch. Try again when that has ended.`;
  const busy = todo.find((issue) => isInProgressElsewhere(issue, claims));
  return (
    busy &&
    `Skipped "${title}": #${busy.number} is labelled locus:in-progress from elsewhere. Use --take-over to go on with the sprint here.`
  );
}

/** A branch whose issues are all closed has been merged, perhaps by a squash that ancestry does not show. */
function landedOn({ issues, pullRequest }: Sprint, { jobs }: BranchState): Issue[] {
  const landed = issues.filter(({ number }) => jobs.has(String(number)));
  return pullRequest || landed.some(({ state }) => state === 'open') ? landed : [];
}

interface Choice {
  /** Default: all open sprints. */
  name?: string;
  /** Only those with these titles. */
  only?: string[];
  /** Only those with work on their branch. */
  begun?: boolean;
}

/** Sprints: a branch and a pull request for each. What has landed is read from the branch, so any machine can go on. */
export async function readSprintWork(
  project: Project,
  { name, only, begun }: Choice,
  fetching: Promise<Branches>,
): Promise<Reading> {
  const github = githubFor(project);
  const { trustedBots } = project.settings.github;
  const [{ facts, sprints }, branches] = await together(readSprints(github, { name, trustedBots }), fetching);
  assertWritable(project, facts);
  const read = await Promise.all(
    sprints
      .filter(({ title }) => only?.includes(title) ?? true)
      .map(async (sprint) => {
        const [state, blockers] = await together(
          readBranch(project, branches, sprint.branch),
          openDependencies(github, sprint.issues),
        );
        return { sprint, state, blockers, landed: landedOn(sprint, state) };
      }),
  );
  const recall = memoryFor(project);

  return async (claims) => {
    const graph: Graph = { jobs: [], lanes: [] };
    const skipped: string[] = [];
    const titles: string[] = [];
    for (const { sprint, state, blockers, landed } of read) {
      const todo = sprint.issues.filter((issue) => issue.state === 'open' && !landed.includes(issue));
      const reason = whySkipSprint(sprint, todo, claims);
      if (reason) skipped.push(reason);
      if (reason || (begun && landed.length === 0)) continue;
      const { admitted, ...rest } = admit(sprint, todo, claims, blockers);
      skipped.push(...rest.skipped);
      const pullRequest = pullRequestFor(project, facts, sprint.title);
      const undelivered = pullRequest && landed.length > 0 && !sprint.pullRequest;
      if (admitted.length === 0 && !undelivered) continue;

      const lane = `sprint-${sprint.number}`;
      const earlier = landed.map(({ number }) => ({ number }));
      const delivery = { branch: sprint.branch, pullRequest, earlier, partial: rest.skipped.length > 0 };
      graph.lanes.push(laneFor(lane, branches, state, landed.length > 0, delivery));
      graph.jobs.push(
        ...admitted.map(({ issue, dependsOn }) => issueJob(issue, lane, dependsOn, recall(issue))),
      );
      titles.push(sprint.title);
    }
    assertFewEnough(graph.jobs.length);
    return {
      title: titles.join(', '),
      source: { kind: 'sprints', name: name && sprints[0]?.title, titles },
      graph,
      skipped,
    };
  };
}
