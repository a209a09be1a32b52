import { listRuns } from '../../src/activities/run-list.ts';
import { runWorkflowId } from '../../src/domain/run-plan.ts';
import { clientAt } from '../../src/worker/client.ts';
import type { World } from './world.ts';

export const project = 'github.com/acme/app';

export function clientOf(world: World) {
  process.env.LOCUS_HOME = world.locusHome;
  return clientAt(world.engine().port);
}

/** Older copies of a real run's row, which is all that a list reads. */
export async function addPastRuns(world: World, amount: number) {
  const client = clientOf(world);
  const [real] = await listRuns(client, project);
  for (let copy = 1; copy <= amount; copy++) {
    const issue = 10_000 + copy;
    const row = {
      ...real,
      id: `r${String(copy).padStart(7, '0')}`,
      startedAt: real.startedAt - copy,
      issues: [issue],
      pullRequests: real.pullRequests.slice(0, 1),
      title: `#${issue} A task`,
      source: { kind: 'issues', numbers: [issue] },
    };
    const workflowId = runWorkflowId(project, `copy-${copy}`);
    const handle = await client.workflow.start('runIssues', { workflowId, taskQueue: 'none', memo: { row } });
    await handle.terminate();
  }
}
