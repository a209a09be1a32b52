import fc from 'fast-check';
import { longestChains } from '../src/domain/graph.ts';
import type { World } from '../test/support/world.ts';
import {
  addSprint,
  chains,
  inWorld,
  median,
  repeat,
  report,
  runNewIssue,
  scriptDurations,
  seconds,
  timed,
} from './measure.ts';

let sprints = 0;

export async function runSprint(
  world: World,
  dependencies: number[][],
  duration: (place: number) => number,
  ...flags: string[]
) {
  const name = `Sprint ${++sprints}`;
  const first = addSprint(world, name, dependencies);
  scriptDurations(world, (issue) => duration(issue - first));
  return (await timed(world, 'run', '--sprint', name, ...flags)).wallMs;
}

const over = (ms: number, bound: number) =>
  `${seconds(ms)} (${((ms / bound - 1) * 100).toFixed(1)}% over ${bound / 1000} s)`;

/** For 3 chains of 4. */
export const slowAtAnotherStep = (place: number) => (place % 3 === Math.floor(place / 3) ? 6000 : 2000);

export async function benchSprints() {
  await inWorld({}, async (world) => {
    await runNewIssue(world);
    const graph = chains(3, 4);
    const ofThree = async (duration: (place: number) => number) =>
      over(median(await repeat(3, () => runSprint(world, graph, duration))), 12_000);
    report('3 chains of 4, 3 s agents', await ofThree(() => 3000), '15 s');
    report('The same, each chain slow at another step', await ofThree(slowAtAnotherStep), '15 s');
    report('3 chains of 4, 10 s agents', over(await runSprint(world, graph, () => 10_000), 40_000), '44 s');
    world.configure({ commands: { verify: 'sleep 5' } });
    report(
      'The same, with a sandboxed 5 s verify',
      over(await runSprint(world, graph, () => 10_000), 60_000),
      '69 s',
    );
  });
}

/** The lower bound is the longest chain, or all the work spread evenly over the three slots. */
export async function benchRandomGraphs() {
  const job = fc.record({
    needs: fc.array(fc.nat(), { maxLength: 2 }),
    ms: fc.constantFrom(1000, 2000, 3000, 5000, 8000),
  });
  const samples = fc.sample(fc.noBias(fc.array(job, { minLength: 12, maxLength: 12 })), {
    seed: 7,
    numRuns: 3,
  });
  await inWorld({}, async (world) => {
    await runNewIssue(world);
    for (const [index, jobs] of samples.entries()) {
      const graph = jobs.map(({ needs }, place) =>
        place === 0 ? [] : [...new Set(needs.map((n) => n % place))],
      );
      const nodes = graph.map((needs, place) => ({ id: String(place), dependsOn: needs.map(String) }));
      const longest = Math.max(
        ...[...longestChains(nodes, (id) => jobs[Number(id)].ms).values()].map(({ length }) => length),
      );
      const bound = Math.max(longest, Math.round(jobs.reduce((sum, { ms }) => sum + ms, 0) / 300) * 100);
      const parallel = await runSprint(world, graph, (place) => jobs[place].ms);
      const sequential = await runSprint(world, graph, (place) => jobs[place].ms, '--sequential');
      report(
        `Random graph ${index + 1}: 12 issues of 1 to 8 s`,
        `${over(parallel, bound)}; \`--sequential\` ${seconds(sequential)}`,
      );
    }
  });
}
