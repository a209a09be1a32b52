import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import type { World } from '../test/support/world.ts';
import { addSprint, chains, inWorld, report, runNewIssue, seconds, timed } from './measure.ts';

const workerMegabytes = (world: World) =>
  Math.round(
    Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${world.pidOf('worker')}/status`, 'utf8'))![1]) / 1024,
  );

function historyOf(world: World, name: string) {
  const address = `127.0.0.1:${world.engine().port}`;
  const workflow = `locus/github.com/acme/app/run/sprint-${name}`;
  const args = ['workflow', 'describe', '--address', address, '--workflow-id', workflow, '--output', 'json'];
  const { historyLength, historySizeBytes } = JSON.parse(
    execFileSync('temporal', args, { encoding: 'utf8', maxBuffer: Infinity }),
  ).workflowExecutionInfo;
  return `${historyLength} events and ${(historySizeBytes / 1e6).toFixed(1)} MB of history`;
}

/** With agents that answer at once, so that the figure is Locus's own cost. */
export async function benchScale() {
  await inWorld({}, async (world) => {
    await runNewIssue(world);
    for (const [name, size] of [
      ['small', 20],
      ['large', 200],
      ['again', 200],
    ] as const) {
      addSprint(world, name, chains(4, size / 4));
      const { wallMs, requests } = await timed(world, 'run', '--sprint', name);
      const each = `${seconds(wallMs / size)} and ${(requests / size).toFixed(1)} requests a task`;
      report(
        `Sprint of ${size}`,
        `${each}; ${historyOf(world, name)}; worker ${workerMegabytes(world)} MB`,
        '51,200 events, 50 MB',
      );
    }
  });
}
