import * as z from 'zod';
import { managedLabel } from '../../domain/labels.ts';
import { pullRequestFields, pullRequestSchema } from './fields.ts';
import type { GitHub } from './gh.ts';
import { literal } from './graphql.ts';
import { readList } from './lists.ts';

const titledSchema = pullRequestSchema.extend({ title: z.string() });

export type TitledPullRequest = z.infer<typeof titledSchema>;

/** The open pull requests that Locus made. */
export function listManagedPullRequests(github: GitHub): Promise<TitledPullRequest[]> {
  const filter = `states: OPEN, labels: ${literal([managedLabel])}`;
  return readList(github, {
    name: 'pullRequests',
    filter,
    fields: `${pullRequestFields} title`,
    node: titledSchema,
  });
}
