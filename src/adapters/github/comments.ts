import * as z from 'zod';
import { hasMarker, withMarker } from '../../domain/posts.ts';
import type { GitHub } from './gh.ts';
import { queryRepository } from './graphql.ts';
import { selectPage } from './lists.ts';
import { allPages, pageOf } from './pages.ts';
import { type Once, rest } from './request.ts';

const posts = {
  name: 'comments',
  fields: 'body viewerDidAuthor',
  node: z.object({ body: z.string(), viewerDidAuthor: z.boolean() }),
};
const postsSchema = z.object({ issueOrPullRequest: z.object({ comments: pageOf(posts.node) }) });

async function isPosted(github: GitHub, number: number, key: string): Promise<boolean> {
  const comments = await allPages(async (after) => {
    const page = selectPage(posts, after);
    const fields = `issueOrPullRequest(number: ${number}) { ... on Issue { ${page} } ... on PullRequest { ${page} } }`;
    return (await queryRepository(github, fields, postsSchema)).issueOrPullRequest.comments;
  });
  return comments.some(({ body, viewerDidAuthor }) => viewerDidAuthor && hasMarker(body, key));
}

/** Comments on an issue or a pull request, once. */
export async function postComment(
  github: GitHub,
  { number, body, key, retried }: { number: number; body: string } & Once,
): Promise<void> {
  if (retried && (await isPosted(github, number, key))) return;
  const path = `issues/${number}/comments`;
  await rest(github, { method: 'POST', path, body: { body: withMarker(body, key) } }, z.unknown());
}
