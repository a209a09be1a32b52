import type { MilestoneWithMembers } from '../../adapters/github/milestones.ts';
import type { GraphNode } from '../../domain/graph.ts';
import { isFinished, isSprint, type Milestone, type Sprint } from '../../domain/sprint.ts';
import { paragraphs } from '../../domain/text.ts';
import { renderGraph } from './graph.ts';
import { renderIssues, statusText } from './issue.ts';
import { table } from './table.ts';

export interface SprintRow extends Milestone {
  issues: number;
  finished: number;
  /** Whether a plain `locus run` takes it. */
  linedUp: boolean;
}

export function toSprintRow({ issues, ...milestone }: MilestoneWithMembers): SprintRow {
  return {
    ...milestone,
    issues: issues.length,
    finished: issues.filter(isFinished).length,
    linedUp: isSprint(issues),
  };
}

export function renderSprints(sprints: SprintRow[]): string {
  return table(
    sprints.map(({ title, state, issues, finished, dueOn, linedUp }) => [
      title,
      state,
      `${finished} of ${issues} finished`,
      dueOn && `due ${dueOn}`,
      issues > 0 && !linedUp ? 'plain milestone' : '',
    ]),
  );
}

export function renderSprint(sprint: Sprint & { graph: GraphNode[] }): string {
  const issues = new Map(sprint.issues.map((issue) => [String(issue.number), issue]));
  const nodes = sprint.graph.flatMap((node) => {
    const issue = issues.get(node.id);
    return issue ? { ...node, title: issue.title, note: statusText(issue) } : [];
  });
  const finished = sprint.issues.filter(isFinished).map((issue) => ({ ...issue, milestone: undefined }));
  const outside = sprint.issues.flatMap((issue) => {
    const numbers = isFinished(issue)
      ? []
      : (issue.dependsOn ?? []).filter((number) => !issues.has(String(number)));
    return numbers.map(
      (number) => `#${issue.number} also depends on #${number}, which is not in this sprint.`,
    );
  });
  const facts = [
    ['State', sprint.state],
    ['Due', sprint.dueOn],
    ['Branch', sprint.branch],
    ['Pull request', sprint.pullRequest?.url],
  ];
  return paragraphs(
    `${sprint.title}\n${sprint.url}`,
    sprint.description,
    table(facts.filter(([, value]) => value)),
    issues.size === 0 && 'It has no issues. Add one with `locus issue create --sprint`.',
    finished.length > 0 && `Finished:\n${renderIssues(finished)}`,
    renderGraph(nodes),
    outside.join('\n'),
  );
}
