import { createHash } from 'node:crypto';
import * as z from 'zod';
import { managedLabel } from '../../domain/labels.ts';
import { hasMarker, withMarker } from '../../domain/posts.ts';
import type { PullRequest } from '../../domain/pull-request.ts';
import { fullName } from '../../domain/repository.ts';
import { pullRequestFields, pullRequestSchema } from './fields.ts';
import { expectPost, type GitHub } from './gh.ts';
import { literal, mutate, queryRepository } from './graphql.ts';
import { nodesOf } from './pages.ts';
import { changeLabels } from './labels.ts';
import { isRefusal, rest } from './request.ts';

interface Content {
  /** A branch, or `owner:branch` for one in a fork. */
  head: string;
  base: string;
  title: string;
  /** Its end is cut when it is too long, so `Closes #N` belongs near the start. */
  body: string;
  draft: boolean;
}

interface Options extends Content {
  /** The pull request, when an earlier call or read gave it. */
  known?: PullRequest;
  /** Whether an earlier try may have got through. */
  retried: boolean;
}

const createdSchema = z
  .object({
    node_id: z.string(),
    number: z.int(),
    html_url: z.string(),
    draft: z.boolean().default(false),
    head: z.object({ ref: z.string() }),
  })
  .transform(({ node_id: id, number, html_url: url, head, draft }): PullRequest => ({
    id,
    number,
    url,
    head: head.ref,
    draft,
    state: 'open',
  }));

const candidateSchema = pullRequestSchema.extend({
  body: z.string(),
  isCrossRepository: z.boolean(),
  headRepositoryOwner: z.object({ login: z.string() }).nullable(),
});

/** The open pull request from `head`, else the one that this very write made and someone has closed since. */
async function find(github: GitHub, head: string, key: string): Promise<PullRequest | undefined> {
  const [branch, owner] = head.split(':').toReversed();
  const fields = `pullRequests(headRefName: ${literal(branch)}, last: 100) {
    nodes { ${pullRequestFields} body isCrossRepository headRepositoryOwner { login } } }`;
  const { pullRequests } = await queryRepository(
    github,
    fields,
    z.object({ pullRequests: nodesOf(candidateSchema) }),
  );
  const ours = pullRequests.filter(({ isCrossRepository, headRepositoryOwner }) =>
    owner ? headRepositoryOwner?.login.toLowerCase() === owner.toLowerCase() : !isCrossRepository,
  );
  const found =
    ours.find(({ state }) => state === 'open') ?? ours.findLast(({ body }) => hasMarker(body, key));
  return found && pullRequestSchema.parse(found);
}

async function create(github: GitHub, content: Content): Promise<PullRequest> {
  try {
    return await rest(github, { method: 'POST', path: 'pulls', body: content }, createdSchema);
  } catch (error) {
    if (!content.draft || !isRefusal(error, 422, /draft pull requests are not supported/i)) throw error;
    return create(github, { ...content, draft: false });
  }
}

async function update(
  github: GitHub,
  known: PullRequest,
  { title, body, draft }: Content,
): Promise<PullRequest> {
  const input = { pullRequestId: known.id };
  const select = `pullRequest { ${pullRequestFields} }`;
  const toggle = {
    name: draft ? 'convertPullRequestToDraft' : 'markPullRequestReadyForReview',
    input,
    select,
  };
  const results = await mutate(
    github,
    [
      { name: 'updatePullRequest', input: { ...input, title, body }, select },
      ...(draft === known.draft ? [] : [toggle]),
    ],
    z.object({ pullRequest: pullRequestSchema.nullable() }).nullable(),
    // Drafts are not offered on every plan, nor for a closed pull request. The result says what it is now.
    ({ type, path }) => type === 'UNPROCESSABLE' && path[0] === 'm1',
  );
  return results.findLast((result) => result?.pullRequest)?.pullRequest ?? known;
}

async function markManaged(github: GitHub, { id }: PullRequest): Promise<void> {
  try {
    await changeLabels(github, [{ id, add: [managedLabel], remove: [] }]);
  } catch (error) {
    // Whoever contributes from a fork may open a pull request, but not label it.
    if (!isRefusal(error, 403) && !isRefusal(error, 404)) throw error;
  }
}

/** Says that the pull request is about to be opened or updated. */
export function expectSave(github: GitHub, how: 'open' | 'update'): void {
  expectPost(github, how === 'open' ? `repos/${fullName(github.repository)}/pulls` : 'graphql');
}

/** Opens the pull request from `head` (two requests), or updates it (one). Never opens a second. */
export async function savePullRequest(github: GitHub, options: Options): Promise<PullRequest> {
  const { head, base, title, body, draft, known, retried } = options;
  const key = `pull-request-${createHash('sha256').update(body).digest('hex').slice(0, 12)}`;
  const content = { head, base, title, body: withMarker(body, key), draft };
  if (known) return update(github, known, content);

  const open = async (): Promise<PullRequest> => {
    const earlier = retried ? await find(github, head, key) : undefined;
    if (earlier) return update(github, earlier, content);
    try {
      return await create(github, content);
    } catch (error) {
      const existing = isRefusal(error, 422, /already exists/) && (await find(github, head, key));
      if (!existing) throw error;
      return update(github, existing, content);
    }
  };
  const opening = open();
  expectPost(github, 'graphql');
  const pullRequest = await opening;
  await markManaged(github, pullRequest);
  return pullRequest;
}
