import { type Plan, type PlannedIssue, planStatus, sharedFiles } from '../../domain/plan/plan.ts';
import { count, oneLine, paragraphs } from '../../domain/text.ts';
import { renderGraph } from './graph.ts';
import { table } from './table.ts';

export function renderPlan(plan: Plan): string {
  const { id, sprint, issues, existing, filed } = plan;
  const name = (issue: string): string => {
    const number = existing ? issue : filed.find((one) => one.id === issue)?.number;
    return number ? `#${number}` : issue;
  };
  const detail = (issue: PlannedIssue): string => {
    const lines = [issue.description, ...issue.acceptanceCriteria.map((criterion) => `- ${criterion}`)];
    return `${name(issue.id)}: ${issue.title}\n${lines.join('\n').trim().replaceAll(/^/gm, '  ')}`;
  };
  const leftOut = existing?.filter((one) => !issues.some((issue) => issue.id === one.id)) ?? [];
  return paragraphs(
    `Plan ${id} (${planStatus(plan)}): the sprint "${sprint}", with ${count(issues.length, 'issue')}`,
    ...(existing ? [] : issues.map(detail)),
    renderGraph(
      issues.map((issue) => ({ ...issue, note: `${issue.type}, ${issue.priority}` })),
      name,
    ),
    sharedFiles(plan)
      .slice(0, 10)
      .map(({ ids, files }) => `${ids.map(name).join(' and ')} may conflict: both edit ${files.join(', ')}.`)
      .join('\n'),
    leftOut.length > 0 && `Left out: ${leftOut.map((one) => name(one.id)).join(', ')}`,
  );
}

export function planSteps({ id }: Plan): string {
  return [
    'Nothing is on GitHub yet.',
    `  Approve:  locus plan approve ${id}  (or plan with --yes)`,
    `  Edit:     locus plan edit ${id}`,
    `  Refine:   locus plan refine ${id} "…"`,
  ].join('\n');
}

export function renderPlans(plans: Plan[]): string {
  if (plans.length === 0) return 'There are no plans. Make one with `locus plan "…"`.';
  return table(
    plans.map((plan) => [
      plan.id,
      planStatus(plan),
      plan.createdAt.slice(0, 10),
      count(plan.issues.length, 'issue'),
      plan.sprint,
      oneLine(plan.directive, 60),
    ]),
  );
}
