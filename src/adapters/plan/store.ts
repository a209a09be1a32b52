import { type Plan, planSchema } from '../../domain/plan/plan.ts';
import {
  findRecordId,
  readRecord,
  readRecords,
  recordIds,
  saveRecord,
  type Shelf,
} from '../project/records.ts';

const plans: Shelf<Plan> = {
  folder: 'plans',
  id: /^p[0-9a-f]+$/,
  suffix: '.json',
  schema: planSchema,
  noun: 'plan',
  list: 'locus plan list',
};

export function planIds(root: string): string[] {
  return recordIds(root, plans);
}

export function readPlan(root: string, id: string): Plan {
  return readRecord(root, plans, id);
}

export function savePlan(root: string, plan: Plan): void {
  saveRecord(root, plans, plan);
}

/** Newest first. */
export function listPlans(root: string, warn?: (text: string) => void): Plan[] {
  return readRecords(root, plans, warn).toSorted((a, b) => b.createdAt.localeCompare(a.createdAt));
}

/** A plan by the start of its id, or `last`. A damaged one may be the last, so none is passed over. */
export function findPlan(root: string, reference: string): Plan {
  const [last] = reference === 'last' ? listPlans(root) : [];
  return last ?? readPlan(root, findRecordId(root, plans, reference));
}
