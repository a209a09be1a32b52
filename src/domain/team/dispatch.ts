import * as z from 'zod';
import { accessSchema, routeSchema } from '../agent.ts';
import type { Budget } from '../budget.ts';
import { assertNoProblems, checkGraph, maxProposed, parseProposal, unorderedPairs } from '../proposal.ts';
import { commitSchema, runStartSchema } from '../run-plan.ts';
import { count, oneLine } from '../text.ts';
import { findMember, memberNamed, type Staff, staffSchema, takesJobs } from './team.ts';

const jobSchema = z.object({
  id: z.string(),
  title: z.string(),
  member: z.string(),
  access: accessSchema,
  dependsOn: z.array(z.string()).default([]),
  task: z.string(),
});

/** What the dispatcher answers, and what a person edits. Coding jobs land in this order. */
export const dispatchSchema = z.object({ summary: z.string().default(''), jobs: z.array(jobSchema) });

/** A dispatch that has been checked, with who answers for each job. */
export const teamPlanSchema = dispatchSchema.extend({
  jobs: z.array(jobSchema.extend({ route: routeSchema })),
  /** Who reviews the jobs' work, and who mends what that finds. */
  review: z.array(z.object({ member: z.string(), route: routeSchema })),
});

export const teamRunSchema = runStartSchema.extend({
  request: z.string(),
  team: staffSchema,
  forced: z.array(z.string()),
  /** The private commit of the user's working tree that all jobs start from. */
  baseline: commitSchema,
  memory: z.string(),
  /** Copies, in the run's private folder. */
  images: z.array(z.string()),
  /** Takes the dispatcher's plan without asking. */
  yes: z.boolean(),
  /** Goes straight to this plan's jobs, with no dispatcher and no question. */
  approved: teamPlanSchema.optional(),
});

export type TeamJob = z.infer<typeof jobSchema>;
export type Dispatch = z.infer<typeof dispatchSchema>;
export type TeamPlan = z.infer<typeof teamPlanSchema>;
export type TeamRun = z.infer<typeof teamRunSchema>;

export interface Rules {
  team: Staff;
  forced: string[];
  budget: Budget;
}

/** The ids of the jobs that Locus adds by itself. */
const reserved = /^(?:dispatch(?:-fallback)?|(?:review|fix)-\d+)$/;

/** How many jobs a plan may have, beside the dispatch and one review. */
export function roomForJobs({ team, budget }: Rules): number {
  const room = Math.min(budget.jobs ?? Infinity, budget.calls ?? Infinity) - (team.reviewer ? 2 : 1);
  return Math.max(1, Math.min(room, maxProposed));
}

function problemsOf(
  { id, title, task, member, access, dependsOn }: TeamJob,
  team: Staff,
  writers: string[],
): (string | false)[] {
  const ceiling = takesJobs(team, member) ? findMember(team, member)?.access : undefined;
  const eligible = team.members.map(({ name }) => name).filter((name) => takesJobs(team, name));
  const writer = dependsOn.find((other) => writers.includes(other));
  return [
    !/^[a-z][a-z0-9_-]{0,39}$/.test(id) &&
      `The id "${id}" must start with a letter, and have at most 40 small letters, digits and hyphens.`,
    reserved.test(id) && `The id "${id}" is kept for a job that Locus adds.`,
    !(title.trim() && task.trim()) && `"${id}" needs a title and a task.`,
    !ceiling && `"${id}" is given to "${member}", but the members that take jobs are ${eligible.join(', ')}.`,
    access === 'write' && ceiling === 'read' && `"${id}" needs write access, and ${member} may only read.`,
    access === 'read' &&
      writer !== undefined &&
      `"${id}" is read-only, so it may depend only on read-only jobs, and "${writer}" writes.`,
  ];
}

export function checkDispatch(value: unknown, rules: Rules): TeamPlan {
  const { team, forced } = rules;
  const dispatch = parseProposal(dispatchSchema, value);
  const jobs = checkGraph(dispatch.jobs, 'job');
  const writers = jobs.filter(({ access }) => access === 'write');
  const writerIds = writers.map(({ id }) => id);
  const [overlap] = team.policy.parallelWriters ? [] : unorderedPairs(writers);
  const review = writers.length > 0 && team.reviewer ? [team.reviewer, team.leadWriter] : [];
  const used = new Set([...jobs.map(({ member }) => member), review[0]]);
  const room = roomForJobs(rules);
  assertNoProblems([
    ...jobs.flatMap((job) => problemsOf(job, team, writerIds)),
    overlap &&
      `"${overlap[0].id}" and "${overlap[1].id}" both write, and this team has no parallel writers: one must depend on the other.`,
    ...forced.map((name) => !used.has(name) && `The user asked for ${name}, which has no job.`),
    jobs.length > room && `The budget has room for ${count(room, 'job')}, and the plan has ${jobs.length}.`,
  ]);
  return {
    summary: dispatch.summary,
    jobs: jobs.map((job) => ({ ...job, route: memberNamed(team, job.member).route })),
    review: review.map((member) => ({ member, route: memberNamed(team, member).route })),
  };
}

export function leadWriterAlone({ team, title }: TeamRun, problem: string): Dispatch {
  const job = { id: 'work', title: oneLine(title, 72), task: 'Do all that the request asks for.' };
  return {
    summary: `The Lead Writer takes the whole request, for want of a valid plan: ${oneLine(problem, 2000)}`,
    jobs: [{ ...job, member: team.leadWriter, access: 'write', dependsOn: [] }],
  };
}
