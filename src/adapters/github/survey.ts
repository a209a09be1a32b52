import * as z from 'zod';
import { managedLabel } from '../../domain/labels.ts';
import { autoLabel, type Survey } from '../../domain/watch/state.ts';
import { shortHash } from '../hash.ts';
import { labelFields, labelsSchema, stateSchema } from './fields.ts';
import type { GitHub } from './gh.ts';
import { literal, queryRepository } from './graphql.ts';
import { allPages, nodesOf, pageInfo, pageOf } from './pages.ts';

const counted = z.object({ totalCount: z.int() });

// `updatedAt` counts in seconds and misses checks and conflicts, so more goes into a stamp.
const selections = {
  issues: [autoLabel, `number updatedAt ${labelFields}`],
  pullRequests: [
    managedLabel,
    `number updatedAt viewerDidAuthor headRefOid mergeable comments { totalCount } reviews { totalCount }
    closingIssuesReferences(first: 100) { nodes { state } }
    commits(last: 1) { nodes { commit { statusCheckRollup { state } } } }`,
  ],
} as const;

const issuesSchema = pageOf(z.object({ number: z.int(), updatedAt: z.string(), labels: labelsSchema }));
const pullRequestsSchema = pageOf(
  z.object({
    number: z.int(),
    updatedAt: z.string(),
    viewerDidAuthor: z.boolean(),
    headRefOid: z.string(),
    // It is unknown for a while whenever the base moves, and that is no news.
    mergeable: z.string().transform((state) => state !== 'CONFLICTING'),
    comments: counted,
    reviews: counted,
    // An issue that the token may not see is null, and may well be open.
    closingIssuesReferences: z
      .object({ nodes: z.array(z.object({ state: stateSchema }).nullable()) })
      .nullable(),
    commits: nodesOf(
      z.object({ commit: z.object({ statusCheckRollup: z.object({ state: z.string() }).nullable() }) }),
    ),
  }),
);

function select(name: keyof typeof selections, after?: string): string {
  const [label, fields] = selections[name];
  return `${name}(states: OPEN, labels: ${literal([label])}, first: 100, after: ${literal(after)}) {
    nodes { ${fields} } ${pageInfo} }`;
}

/** One request for up to 100 pull requests and 100 issues. */
export async function survey(github: GitHub): Promise<Survey> {
  const first = await queryRepository(
    github,
    `${select('issues')} ${select('pullRequests')} open: issues(states: OPEN) { totalCount }`,
    z.object({ issues: issuesSchema, pullRequests: pullRequestsSchema, open: counted }),
  );
  const more = async <T>(name: keyof typeof selections, schema: z.ZodType<T>, after?: string): Promise<T> =>
    (await queryRepository(github, `page: ${select(name, after)}`, z.object({ page: schema }))).page;
  const issues = await allPages((after) => more('issues', issuesSchema, after), first.issues);
  const pullRequests = await allPages(
    (after) => more('pullRequests', pullRequestsSchema, after),
    first.pullRequests,
  );
  return {
    openIssues: first.open.totalCount,
    items: [
      ...pullRequests
        .filter(({ viewerDidAuthor }) => viewerDidAuthor)
        .map((node) => {
          const { number } = node;
          const closes = node.closingIssuesReferences?.nodes ?? [];
          const abandoned = closes.length > 0 && closes.every((issue) => issue?.state === 'closed');
          return { number, kind: 'pull-request', stamp: shortHash(node), abandoned } as const;
        }),
      ...issues.map((node) => ({ number: node.number, kind: 'issue', stamp: shortHash(node) }) as const),
    ],
  };
}
