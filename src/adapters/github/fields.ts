// The selections that several queries share, each beside the schema that reads it.
import * as z from 'zod';
import type { IssueSummary } from '../../domain/issue.ts';
import type { PullRequest } from '../../domain/pull-request.ts';
import { nodesOf } from './pages.ts';

export const stateSchema = z
  .string()
  .toLowerCase()
  .pipe(z.enum(['open', 'closed']));

export const actorFields = '__typename login';
/** A login as REST spells it, so that a bot is never taken for the person of the same name. */
export const actorSchema = z
  .object({ __typename: z.string(), login: z.string() })
  .nullable()
  .transform((actor) => (actor?.__typename === 'Bot' ? `${actor.login}[bot]` : (actor?.login ?? 'ghost')));

export const labelFields = 'labels(first: 100) { nodes { name } }';
export const labelsSchema = nodesOf(z.object({ name: z.string() }).transform(({ name }) => name));

export const summaryFields = `id number title state url ${labelFields} milestone { number title }`;
export const summarySchema = z.object({
  id: z.string(),
  number: z.int(),
  title: z.string(),
  state: stateSchema,
  url: z.string(),
  labels: labelsSchema,
  milestone: z
    .object({ number: z.int(), title: z.string() })
    .nullable()
    .transform((milestone) => milestone ?? undefined),
}) satisfies z.ZodType<IssueSummary>;

export const pullRequestFields = 'id number url head: headRefName draft: isDraft state';
export const pullRequestSchema = z.object({
  id: z.string(),
  number: z.int(),
  url: z.string(),
  head: z.string(),
  draft: z.boolean(),
  state: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['open', 'closed', 'merged'])),
}) satisfies z.ZodType<PullRequest>;
