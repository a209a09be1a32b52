import * as z from 'zod';
import { LocusError, TransientError } from '../../domain/errors.ts';
import { parseJson } from '../../domain/json.ts';
import { fitBody, limits } from '../../domain/posts.ts';
import { type Environment, fullName } from '../../domain/repository.ts';
import { createRedactor } from '../../domain/secrets.ts';
import { oneLine } from '../../domain/text.ts';
import { ghApi, type GitHub, loggedOut, type Reply } from './gh.ts';
import { assertNotPaused, pause, speaksOfLimit } from './rate-limit.ts';

interface Request {
  method: 'POST' | 'PATCH';
  path: string;
  body: object;
}

/** Makes a write safe to repeat. `key` goes into its marker; `retried` says that an earlier try may have got through. */
export interface Once {
  key: string;
  retried: boolean;
}

/** GitHub understood a request and said no. A GraphQL error gets the status that REST would give it. */
export class RefusedError extends LocusError {
  readonly status: number;

  constructor(github: GitHub, status: number, reason: string) {
    const name = fullName(github.repository);
    const advice =
      status === 403
        ? ` Check that the account in \`gh auth status\` may write to ${name}.`
        : status === 404
          ? ` Check that it exists in ${name}, and that the account in \`gh auth status\` may see it.`
          : '';
    super(`GitHub refused: ${oneLine(reason, 400).replace(/\.$/, '')}.${advice}`);
    this.status = status;
  }
}

export function isRefusal(error: unknown, status: number, reason = /./): boolean {
  return error instanceof RefusedError && error.status === status && reason.test(error.message);
}

/** All prose on its way to GitHub passes here, to lose its secrets and then to fit GitHub's limits. */
function serialize(body: object, env: Environment): string {
  const redact = createRedactor(env);
  return JSON.stringify(body, (key, value: unknown) => {
    if (typeof value !== 'string' || !['title', 'body', 'description'].includes(key)) return value;
    const text = key === 'title' ? oneLine(redact(value), limits.title) : fitBody(redact(value));
    // A cut can leave half of a character behind.
    return text.replaceAll(/\p{Surrogate}/gu, '');
  });
}

const detailSchema = z.object({ message: z.string(), field: z.string(), code: z.string() }).partial();
const faultSchema = z.object({ message: z.string(), errors: z.array(z.string().or(detailSchema)).catch([]) });

function reasonOf(reply: Reply): string {
  const fault = faultSchema.safeParse(parseJson(reply.text)).data;
  if (!fault) return `HTTP ${reply.status}`;
  const details = fault.errors.map((error) =>
    typeof error === 'string' ? error : (error.message ?? `${error.field} ${error.code}`),
  );
  return [fault.message, ...details].join(': ');
}

/** One request, with no retry. It throws for any reply but a success. */
export async function send(github: GitHub, { method, path, body }: Request): Promise<Reply> {
  const { host } = github.repository;
  assertNotPaused(host);
  const reply = await ghApi(github, ['--method', method, path], serialize(body, github.env));
  const { status, headers } = reply;
  // A renamed repository answers at `repositories/<id>`. gh follows by itself, but cannot send a body twice.
  const moved = status === 307 && /repositories\/\d+.*/.exec(headers.location ?? '')?.[0];
  if (moved && moved !== path) return send(github, { method, path: moved, body });
  if (status < 300) return reply;
  if (status === 401) throw loggedOut(github);
  const reason = reasonOf(reply);
  if (status === 429 || headers['retry-after'] || speaksOfLimit(reason)) throw pause(host, reply);
  if (status >= 500 || status === 408)
    throw new TransientError(`${host} answered ${status}. Try again in a moment.`);
  throw new RefusedError(github, status, reason);
}

export function parseReply<T>(reply: Reply, schema: z.ZodType<T>): T {
  const json = parseJson(reply.text);
  if (json === undefined) throw new TransientError("GitHub's answer was cut short. Try again in a moment.");
  return parseData(json, schema);
}

export function parseData<T>(data: unknown, schema: z.ZodType<T>): T {
  const result = schema.safeParse(data);
  if (result.success) return result.data;
  throw new Error(`GitHub's answer has an unexpected shape: ${oneLine(z.prettifyError(result.error))}`);
}

/** A REST request whose `path` starts inside the repository, as in `pulls/7`. */
export async function rest<T>(github: GitHub, request: Request, schema: z.ZodType<T>): Promise<T> {
  const path = `repos/${fullName(github.repository)}/${request.path}`;
  return parseReply(await send(github, { ...request, path }), schema);
}
