import { findPlan, listPlans, readPlan, savePlan } from '../../adapters/plan/store.ts';
import { findRoot } from '../../adapters/project/files.ts';
import { LocusError } from '../../domain/errors.ts';
import { checkDraft, draftSchema, type Plan, planStatus } from '../../domain/plan/plan.ts';
import { type JsonOption, show, tell } from '../output.ts';
import { renderPlan, renderPlans } from '../views/plan.ts';

export function withStatus(plan: Plan): Plan & { status: string } {
  return { ...plan, status: planStatus(plan) };
}

export function assertDraft(plan: Plan): void {
  if (planStatus(plan) === 'draft') return;
  throw new LocusError(`Plan ${plan.id} is approved, so change its issues on GitHub: ${plan.milestone?.url}`);
}

export function list(options: JsonOption): void {
  show(options, listPlans(findRoot(process.cwd()), tell).map(withStatus), renderPlans);
}

export function showPlan(reference: string, options: JsonOption): void {
  show(options, withStatus(findPlan(findRoot(process.cwd()), reference)), renderPlan);
}

export async function editPlan(root: string, id: string): Promise<void> {
  const plan = readPlan(root, id);
  assertDraft(plan);
  const { editProposal } = await import('../approval.ts');
  await editProposal(root, { id, schema: draftSchema, value: plan }, (edited) => {
    // It may have been approved while the editor was open.
    assertDraft(readPlan(root, id));
    savePlan(root, { ...plan, ...checkDraft(edited, plan) });
  });
}

export async function edit(reference: string, options: JsonOption): Promise<void> {
  const root = findRoot(process.cwd());
  const { id } = findPlan(root, reference);
  await editPlan(root, id);
  showPlan(id, options);
}
