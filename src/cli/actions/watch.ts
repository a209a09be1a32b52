import { type Client, WorkflowFailedError, WorkflowNotFoundError } from '@temporalio/client';
import { readRuns } from '../../activities/watch/look.ts';
import { checkProvider } from '../../adapters/agents/check.ts';
import { checkIdentity } from '../../adapters/git/commit.ts';
import { checkLogin } from '../../adapters/github/facts.ts';
import { withLock } from '../../adapters/lock.ts';
import { openProject } from '../../adapters/project/project.ts';
import { saveEnvironment } from '../../adapters/run-folder.ts';
import { assertWritable, githubFor } from '../../adapters/sources/repository.ts';
import { projectKey, snapshot } from '../../adapters/sources/snapshot.ts';
import { callsToday } from '../../domain/watch/bounds.ts';
import {
  type Watch,
  type WatchStatus,
  watchStatusSchema,
  watchWorkflowId,
} from '../../domain/watch/state.ts';
import { connect } from '../../worker/client.ts';
import { taskQueue } from '../../worker/engine-files.ts';
import { flagsOf, type RunOptions } from '../commands/run-options.ts';
import { type JsonOption, show, tell } from '../output.ts';
import { connectIfUsed } from '../runs/find.ts';
import { describeBilling } from '../views/billing.ts';
import { describeStart, describeWatch } from '../views/watch.ts';

function ignoreMissing(error: unknown): undefined {
  if (error instanceof WorkflowNotFoundError || error instanceof WorkflowFailedError) return undefined;
  throw error;
}

async function readWatch(
  client: Client,
  project: string,
): Promise<Partial<WatchStatus> & { watching: boolean }> {
  const found = await client.workflow.getHandle(watchWorkflowId(project)).describe().catch(ignoreMissing);
  const watching = ['RUNNING', 'CONTINUED_AS_NEW'].includes(found?.status.name ?? '');
  return { watching, ...watchStatusSchema.safeParse(found?.memo?.status).data };
}

/** Says whether there was one to stop. */
async function stopWatch(client: Client, project: string): Promise<boolean> {
  if (!(await readWatch(client, project)).watching) return false;
  const handle = client.workflow.getHandle(watchWorkflowId(project));
  await handle.cancel().catch(ignoreMissing);
  await handle.result().catch(ignoreMissing);
  return true;
}

/** A second start takes the place of the first, with this shell's environment and today's settings. */
export async function start(options: RunOptions): Promise<void> {
  const project = await openProject(process.cwd(), process.env);
  const github = githubFor(project);
  const flags = flagsOf(options);
  const context = snapshot(project, flags);
  const { route, settings } = context;
  const [facts, { billing }] = await Promise.all([
    checkLogin(github),
    checkProvider(route, settings.sandbox, project.env),
    checkIdentity(project),
  ]);
  assertWritable(project, facts);
  const client = await connect(tell);
  const workflowId = watchWorkflowId(context.project);
  await withLock(workflowId, async () => {
    await stopWatch(client, context.project);
    // All is looked at afresh, and a pull request that was merged meanwhile is still known.
    const { seen = [] } = await readWatch(client, context.project);
    const begun = { since: Date.now(), seen: seen.map(({ number, kind }) => ({ number, kind, stamp: '' })) };
    saveEnvironment(context.id, process.env);
    await client.workflow.start('watchRepository', {
      workflowId,
      taskQueue,
      args: [{ ...begun, workflowId, context, flags } satisfies Watch],
      memo: { status: begun },
      workflowTaskTimeout: '5s',
    });
  });
  tell(describeBilling(context, billing));
  show(options, { watching: true, ...settings.watch }, () =>
    describeStart(github.repository, settings.watch),
  );
}

export async function status(options: JsonOption): Promise<void> {
  const project = projectKey(await openProject(process.cwd(), process.env));
  const client = await connectIfUsed();
  const { seen = [], ...watch } = client ? await readWatch(client, project) : { watching: false };
  const runs = client ? (await readRuns(client, project)).recent : [];
  const report = {
    ...watch,
    callsToday: callsToday(runs, Date.now()),
    items: seen.map(({ number, kind, note }) => ({ number, kind, note })),
    runs: runs
      .filter(({ open }) => open)
      .map(({ id, title, status: state }) => ({ id, title, status: state })),
  };
  show(options, report, describeWatch);
}

export async function stop(options: JsonOption): Promise<void> {
  const project = projectKey(await openProject(process.cwd(), process.env));
  const client = await connectIfUsed();
  const stopped = client !== undefined && (await stopWatch(client, project));
  show(options, { stopped }, () =>
    stopped ? 'Stopped watching. Runs that have begun go on: see `locus runs`.' : 'Nothing was watching.',
  );
}
