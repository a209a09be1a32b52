// How quickly the board and `locus runs` answer, through the built CLI, on a real engine.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from '@temporalio/client';
import { openTerminal } from '../test/support/terminal.ts';
import { startWorld, type World } from '../test/support/world.ts';
import { addPastRuns, clientOf } from '../test/support/past-runs.ts';
import { median, repeat, report, seconds, timed } from './measure.ts';

const jobs = 140;
const numbers = Array.from({ length: jobs }, (_, index) => String(index + 1));

function reportTimes(work: string, times: number[]): void {
  report(
    work,
    `${seconds(median(times))}; slowest of ${times.length}: ${seconds(Math.max(...times))}`,
    '1 s',
  );
}

function timeCommand(world: World, ...args: string[]): Promise<number[]> {
  return repeat(5, async () => (await timed(world, ...args)).wallMs);
}

function cpuSeconds(pid: number): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13);
  return (Number(user) + Number(system)) / Number(execFileSync('getconf', ['CLK_TCK']));
}

/** Leaves the run open, with three agents in mid-call. */
async function benchBoard(world: World, hold: Promise<void>): Promise<void> {
  world.agent.script(async (call) => {
    await hold;
    for (let action = 0; action < 20; action++) call.tool('Read', `src/file-${action}.ts`, 'Some text');
    call.write(`issue-${world.issueOf(call)}.txt`, 'Work\n');
    return 'Done.';
  });
  const board = openTerminal(world, ['run', ...numbers], { columns: 200, rows: 50 });
  const call = await world.agent.started(3);
  await board.shows('3 calls');

  const delays = [];
  for (let action = 0; action < 15; action++) {
    // Uneven gaps, so that the actions fall at every point between two polls, and some after a silence.
    await sleep((action * 373) % 3000);
    const began = performance.now();
    call.tool('Bash', `step-${action}.sh`);
    await board.shows(`step-${action}.sh`);
    delays.push(performance.now() - began);
  }
  reportTimes("An agent's action reaches the board", delays);

  const idleSeconds = 30;
  await sleep(3000);
  const before = cpuSeconds(board.pid());
  await sleep(idleSeconds * 1000);
  const share = (cpuSeconds(board.pid()) - before) / idleSeconds;
  report(`An idle board: 200×50, ${jobs} jobs, 3 in a call`, `${(share * 100).toFixed(1)}% of a core`, '2%');
  await board.press('d');
  await board.ended;
}

async function benchShow(world: World, client: Client): Promise<void> {
  await world.locus('runs', 'attach');
  let events = 0;
  for await (const { historyLength } of client.workflow.list()) events += historyLength;
  const { activity } = JSON.parse((await world.locus('runs', 'activity', '--json')).stdout);
  const size = `${jobs} jobs, ${events} events in history, ${activity.length} in Activity`;
  reportTimes(`\`runs show\`: ${size}`, await timeCommand(world, 'runs', 'show'));
}

async function benchList(world: World): Promise<void> {
  await addPastRuns(world, 999);
  const { runs } = JSON.parse((await world.locus('runs', '--json')).stdout);
  reportTimes(`\`runs\`: ${runs.length} runs`, await timeCommand(world, 'runs'));
}

export async function benchRuns(): Promise<void> {
  const world = await startWorld({ issues: numbers.map((number) => ({ title: `Task ${number}` })) });
  try {
    let release = (): void => {};
    await benchBoard(world, new Promise((resolve) => (release = resolve)));
    release();
    await benchShow(world, clientOf(world));
    await benchList(world);
  } finally {
    await world.close();
  }
}
