import { topologicalOrder } from '../../../domain/graph.ts';
import { jobName } from '../../../domain/run-plan.ts';
import type { JobView } from '../../../domain/run-view.ts';
import { oneLine } from '../../../domain/text.ts';
import { type Html, markup } from './html.ts';

const box = { width: 190, height: 44 };
const pitch = { x: 240, y: 56 };

type Places = Map<string, { x: number; y: number }>;

/** Each job stands one column to the right of the last that it depends on. */
function place(jobs: JobView[]): Places {
  const dependencies = new Map(jobs.map(({ id, dependsOn }) => [id, dependsOn]));
  const filled = new Map<number, number>();
  const places: Places = new Map();
  for (const id of topologicalOrder(jobs)) {
    const after = (dependencies.get(id) ?? []).flatMap((other) => places.get(other)?.x ?? []);
    const x = Math.max(-pitch.x, ...after) + pitch.x;
    const y = filled.get(x) ?? 0;
    filled.set(x, y + pitch.y);
    places.set(id, { x, y });
  }
  return places;
}

function drawJob({ id, title, status, dependsOn }: JobView, places: Places): Html {
  const { x = 0, y = 0 } = places.get(id) ?? {};
  const middle = box.height / 2;
  const edges = dependsOn
    .flatMap((other) => places.get(other) ?? [])
    .map((from) => {
      const [left, top] = [from.x + box.width, from.y + middle];
      return markup`<path d="M${left} ${top}C${left + 30} ${top} ${x - 30} ${y + middle} ${x} ${y + middle}"/>`;
    });
  // An inner svg clips the title to its box.
  return markup`${edges}<svg x="${x}" y="${y}" width="${box.width}" height="${box.height}" class="${status}">
<title>${title}</title><rect x="1" y="1" width="${box.width - 2}" height="${box.height - 2}" rx="6"/>
<text x="10" y="18">${jobName(id)} · ${status}</text><text x="10" y="35" class="title">${oneLine(title, 25)}</text></svg>`;
}

export function drawGraph(jobs: JobView[]): Html {
  const places = place(jobs);
  const width = Math.max(0, ...[...places.values()].map(({ x }) => x + box.width));
  const height = Math.max(0, ...[...places.values()].map(({ y }) => y + box.height));
  return markup`<figure><svg width="${width}" height="${height}">${jobs.map((job) => drawJob(job, places))}</svg></figure>`;
}
