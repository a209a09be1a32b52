import * as z from 'zod';
import { managedLabel } from '../../domain/labels.ts';
import { pullRequestFields, pullRequestSchema } from './fields.ts';
import type { GitHub } from './gh.ts';
import { literal, queryRepository } from './graphql.ts';
import { allPages, pageInfo, pageOf } from './pages.ts';

const titledSchema = pullRequestSchema.extend({ title: z.string() });

export type TitledPullRequest = z.infer<typeof titledSchema>;

/** The open pull requests that Locus made. */
export function listManagedPullRequests(github: GitHub): Promise<TitledPullRequest[]> {
  return allPages(async (after) => {
    const filter = `states: OPEN, labels: ${literal([managedLabel])}, first: 100, after: ${literal(after)}`;
    const selection = `pullRequests(${filter}) { nodes { ${pullRequestFields} title } ${pageInfo} }`;
    const schema = z.object({ pullRequests: pageOf(titledSchema) });
    return (await queryRepository(github, selection, schema)).pullRequests;
  });
}
