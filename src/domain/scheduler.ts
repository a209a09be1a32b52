import { type GraphNode, longestChains } from './graph.ts';

/** `finished` frees a job's dependents; `stuck` holds them back until a person steps in. */
export type Standing = 'waiting' | 'running' | 'finished' | 'stuck';

/** The jobs to start now: those whose dependencies have finished, longest remaining path first. */
export function jobsToStart<Job extends GraphNode>(
  jobs: readonly Job[],
  standing: (id: string) => Standing,
  freeSlots: number,
): Job[] {
  if (freeSlots <= 0) return [];
  const known = new Set(jobs.map(({ id }) => id));
  const waiting = jobs.filter(({ id }) => standing(id) === 'waiting');
  const ready = waiting.filter(({ dependsOn }) =>
    dependsOn.every((id) => !known.has(id) || standing(id) === 'finished'),
  );
  const chains = longestChains(waiting);
  const ahead = ({ id }: Job): number => chains.get(id)?.length ?? 0;
  return ready.toSorted((a, b) => ahead(b) - ahead(a)).slice(0, freeSlots);
}
