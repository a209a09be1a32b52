import { LocusError } from './errors.ts';
import { findCycle, type GraphNode } from './graph.ts';
import type { Issue } from './issue.ts';
import { promptBudget } from './prompt.ts';
import { jobName, type JobSpec } from './run-plan.ts';
import { count, keepEnd, paragraphs } from './text.ts';

/** Issues in one run. Its history has room for these, with their repairs. */
const maxIssues = 500;

/** An issue as a prompt holds it. When the comments do not fit, the latest are kept. */
export function describeIssue({ number, title, body, comments, untrustedComments }: Issue): string {
  const thread = paragraphs(
    ...comments.map((comment) => `### Comment by ${comment.author}\n\n${comment.body}`),
  );
  return paragraphs(
    `## Issue #${number}: ${title}`,
    body,
    keepEnd(thread, promptBudget.task - body.length - 1000),
    untrustedComments > 0 &&
      `[${count(untrustedComments, 'comment')} by people without write access left out]`,
  );
}

export function issueJob(issue: Issue, lane: string, dependsOn: string[], memory: string): JobSpec {
  const { number, id, title } = issue;
  const task = describeIssue(issue);
  return {
    id: String(number),
    lock: `issue-${number}`,
    issue: { number, id },
    access: 'write',
    title,
    task,
    lane,
    dependsOn,
    memory,
  };
}

export function assertNoCycle(nodes: readonly GraphNode[]): void {
  const cycle = findCycle(nodes);
  if (!cycle) return;
  const loop = [...cycle, ...cycle.slice(0, 1)].map(jobName).join(' → ');
  throw new LocusError(
    `These issues depend on each other in a cycle: ${loop}. Remove one of the dependencies.`,
  );
}

export function assertFewEnough(issues: number): void {
  if (issues > maxIssues)
    throw new LocusError(
      `A run takes at most ${maxIssues} issues, and this one has ${issues}. Split the work.`,
    );
}
