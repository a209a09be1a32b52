import { setTimeout as sleep } from 'node:timers/promises';
import { startWorld, type World, type WorldOptions } from '../test/support/world.ts';

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
export const seconds = (ms: number) => `${(ms / 1000).toFixed(2)} s`;

export function report(work: string, measured: string, target = '') {
  console.log(`| ${work} | ${measured} | ${target} |`);
}

/** A world with 100 ms for each GitHub request and git connection, as a user has it after `locus init`. */
export async function inWorld<T>(options: WorldOptions, work: (world: World) => Promise<T>) {
  const world = await startWorld({ latencyMs: 100, ...options });
  try {
    await world.locus('init');
    return await work(world);
  } finally {
    await world.close();
  }
}

/** Each agent takes its issue's time, and writes a file of its own. */
export function scriptDurations(world: World, duration: (issue: number) => number) {
  world.agent.script(async (call) => {
    const issue = world.issueOf(call);
    await sleep(duration(issue));
    call.write(`issue-${issue}.txt`, `Work on #${issue}\n`);
  });
}

export async function timed(world: World, ...args: string[]) {
  const [requests, calls] = [world.github.requests.length, world.agent.calls.length];
  const { exitCode, durationMs, all, stdout } = await world.locus(...args);
  if (exitCode !== 0) throw new Error(`locus ${args.join(' ')} exited with ${exitCode}:\n${all}`);
  const agentMs = world.agent.calls
    .slice(calls)
    .reduce((sum, call) => sum + call.endedAt! - call.startedAt, 0);
  return {
    stdout,
    wallMs: durationMs,
    overheadMs: durationMs - agentMs,
    requests: world.github.requests.length - requests,
  };
}

export async function runNewIssue(world: World) {
  return timed(world, 'run', String(world.github.addIssue({ title: 'One issue' }).number));
}

/** `dependencies` holds, for each issue, the places of those before it that it needs. Returns the first number. */
export function addSprint(world: World, milestone: string, dependencies: number[][]) {
  const numbers: number[] = [];
  for (const [place, needs] of dependencies.entries()) {
    const body = `Depends on: ${needs.map((other) => `#${numbers[other]}`).join(', ') || 'none'}`;
    numbers.push(
      world.github.addIssue({ title: `Task ${place + 1}`, body, milestone, labels: [`order:${place + 1}`] })
        .number,
    );
  }
  return numbers[0];
}

export const chains = (count: number, length: number) =>
  Array.from({ length: count * length }, (_, place) => (place < count ? [] : [place - count]));

export async function repeat<T>(times: number, work: (round: number) => Promise<T>) {
  const results: T[] = [];
  for (let round = 0; round < times; round++) results.push(await work(round));
  return results;
}
