export interface GraphNode {
  id: string;
  dependsOn: readonly string[];
}

// A dependency that is not in the graph is ignored throughout.

function dependentsById(nodes: readonly GraphNode[]): Map<string, string[]> {
  const dependents = new Map<string, string[]>(nodes.map(({ id }) => [id, []]));
  for (const { id, dependsOn } of nodes) {
    for (const dependency of new Set(dependsOn)) dependents.get(dependency)?.push(id);
  }
  return dependents;
}

/** Ids with each after its dependencies. Nodes on or behind a cycle are left out. */
export function topologicalOrder(nodes: readonly GraphNode[]): string[] {
  const dependents = dependentsById(nodes);
  const waits = new Map(
    nodes.map(({ id, dependsOn }) => [id, new Set(dependsOn.filter((other) => dependents.has(other)))]),
  );
  const order = nodes.map(({ id }) => id).filter((id) => waits.get(id)?.size === 0);
  for (const id of order) {
    for (const dependent of dependents.get(id) ?? []) {
      const wait = waits.get(dependent);
      if (wait?.delete(id) && wait.size === 0) order.push(dependent);
    }
  }
  return order;
}

/** One cycle, in which each id depends on the next and the last on the first. */
export function findCycle(nodes: readonly GraphNode[]): string[] | undefined {
  const sorted = new Set(topologicalOrder(nodes));
  const stuck = new Map(nodes.filter(({ id }) => !sorted.has(id)).map((node) => [node.id, node]));
  const walk = new Set<string>();
  let [id] = stuck.keys();
  while (id !== undefined && !walk.has(id)) {
    walk.add(id);
    id = stuck.get(id)?.dependsOn.find((dependency) => stuck.has(dependency));
  }
  return id === undefined ? undefined : [...walk].slice([...walk].indexOf(id));
}

/** For each node, the longest chain that starts with it: its length, and the node that comes next. */
export function longestChains(
  nodes: readonly GraphNode[],
  weight: (id: string) => number = () => 1,
): Map<string, { length: number; next?: string }> {
  const dependents = dependentsById(nodes);
  const chains = new Map<string, { length: number; next?: string }>();
  for (const id of topologicalOrder(nodes).toReversed()) {
    const next = longest(dependents.get(id) ?? [], chains);
    chains.set(id, { length: weight(id) + (next === undefined ? 0 : (chains.get(next)?.length ?? 0)), next });
  }
  return chains;
}

function longest(ids: string[], chains: Map<string, { length: number }>): string | undefined {
  const lengthOf = (id: string): number => chains.get(id)?.length ?? 0;
  return ids.toSorted((a, b) => lengthOf(b) - lengthOf(a))[0];
}

/** The chain that no number of slots can shorten. */
export function criticalPath(nodes: readonly GraphNode[], weight?: (id: string) => number): string[] {
  const chains = longestChains(nodes, weight);
  const path: string[] = [];
  let id = longest(topologicalOrder(nodes), chains);
  for (; id !== undefined; id = chains.get(id)?.next) path.push(id);
  return path;
}

function reach(start: readonly string[], neighbours: (id: string) => readonly string[]): Set<string> {
  const found = new Set(start);
  for (const id of found) for (const neighbour of neighbours(id)) found.add(neighbour);
  return found;
}

/** The given ids and all that depend on them, directly or not. */
export function withDependents(nodes: readonly GraphNode[], ids: readonly string[]): Set<string> {
  const dependents = dependentsById(nodes);
  return reach(ids, (id) => dependents.get(id) ?? []);
}

/** Splits the nodes into groups that no dependency crosses, keeping their order. */
export function connectedGroups<Node extends GraphNode>(nodes: readonly Node[]): Node[][] {
  const dependents = dependentsById(nodes);
  const dependencies = new Map(nodes.map(({ id, dependsOn }) => [id, dependsOn]));
  const neighbours = (id: string): string[] =>
    [...(dependents.get(id) ?? []), ...(dependencies.get(id) ?? [])].filter((other) => dependents.has(other));
  const groups = new Map<string, Node[]>();
  for (const node of nodes) {
    const group = groups.get(node.id) ?? [];
    if (group.length === 0) for (const id of reach([node.id], neighbours)) groups.set(id, group);
    group.push(node);
  }
  return [...new Set(groups.values())];
}

/** Mermaid source. Labels are written as character codes where they could be read as markup. */
export function mermaid(nodes: readonly (GraphNode & { label: string })[]): string {
  const names = new Map(nodes.map(({ id }, index) => [id, `n${index}`]));
  const escape = (label: string): string =>
    label.replaceAll(/[^\p{L}\p{N} ,.'-]/gu, (character) => `#${character.codePointAt(0)};`);
  const boxes = nodes.map(({ id, label }) => `  ${names.get(id)}["${escape(label)}"]`);
  const arrows = nodes.flatMap(({ id, dependsOn }) =>
    dependsOn
      .filter((other) => names.has(other))
      .map((other) => `  ${names.get(other)} --> ${names.get(id)}`),
  );
  return ['graph LR', ...boxes, ...arrows].join('\n');
}
