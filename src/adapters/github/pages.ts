import * as z from 'zod';

export interface Page<T> {
  nodes: T[];
  /** The cursor of the next page, when there is one. */
  next?: string;
}

export const pageInfo = 'pageInfo { hasNextPage endCursor }';

/** A connection's nodes. GitHub gives null in place of one that the user may not see. */
export function nodesOf<T>(node: z.ZodType<T>): z.ZodType<T[]> {
  return z
    .object({ nodes: z.array(node.nullable()) })
    .transform(({ nodes }) => nodes.filter((one) => one !== null));
}

export function pageOf<T>(node: z.ZodType<T>): z.ZodType<Page<T>> {
  return z
    .object({
      nodes: z.array(node.nullable()),
      pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
    })
    .transform(({ nodes, pageInfo: { hasNextPage, endCursor } }) => ({
      nodes: nodes.filter((one) => one !== null),
      next: hasNextPage && endCursor ? endCursor : undefined,
    }));
}

/** Reads a connection to its end, going on from `first` when a larger query has brought that. */
export async function allPages<T>(read: (after?: string) => Promise<Page<T>>, first?: Page<T>): Promise<T[]> {
  let page = first ?? (await read());
  const nodes = [...page.nodes];
  while (page.next) {
    page = await read(page.next);
    nodes.push(...page.nodes);
  }
  return nodes;
}

/** GitHub ends any request after ten seconds, so a long list goes in several. */
export function batches<T>(items: readonly T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, i) =>
    items.slice(i * size, (i + 1) * size),
  );
}
