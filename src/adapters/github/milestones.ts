import * as z from 'zod';
import type { IssueSummary } from '../../domain/issue.ts';
import { limits } from '../../domain/posts.ts';
import { findSprint, type Milestone } from '../../domain/sprint.ts';
import { oneLine } from '../../domain/text.ts';
import { labelFields, stateSchema, summarySchema } from './fields.ts';
import type { GitHub } from './gh.ts';
import { literal, queryRepository } from './graphql.ts';
import { allPages, type Page, pageInfo, pageOf } from './pages.ts';
import { isRefusal, rest } from './request.ts';

type Member = Pick<IssueSummary, 'id' | 'number' | 'state' | 'labels'>;
export type MilestoneWithMembers = Milestone & { issues: Member[] };

const memberFields = `nodes { id number state ${labelFields} } ${pageInfo}`;
const membersSchema = pageOf(summarySchema.pick({ id: true, number: true, state: true, labels: true }));

const milestoneFields = 'number title description state url dueOn';
const milestoneSchema = z.object({
  number: z.int(),
  title: z.string(),
  description: z
    .string()
    .nullable()
    .transform((text) => text ?? ''),
  state: stateSchema,
  url: z.string(),
  dueOn: z
    .string()
    .nullable()
    .transform((time) => time?.slice(0, 10)),
});

/** Whether closed milestones are wanted too. */
interface Scope {
  all?: boolean;
}

function readAll<T>(
  github: GitHub,
  { all }: Scope,
  size: number,
  fields: string,
  schema: z.ZodType<T>,
): Promise<T[]> {
  return allPages(async (after) => {
    const filter = `states: ${all ? '[OPEN, CLOSED]' : 'OPEN'}, orderBy: { field: NUMBER, direction: ASC }`;
    const selection = `milestones(${filter}, first: ${size}, after: ${literal(after)}) { nodes { ${fields} } ${pageInfo} }`;
    return (await queryRepository(github, selection, z.object({ milestones: pageOf(schema) }))).milestones;
  });
}

export function listMilestones(github: GitHub, scope: Scope = {}): Promise<Milestone[]> {
  return readAll(github, scope, 100, milestoneFields, milestoneSchema);
}

type FirstPage = Milestone & { issues: Page<Member> };

/** Milestones with the state and labels of their first 100 issues, and none of their text. */
export function readFirstPages(github: GitHub, scope: Scope): Promise<FirstPage[]> {
  // 25 milestones of 100 issues of 100 labels is half of the nodes that one query may ask for.
  const fields = `${milestoneFields} issues(first: 100) { ${memberFields} }`;
  return readAll(github, scope, 25, fields, milestoneSchema.extend({ issues: membersSchema }));
}

export async function withAllMembers(github: GitHub, milestone: FirstPage): Promise<MilestoneWithMembers> {
  const schema = z.object({ milestone: z.object({ issues: membersSchema }) });
  const issues = await allPages(async (after) => {
    const page = `issues(first: 100, after: ${literal(after)}) { ${memberFields} }`;
    return (await queryRepository(github, `milestone(number: ${milestone.number}) { ${page} }`, schema))
      .milestone.issues;
  }, milestone.issues);
  return { ...milestone, issues };
}

export async function readMilestones(github: GitHub, scope: Scope = {}): Promise<MilestoneWithMembers[]> {
  const milestones = await readFirstPages(github, scope);
  return Promise.all(milestones.map((milestone) => withAllMembers(github, milestone)));
}

/** The open milestone that a user named. */
export async function readMilestone(github: GitHub, name: string): Promise<MilestoneWithMembers> {
  return withAllMembers(github, findSprint(name, await readFirstPages(github, {})));
}

const createdSchema = z
  .looseObject({ html_url: z.string(), due_on: z.string().nullable() })
  .transform((milestone): unknown => ({ ...milestone, url: milestone.html_url, dueOn: milestone.due_on }))
  .pipe(milestoneSchema);

/** Creates a milestone, or gives the one, open or closed, that has the title already. */
export async function createMilestone(
  github: GitHub,
  { title, description, dueOn }: Pick<Milestone, 'title' | 'dueOn'> & { description?: string },
): Promise<{ milestone: Milestone; created: boolean }> {
  // At noon, the day is the same in the time zone by which GitHub rounds it.
  const body = { title, description, due_on: dueOn && `${dueOn}T12:00:00Z` };
  try {
    return {
      milestone: await rest(github, { method: 'POST', path: 'milestones', body }, createdSchema),
      created: true,
    };
  } catch (error) {
    if (!isRefusal(error, 422, /already_exists/)) throw error;
    const wanted = oneLine(title, limits.title).toLowerCase();
    const milestone = (await listMilestones(github, { all: true })).find(
      (one) => one.title.toLowerCase() === wanted,
    );
    if (!milestone) throw error;
    return { milestone, created: false };
  }
}

export async function closeMilestone(github: GitHub, number: number): Promise<void> {
  await rest(
    github,
    { method: 'PATCH', path: `milestones/${number}`, body: { state: 'closed' } },
    z.unknown(),
  );
}
