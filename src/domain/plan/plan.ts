import * as z from 'zod';
import { issueTypes, priorities } from '../labels.ts';
import { limits } from '../posts.ts';
import { assertNoProblems, checkGraph, parseProposal, unorderedPairs } from '../proposal.ts';
import { commitSchema, idSchema, runStartSchema } from '../run-plan.ts';

const plannedIssueSchema = z.object({
  id: z.coerce.string(),
  title: z.string(),
  description: z.string().default(''),
  acceptanceCriteria: z.array(z.string()).default([]),
  type: z.enum(issueTypes),
  priority: z.enum(priorities),
  files: z.array(z.string()).default([]),
  dependsOn: z.array(z.coerce.string()).default([]),
});

/** What the planner answers, and what a person edits. The issues are in the sprint's order. */
export const draftSchema = z.object({ sprint: z.string(), issues: z.array(plannedIssueSchema) });

/** What a plan is asked to be. */
const briefSchema = z.object({
  id: idSchema,
  createdAt: z.string(),
  directive: z.string(),
  /** For a plan that arranges issues which exist: those that it may use. Their ids are their numbers. */
  existing: z
    .array(z.object({ id: z.string(), title: z.string(), dependsOn: z.array(z.string()) }))
    .optional(),
});

export const planSchema = z.object({
  ...briefSchema.shape,
  ...draftSchema.shape,
  /** Set once approval has begun. */
  milestone: z.object({ number: z.int(), url: z.string(), firstOrder: z.int() }).optional(),
  /** The issues that approval has dealt with, in order. */
  filed: z.array(z.object({ id: z.string(), number: z.int() })).default([]),
});

export const planRunSchema = runStartSchema.extend({
  brief: briefSchema,
  /** The user's name for the sprint, which wins over the planner's. */
  sprint: z.string().optional(),
  /** Without it, the stored plan is taken as it is. */
  planner: z.object({ base: commitSchema, task: z.string(), memory: z.string() }).optional(),
  approve: z.boolean(),
});

export type PlannedIssue = z.infer<typeof plannedIssueSchema>;
export type Draft = z.infer<typeof draftSchema>;
export type Brief = z.infer<typeof briefSchema>;
export type Plan = z.infer<typeof planSchema>;
export type PlanRun = z.infer<typeof planRunSchema>;

export function planStatus({ milestone, filed, issues }: Plan): 'draft' | 'approving' | 'approved' {
  if (!milestone) return 'draft';
  return filed.length < issues.length ? 'approving' : 'approved';
}

/** An issue that exists keeps its title, and the dependencies that it declares. */
function asExisting(issues: PlannedIssue[], existing: NonNullable<Brief['existing']>): PlannedIssue[] {
  const planned = new Set(issues.map(({ id }) => id));
  return issues.map((issue) => {
    const known = existing.find(({ id }) => id === issue.id);
    assertNoProblems([!known && `"${issue.id}" is not the number of one of the issues to arrange.`]);
    const declared = known?.dependsOn.filter((id) => planned.has(id)) ?? [];
    return { ...issue, ...known, dependsOn: [...new Set([...declared, ...issue.dependsOn])] };
  });
}

function fitsTitle(text: string): boolean {
  return text.trim() !== '' && text.length <= limits.title;
}

export function checkDraft(value: unknown, { existing }: Brief): Draft {
  const draft = parseProposal(draftSchema, value);
  const issues = checkGraph(existing ? asExisting(draft.issues, existing) : draft.issues, 'issue');
  assertNoProblems([
    !fitsTitle(draft.sprint) && `The sprint needs a name of at most ${limits.title} characters.`,
    ...issues.flatMap(({ id, title, acceptanceCriteria }) => [
      !fitsTitle(title) && `"${id}" needs a title of at most ${limits.title} characters.`,
      !existing && acceptanceCriteria.length === 0 && `"${id}" has no acceptance criteria.`,
    ]),
  ]);
  return { sprint: draft.sprint, issues };
}

/** Files that two issues may edit at once. The merge queue copes with that, at the price of a repair. */
export function sharedFiles({ issues }: Draft): { ids: [string, string]; files: string[] }[] {
  return unorderedPairs(issues).flatMap(([first, second]) => {
    const files = first.files.filter((file) => second.files.includes(file));
    return files.length > 0 ? { ids: [first.id, second.id], files } : [];
  });
}
