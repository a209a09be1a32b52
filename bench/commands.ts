// Every command, on a small project or a large one. The agents answer at once, so a figure is Locus's own time.
import type { Command } from 'commander';
import { createProgram } from '../src/cli/program.ts';
import { startPool } from '../test/support/pool.ts';
import type { World } from '../test/support/world.ts';
import { addSprint, chains, inWorld } from './measure.ts';
import { addPastRuns } from '../test/support/past-runs.ts';
import { filesOf, sizes } from './project.ts';
import { goOnTour } from './tour.ts';

type Timings = Map<string, number[]>;

const leaves = (command: Command, path: string[] = []): string[] =>
  command.commands.length === 0
    ? [path.join(' ')]
    : command.commands.flatMap((child) =>
        leaves(child, child.name() === 'browse' ? path : [...path, child.name()]),
      );

function record(timings: Timings, name: string, began: number) {
  const ms = Math.round(performance.now() - began);
  timings.set(name, [...(timings.get(name) ?? []), ms]);
  console.error(`${name}: ${ms} ms`);
}

async function time(world: World, timings: Timings, name: string, args: unknown[]) {
  const began = performance.now();
  const command = world.locus(...name.split(' '), ...args.map(String));
  // It stays open, so it is timed until it is ready.
  if (name === 'ui') void command.printed('Ctrl-C').then(() => command.kill());
  const { exitCode = 0, stdout, all } = await command;
  if (exitCode !== 0 && exitCode !== 3) throw new Error(`locus ${name} exited with ${exitCode}: ${all}`);
  record(timings, name, began);
  return stdout;
}

/** A worker is cold until it has its clone. Neither command uses the embedded engine. */
async function timePool(world: World, timings: Timings) {
  const pool = await startPool(world);
  try {
    for (let round = 0; round < 2; round++) {
      const began = performance.now();
      const { command } = await pool.worker('one');
      record(timings, 'worker', began);
      await time(world, timings, 'workers', []);
      command.kill();
      await command;
    }
  } finally {
    await pool.close();
  }
  for (const name of ['worker', 'workers']) timings.get(name)?.reverse();
}

export async function benchCommands(name: keyof typeof sizes) {
  const size = sizes[name];
  const timings: Timings = new Map();
  await inWorld({ files: filesOf(size), env: { EDITOR: 'true' } }, async (world) => {
    addSprint(world, 'Big', chains(5, size.issues / 5));
    await world.locus('run', String(world.github.addIssue({ title: 'First' }).number));
    await addPastRuns(world, size.runs);
    for (const round of [0, 1]) {
      const timeOne = async (command: string, ...args: unknown[]) => {
        if (round === 1) await world.locus('server', 'stop');
        return time(world, timings, command, args);
      };
      await goOnTour({ world, size, round, time: timeOne });
    }
    await timePool(world, timings);
  });

  console.log(`\n| Command, on the ${name} project | Warm (ms) | Cold (ms) |\n| --- | --: | --: |`);
  for (const [command, [warm, cold]] of timings) console.log(`| \`${command}\` | ${warm} | ${cold} |`);
  const missed = leaves(createProgram()).filter((command) => !timings.has(command));
  if (missed.length > 0) throw new Error(`The tour leaves out: ${missed.join(', ')}.`);
}
