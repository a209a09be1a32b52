import * as z from 'zod';
import type { IssueSummary } from '../../domain/issue.ts';
import { limits } from '../../domain/posts.ts';
import type { Milestone } from '../../domain/sprint.ts';
import { oneLine } from '../../domain/text.ts';
import { labelFields, stateSchema, summarySchema } from './fields.ts';
import type { GitHub } from './gh.ts';
import { literal, queryRepository } from './graphql.ts';
import { allPages, pageInfo, pageOf } from './pages.ts';
import { isRefusal, rest } from './request.ts';

type Member = Pick<IssueSummary, 'id' | 'number' | 'state' | 'labels'>;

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

/** Milestones with the state and labels of all their issues, and none of their text. `choose` saves paging the rest. */
export async function readMilestones(
  github: GitHub,
  { all, choose }: Scope & { choose?: <T extends Milestone>(milestones: T[]) => T[] } = {},
): Promise<(Milestone & { issues: Member[] })[]> {
  // 25 milestones of 100 issues of 100 labels is half of the nodes that one query may ask for.
  const fields = `${milestoneFields} issues(first: 100) { ${memberFields} }`;
  const milestones = await readAll(
    github,
    { all },
    25,
    fields,
    milestoneSchema.extend({ issues: membersSchema }),
  );
  return Promise.all(
    (choose?.(milestones) ?? milestones).map(async (milestone) => ({
      ...milestone,
      issues: await allPages(async (after) => {
        const more = `milestone(number: ${milestone.number}) { issues(first: 100, after: ${literal(after)}) { ${memberFields} } }`;
        const schema = z.object({ milestone: z.object({ issues: membersSchema }) });
        return (await queryRepository(github, more, schema)).milestone.issues;
      }, milestone.issues),
    })),
  );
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
