import { LocusError } from '../../domain/errors.ts';
import { requireIssue } from '../../domain/issue.ts';
import { labelsFor, priorityOf, statusOf, typeOf } from '../../domain/labels.ts';
import type { Plan, PlannedIssue } from '../../domain/plan/plan.ts';
import { issueBody, linkedBody } from '../../domain/plan/text.ts';
import { quoteModelText } from '../../domain/posts.ts';
import { lastOrder } from '../../domain/sprint.ts';
import type { GitHub } from '../github/gh.ts';
import { changeLabels, ensureLabels } from '../github/labels.ts';
import { createMilestone, readMilestone } from '../github/milestones.ts';
import { readIssues } from '../github/read-issues.ts';
import { createIssue, setIssueOrders, updateIssue } from '../github/write-issues.ts';

// Each step gives the plan with what it did, so that an approval goes on where any earlier one ended.

/** Makes the milestone, or joins the open one of that name. With a closed one, the plan stays a draft. */
export async function openSprint(github: GitHub, plan: Plan): Promise<Plan> {
  if (plan.milestone) return plan;
  const description = quoteModelText(plan.directive);
  const { milestone, created } = await createMilestone(github, { title: plan.sprint, description });
  const { number, url, title, state } = milestone;
  if (state === 'closed') return plan;
  await ensureLabels(github);
  const members = created ? [] : (await readMilestone(github, title)).issues;
  const others = members.filter(
    (member) => !plan.existing || !plan.issues.some(({ id }) => id === String(member.number)),
  );
  return { ...plan, sprint: title, milestone: { number, url, firstOrder: lastOrder(others) + 1 } };
}

interface Place {
  milestone: number;
  order: number;
  needs: number[];
}

/** The user's own labels and words stay as they are. */
async function arrange(
  github: GitHub,
  planned: PlannedIssue,
  { milestone, order, needs }: Place,
): Promise<void> {
  const { lookups } = await readIssues(github, [Number(planned.id)]);
  for (const issue of lookups.map((lookup) => requireIssue(lookup, github.repository))) {
    const { id, labels } = issue;
    const add = labelsFor({
      type: typeOf(labels) ?? planned.type,
      priority: priorityOf(labels) ?? planned.priority,
      status: statusOf(labels) ?? 'queued',
    });
    await updateIssue(github, issue.number, { milestone, body: linkedBody(issue, needs) });
    await changeLabels(github, [{ id, add, remove: [] }]);
    await setIssueOrders(github, [{ id, labels, order }]);
  }
}

/** Creates or arranges one issue. `retried` says that an earlier try may have got through. */
export async function fileIssue(github: GitHub, plan: Plan, index: number, retried: boolean): Promise<Plan> {
  const { milestone, filed } = plan;
  const planned = plan.issues[index];
  if (!milestone || !planned || index < filed.length) return plan;
  const needs = filed.flatMap(({ id, number }) => (planned.dependsOn.includes(id) ? number : []));
  const place = { milestone: milestone.number, order: milestone.firstOrder + index, needs };
  const withNumber = (number: number): Plan => ({ ...plan, filed: [...filed, { id: planned.id, number }] });
  if (plan.existing) {
    await arrange(github, planned, place);
    return withNumber(Number(planned.id));
  }

  const labels = labelsFor({ ...planned, status: 'queued', order: place.order });
  const { issue, dropped } = await createIssue(
    github,
    { title: planned.title, body: issueBody(planned, needs), labels, milestone: place.milestone },
    { key: `plan-${plan.id}-${Date.parse(plan.createdAt)}-${index}`, retried },
  );
  if (dropped.length > 0) {
    throw new LocusError(
      `GitHub left ${dropped.join(', ')} off #${issue.number}, as it does without write access. Add that by hand.`,
    );
  }
  return withNumber(issue.number);
}
