import { listRuns } from '../../activities/run-list.ts';
import { openProject } from '../../adapters/project/project.ts';
import { projectKey } from '../../adapters/sources/snapshot.ts';
import { noRuns } from '../../domain/run-reference.ts';
import { foldEvents } from '../../domain/run-view.ts';
import { timelineOf } from '../../domain/timeline.ts';
import { type JsonOption, show } from '../output.ts';
import { connectIfUsed, selectRun } from '../runs/find.ts';
import { readRun } from '../runs/history.ts';
import { describeRun } from '../views/overview.ts';
import { listRunRows } from '../views/run-list.ts';

export interface ListOptions extends JsonOption {
  open?: boolean;
  limit?: number;
}

export async function list(options: ListOptions): Promise<void> {
  const project = await openProject(process.cwd(), process.env);
  const client = await connectIfUsed();
  const all = client ? await listRuns(client, projectKey(project)) : [];
  const runs = all.filter(({ open }) => open || !options.open).slice(0, options.limit);
  const none = all.length > 0 ? 'No run is open.' : noRuns;
  show(options, { runs }, () => (runs.length > 0 ? listRunRows(runs) : none));
}

export async function showRun(reference: string | undefined, options: JsonOption): Promise<void> {
  const { client, run } = await selectRun(reference);
  const view = foldEvents(await readRun(client, run.execution));
  show(options, { ...view, timeline: timelineOf(view, Date.now()) }, describeRun);
}
