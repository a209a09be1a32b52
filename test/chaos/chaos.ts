// npm run chaos -- [--seed 1] [--runs 100] [--parallel 6]
import { parseArgs } from 'node:util';
import * as z from 'zod';
import { playSeed } from './play.ts';

if (!process.env.LOCUS_TEST_ISOLATED) throw new Error('Chaos kills processes, so it needs Linux namespaces.');

const text = { type: 'string' } as const;
const positive = z.coerce.number().int().positive();
const options = z
  .object({ seed: positive.default(1), runs: positive.default(100), parallel: positive.default(6) })
  .parse(parseArgs({ options: { seed: text, runs: text, parallel: text } }).values);

const seeds = Array.from({ length: options.runs }, (_, index) => options.seed + index);
const counts = new Map<string, number>();
const failed: number[] = [];

async function work() {
  for (let seed; (seed = seeds.shift());) {
    const { name, dealt, retries, problems, transcript } = await playSeed(seed);
    const verdict = problems.length === 0 ? 'passed' : 'FAILED';
    for (const what of [
      `${verdict}: ${name}`,
      ...dealt.map((fault) => `fault: ${fault}`),
      ...retries.map((how) => `user: ${how}`),
    ])
      counts.set(what, (counts.get(what) ?? 0) + 1);
    console.log(`Seed ${seed}, ${name}: ${verdict} (${[...dealt, ...retries].join(', ')})`);
    if (problems.length === 0) continue;
    failed.push(seed);
    console.log([...problems.map((problem) => `  ${problem}`), ...transcript, ''].join('\n'));
  }
}

// A run mostly waits for Temporal's timeouts, so several go at once.
await Promise.all(Array.from({ length: options.parallel }, work));

console.log();
for (const what of [...counts.keys()].toSorted())
  console.log(`${String(counts.get(what)).padStart(5)}  ${what}`);
console.log(`\n${options.runs - failed.length} of ${options.runs} runs ended as they do with no faults.`);
for (const seed of failed) console.log(`Try again: npm run chaos -- --seed ${seed} --runs 1`);
process.exitCode = failed.length === 0 ? 0 : 1;
