import { readFileSync } from 'node:fs';
import { runWorkflowId } from '../src/domain/run-plan.ts';
import type { World } from '../test/support/world.ts';
import { addSprint, chains, inWorld, median, report, runNewIssue, seconds, timed } from './measure.ts';
import { clientOf, project } from '../test/support/past-runs.ts';

function workerMegabytes(world: World) {
  const status = readFileSync(`/proc/${world.pidOf('worker')}/status`, 'utf8');
  return Math.round(Number(/VmRSS:\s*(\d+)/.exec(status)![1]) / 1024);
}

async function historyOf(world: World, name: string) {
  const handle = clientOf(world).workflow.getHandle(runWorkflowId(project, `sprint-${name}`));
  const { historyLength, historySize = 0 } = await handle.describe();
  return `${historyLength} events and ${(historySize / 1e6).toFixed(1)} MB of history`;
}

/** With agents that answer at once, so that the figure is Locus's own cost. */
async function runSprint(world: World, name: string, size: number) {
  addSprint(world, name, chains(4, size / 4));
  const samples: number[] = [];
  const sampling = setInterval(() => samples.push(workerMegabytes(world)), 250);
  const { wallMs, requests } = await timed(world, 'run', '--sprint', name).finally(() =>
    clearInterval(sampling),
  );
  const each = `${seconds(wallMs / size)} and ${(requests / size).toFixed(1)} requests a task`;
  const quarter = Math.ceil(samples.length / 4);
  const memory = [0, 1, 2, 3].map((part) => median(samples.slice(part * quarter, (part + 1) * quarter)));
  report(`Sprint of ${size}`, `${each}; ${await historyOf(world, name)}; worker ${memory.join(', ')} MB`);
}

/** A new worker has to replay the whole run before it can take a command. */
async function resumeLargeRun(world: World, size: number) {
  const last = addSprint(world, 'stuck', chains(1, size)) + size - 1;
  const work = (call) => call.write(`issue-${world.issueOf(call)}.txt`, 'Work\n');
  world.agent.script((call) => (world.issueOf(call) === last ? 'Which one?' : work(call)));
  await world.locus('run', '--sprint', 'stuck');
  const history = await historyOf(world, 'stuck');
  await world.locus('server', 'stop');
  const { wallMs } = await timed(world, 'runs', 'stop');
  report(`\`runs stop\`, engine cold, at the end of a sprint of ${size}`, `${seconds(wallMs)}; ${history}`);
}

export async function benchScale() {
  await inWorld({}, async (world) => {
    await runNewIssue(world);
    await runSprint(world, 'small', 20);
    await runSprint(world, 'large', 200);
    await runSprint(world, 'again', 200);
    await resumeLargeRun(world, 200);
  });
}
