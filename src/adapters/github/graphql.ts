import * as z from 'zod';
import { LocusError, TransientError } from '../../domain/errors.ts';
import { fullName } from '../../domain/repository.ts';
import type { GitHub } from './gh.ts';
import { pause, speaksOfLimit } from './rate-limit.ts';
import { parseData, parseReply, RefusedError, send } from './request.ts';

const errorSchema = z.object({
  message: z.string(),
  type: z.string().optional(),
  path: z.array(z.string().or(z.number())).default([]),
});
const envelopeSchema = z.object({ data: z.unknown().optional(), errors: z.array(errorSchema).default([]) });

const statusByType: Record<string, number> = { NOT_FOUND: 404, FORBIDDEN: 403, INSUFFICIENT_SCOPES: 403 };

interface Options {
  variables?: Record<string, unknown>;
  /** Errors that are an answer in themselves. Their field is null in the data. */
  tolerate?: (error: z.infer<typeof errorSchema>) => boolean;
}

export async function graphql<T>(
  github: GitHub,
  query: string,
  schema: z.ZodType<T>,
  { variables, tolerate }: Options = {},
): Promise<T> {
  const { repository } = github;
  const reply = await send(github, { method: 'POST', path: 'graphql', body: { query, variables } });
  const { data, errors } = parseReply(reply, envelopeSchema);
  for (const error of errors) {
    const { type = '', message, path } = error;
    if (type.startsWith('RATE_LIMIT') || speaksOfLimit(message)) throw pause(repository.host, reply);
    if (
      /^(?:INTERNAL|SERVICE_UNAVAILABLE)$/.test(type) ||
      /^(?:something went wrong|timeout)/i.test(message)
    ) {
      throw new TransientError(`${repository.host} could not finish a request. Try again in a moment.`);
    }
    if (type === 'NOT_FOUND' && path.join() === 'repository') {
      throw new LocusError(
        `${repository.host} has no repository ${fullName(repository)} that you may see. Check \`git remote -v\` and \`gh auth status\`.`,
      );
    }
    // A list may hold what the token may not see: no fine-grained one sees a private repository's check runs.
    const isHidden = type === 'FORBIDDEN' && path.includes('nodes');
    if (!isHidden && !tolerate?.(error)) throw new RefusedError(github, statusByType[type] ?? 422, message);
  }
  return parseData(data, schema);
}

/** A value inside a query. JSON's strings, numbers and lists are also GraphQL's. */
export function literal(value: string | number | string[] | undefined): string {
  return JSON.stringify(value ?? null);
}

export function inRepository({ repository: { owner, name } }: GitHub, fields: string): string {
  return `repository(owner: ${literal(owner)}, name: ${literal(name)}) { ${fields} }`;
}

/** Reads fields of the repository. */
export async function queryRepository<T>(
  github: GitHub,
  fields: string,
  schema: z.ZodType<T>,
  options?: Options,
): Promise<T> {
  const query = `query { ${inRepository(github, fields)} }`;
  return (await graphql(github, query, z.object({ repository: schema }), options)).repository;
}

export interface Mutation {
  name: string;
  input: object;
  select?: string;
}

/** Runs mutations in one request, in order, and gives their results. */
export async function mutate<T>(
  github: GitHub,
  mutations: Mutation[],
  schema: z.ZodType<T>,
  tolerate?: Options['tolerate'],
): Promise<T[]> {
  if (mutations.length === 0) return [];
  const inputs = mutations.map(
    ({ name }, i) => `$m${i}: ${name.charAt(0).toUpperCase()}${name.slice(1)}Input!`,
  );
  const calls = mutations.map(
    ({ name, select = '__typename' }, i) => `m${i}: ${name}(input: $m${i}) { ${select} }`,
  );
  const variables = Object.fromEntries(mutations.map(({ input }, i) => [`m${i}`, input]));
  const query = `mutation(${inputs.join(', ')}) { ${calls.join(' ')} }`;
  return Object.values(await graphql(github, query, z.record(z.string(), schema), { variables, tolerate }));
}
