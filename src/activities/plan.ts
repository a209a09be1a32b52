import { fileIssue, openSprint } from '../adapters/plan/approve.ts';
import { readPlan, savePlan } from '../adapters/plan/store.ts';
import type { Plan } from '../domain/plan/plan.ts';
import type { RunContext } from '../domain/run-plan.ts';
import { activity } from './activity.ts';
import { githubOf } from './run.ts';

export const storePlan = activity(async (_, run: RunContext, plan: Plan) => savePlan(run.root, plan));

export const openPlannedSprint = activity(async (_, run: RunContext, id: string, name?: string) => {
  const stored = readPlan(run.root, id);
  const plan = await openSprint(githubOf(run), { ...stored, sprint: name ?? stored.sprint });
  savePlan(run.root, plan);
  return {
    sprint: plan.sprint,
    url: plan.milestone?.url,
    filed: plan.filed.length,
    total: plan.issues.length,
  };
});

export const filePlannedIssue = activity(
  async ({ retried }, run: RunContext, id: string, index: number, unsure: boolean) => {
    const plan = await fileIssue(githubOf(run), readPlan(run.root, id), index, retried || unsure);
    savePlan(run.root, plan);
    return `#${plan.filed[index]?.number} ${plan.issues[index]?.title}`;
  },
);
