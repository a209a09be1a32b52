import * as z from 'zod';
import { managedLabel } from '../../domain/labels.ts';
import { autoLabel, type Survey } from '../../domain/watch/state.ts';
import { shortHash } from '../hash.ts';
import { labelFields, labelsSchema, stateSchema } from './fields.ts';
import type { GitHub } from './gh.ts';
import { literal, queryRepository } from './graphql.ts';
import { readList, selectPage } from './lists.ts';
import { nodesOf, pageOf } from './pages.ts';

const counted = z.object({ totalCount: z.int() });

const labelled = (label: string): string => `states: OPEN, labels: ${literal([label])}`;

// `updatedAt` counts in seconds and misses checks and conflicts, so more goes into a stamp.
const issueList = {
  name: 'issues',
  filter: labelled(autoLabel),
  fields: `number updatedAt ${labelFields}`,
  node: z.object({ number: z.int(), updatedAt: z.string(), labels: labelsSchema }),
};

const pullRequestList = {
  name: 'pullRequests',
  filter: labelled(managedLabel),
  fields: `number updatedAt viewerDidAuthor headRefOid mergeable comments { totalCount } reviews { totalCount }
    closingIssuesReferences(first: 100) { nodes { state } }
    commits(last: 1) { nodes { commit { statusCheckRollup { state } } } }`,
  node: z.object({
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
};

/** One request for up to 100 pull requests and 100 issues. */
export async function survey(github: GitHub): Promise<Survey> {
  const first = await queryRepository(
    github,
    `${selectPage(issueList)} ${selectPage(pullRequestList)} open: issues(states: OPEN) { totalCount }`,
    z.object({ issues: pageOf(issueList.node), pullRequests: pageOf(pullRequestList.node), open: counted }),
  );
  const issues = await readList(github, issueList, first.issues);
  const pullRequests = await readList(github, pullRequestList, first.pullRequests);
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
