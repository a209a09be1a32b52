import { LocusError } from '../../domain/errors.ts';
import { connectedGroups, topologicalOrder, withDependents } from '../../domain/graph.ts';
import { type Issue, issueBranch, requireIssue } from '../../domain/issue.ts';
import { whySkip } from '../../domain/claims.ts';
import { assertFewEnough, assertNoCycle, issueJob } from '../../domain/issue-jobs.ts';
import type { Graph } from '../../domain/run-plan.ts';
import { readIssues } from '../github/read-issues.ts';
import type { Project } from '../project/project.ts';
import { type Branches, laneFor, readBranch } from './branches.ts';
import { memoryFor, openDependencies, pullRequestFor, type Reading, together } from './reading.ts';
import { assertWritable, githubFor } from './repository.ts';

function assertRunnable(issues: Issue[], open: Set<number>): void {
  for (const { number, state, dependsOn } of issues) {
    if (state === 'closed')
      throw new LocusError(`#${number} is closed. Reopen it with \`gh issue reopen ${number}\`.`);
    const blocker = dependsOn?.find((other) => open.has(other));
    if (blocker === undefined) continue;
    throw new LocusError(
      `#${number} depends on #${blocker}, which is open and not in this run. Run both with \`locus run ${blocker} ${number}\`, or finish #${blocker} first.`,
    );
  }
}

/** Standalone issues: a branch and a pull request for each, shared by those that depend on each other. */
export async function readIssueWork(
  project: Project,
  numbers: number[],
  fetching: Promise<Branches>,
): Promise<Reading> {
  const github = githubFor(project);
  assertFewEnough(numbers.length);
  const [{ facts, lookups }, branches] = await together(
    readIssues(github, numbers, project.settings.github),
    fetching,
  );
  assertWritable(project, facts);
  const all = lookups.map((lookup) => requireIssue(lookup, github.repository));
  const blockers = await openDependencies(github, all);
  const recall = memoryFor(project);

  return async (claims) => {
    const issues = all.filter(({ number, state }) => state === 'open' || !claims.own.has(number));
    assertRunnable(issues, blockers);
    const nodes = issues.map((issue) => ({
      issue,
      id: String(issue.number),
      dependsOn: (issue.dependsOn ?? []).map(String),
    }));
    assertNoCycle(nodes);
    const reasons = new Map(
      nodes.flatMap(({ id, issue }) => {
        const reason = whySkip(
          issue,
          claims,
          (branch) =>
            claims.own.has(issue.number) && numbers.some((number) => issueBranch(number) === branch),
        );
        return reason ? [[id, reason]] : [];
      }),
    );
    const left = withDependents(nodes, [...reasons.keys()]);
    const skipped = [...left].map(
      (id) => reasons.get(id) ?? `Skipped #${id}: it depends on an issue that was skipped.`,
    );

    const graph: Graph = { jobs: [], lanes: [] };
    for (const group of connectedGroups(nodes.filter(({ id }) => !left.has(id)))) {
      const first = group.find(({ id }) => id === topologicalOrder(group)[0])?.issue;
      if (!first) continue;
      const lane = `issue-${first.number}`;
      const branch = issueBranch(first.number);
      const title = group.length === 1 ? first.title : `${first.title}, and ${group.length - 1} more`;
      const hasPullRequest = first.openPullRequests.some(({ head }) => head === branch);
      const delivery = { branch, pullRequest: pullRequestFor(project, facts, title), earlier: [] };
      graph.lanes.push(
        laneFor(lane, branches, await readBranch(project, branches, branch), hasPullRequest, delivery),
      );
      graph.jobs.push(
        ...group.map(({ issue, dependsOn }) => issueJob(issue, lane, dependsOn, recall(issue))),
      );
    }
    const title =
      all.length === 1
        ? `#${all[0]?.number} ${all[0]?.title}`
        : all.map(({ number }) => `#${number}`).join(' ');
    return { title, source: { kind: 'issues', numbers }, graph, skipped };
  };
}
