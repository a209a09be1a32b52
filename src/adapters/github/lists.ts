import * as z from 'zod';
import type { GitHub } from './gh.ts';
import { graphql, literal, queryRepository } from './graphql.ts';
import { allPages, type Page, pageInfo, pageOf } from './pages.ts';

/** A connection, with what to select of each node and the schema that reads that. */
export interface List<T> {
  name: string;
  filter?: string;
  fields: string;
  node: z.ZodType<T>;
}

/** Selects one page, so that a larger query can bring the first. */
export function selectPage({ name, filter = '', fields }: List<unknown>, after?: string): string {
  return `${name}(first: 100, after: ${literal(after)} ${filter}) { nodes { ${fields} } ${pageInfo} }`;
}

/** Reads one of the repository's lists to its end. */
export function readList<T>(github: GitHub, list: List<T>, first?: Page<T>): Promise<T[]> {
  const schema = z.object({ page: pageOf(list.node) });
  return allPages(
    async (after) => (await queryRepository(github, `page: ${selectPage(list, after)}`, schema)).page,
    first,
  );
}

/** Reads the rest of a list of an issue, a pull request or a thread into its first page. */
export async function completeList<T>(
  github: GitHub,
  { type, id }: { type: string; id: string },
  list: List<T>,
  first: Page<T>,
): Promise<void> {
  first.nodes = await allPages(async (after) => {
    const query = `query { node(id: ${literal(id)}) { ... on ${type} { page: ${selectPage(list, after)} } } }`;
    return (await graphql(github, query, z.object({ node: z.object({ page: pageOf(list.node) }) }))).node
      .page;
  }, first);
}
