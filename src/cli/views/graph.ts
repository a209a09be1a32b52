import { criticalPath, findCycle, type GraphNode } from '../../domain/graph.ts';
import { oneLine, paragraphs } from '../../domain/text.ts';
import { table } from './table.ts';

interface ShownNode extends GraphNode {
  title: string;
  /** A few words beside the title, such as a status. */
  note?: string;
}

/** A row for each node with what it waits for, then the critical path. `name` spells an id. */
export function renderGraph(nodes: readonly ShownNode[], name = (id: string): string => `#${id}`): string {
  const cycle = findCycle(nodes);
  const path = cycle ? [] : criticalPath(nodes);
  const critical = new Set(path);
  const rows = nodes.map(({ id, title, note, dependsOn }) => [
    critical.has(id) ? '*' : '',
    name(id),
    oneLine(title, 60),
    note,
    dependsOn.length > 0 ? `after ${dependsOn.map(name).join(', ')}` : '',
  ]);
  const verdict = cycle
    ? `Cycle: ${[...cycle, ...cycle.slice(0, 1)].map(name).join(' needs ')}. Remove one of these dependencies.`
    : `* Critical path: ${path.map(name).join(' → ')} (${path.length} of ${nodes.length})`;
  return paragraphs(table(rows), nodes.length > 0 && verdict);
}
