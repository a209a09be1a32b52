import * as z from 'zod';
import { LocusError } from './errors.ts';
import { findCycle, type GraphNode, withDependents } from './graph.ts';

// What a planner's and a dispatcher's graphs have in common. The words go to a model, or to the person who edits.

export const maxProposed = 100;

export function parseProposal<Proposal>(schema: z.ZodType<Proposal>, value: unknown): Proposal {
  if (value === undefined) throw new LocusError('There was no structured answer.');
  const { data, error } = schema.safeParse(value);
  if (error) throw new LocusError(z.prettifyError(error));
  return data;
}

export function assertNoProblems(problems: (string | false | undefined)[]): void {
  const found = [...new Set(problems.filter(Boolean))];
  if (found.length > 0) throw new LocusError(found.slice(0, 20).join('\n'));
}

/** Checks a graph, and returns its nodes in the given order, but each behind its dependencies. */
export function checkGraph<Node extends GraphNode>(nodes: readonly Node[], noun: string): Node[] {
  assertNoProblems([
    nodes.length === 0 && `There must be at least one ${noun}.`,
    nodes.length > maxProposed && `There are ${nodes.length} ${noun}s, and ${maxProposed} is the most.`,
  ]);
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const cycle = findCycle(nodes);
  assertNoProblems([
    ...nodes.flatMap((node) => [
      byId.get(node.id) !== node && `The id "${node.id}" is used more than once.`,
      ...node.dependsOn.map(
        (other) => !byId.has(other) && `"${node.id}" depends on "${other}", and no ${noun} has that id.`,
      ),
    ]),
    cycle && `The dependencies form a cycle: ${[...cycle, cycle[0]].join(' → ')}.`,
  ]);

  const ordered = new Set<Node>();
  const place = (node: Node | undefined): void => {
    if (!node || ordered.has(node)) return;
    for (const other of node.dependsOn) place(byId.get(other));
    ordered.add(node);
  };
  for (const node of nodes) place(node);
  return [...ordered];
}

/** The pairs that may run at once, in a graph that is in dependency order. */
export function unorderedPairs<Node extends GraphNode>(nodes: readonly Node[]): [Node, Node][] {
  return nodes.flatMap((first, index) => {
    const behind = withDependents(nodes, [first.id]);
    return nodes.slice(index).flatMap((second) => (behind.has(second.id) ? [] : [[first, second]]));
  });
}
