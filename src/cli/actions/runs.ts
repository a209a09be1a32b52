import type { ListedRun } from '../../activities/run-list.ts';
import { noRuns } from '../../domain/run-reference.ts';
import { timelineOf } from '../../domain/timeline.ts';
import { canDraw, type JsonOption, show } from '../output.ts';
import { attendAll, catchInterrupt } from '../runs/attend.ts';
import { openEngines, selectRun } from '../runs/find.ts';
import { readView } from '../runs/follow.ts';
import { readRun } from '../runs/history.ts';
import { activityOf, describeActivity, describeRawEvent, searchActivity } from '../views/activity.ts';
import { describeRun } from '../views/overview.ts';
import { listRunRows } from '../views/run-list.ts';

export interface ListOptions extends JsonOption {
  open?: boolean;
  limit?: number;
}

export interface ActivityOptions extends JsonOption {
  search?: string;
}

export async function list(options: ListOptions, browse = false): Promise<void> {
  const { list: listAll, listOpen, select } = await openEngines();
  const { limit: count = Infinity } = options;
  const reload = async (): Promise<ListedRun[]> =>
    (await (options.open ? listOpen() : listAll({ count, matches: () => true }))).slice(0, count);
  const runs = await reload();
  if (runs.length === 0) return show(options, { runs }, () => (options.open ? 'No run is open.' : noRuns));
  if (!browse || options.json || !canDraw() || !process.stdout.isTTY)
    return show(options, { runs }, () => listRunRows(runs));

  const { browseRuns } = await import('../screens/browser/browser.tsx');
  const chosen = await browseRuns({ select, runs, reload });
  if (chosen) await attendAll(select(chosen).client, [chosen], { stay: true }, catchInterrupt());
}

export async function showRun(reference: string | undefined, options: JsonOption): Promise<void> {
  const view = await readView(await selectRun(reference));
  show(options, { ...view, timeline: timelineOf(view, Date.now()) }, describeRun);
}

export async function activity(reference: string | undefined, options: ActivityOptions): Promise<void> {
  const { client, run } = await selectRun(reference);
  const found = searchActivity(activityOf(await readRun(client, run.execution)), options.search);
  show(options, { activity: found }, () => found.map(describeActivity).join('\n') || 'No activity matches.');
}

export async function log(reference: string | undefined, options: JsonOption): Promise<void> {
  const { client, run } = await selectRun(reference);
  const events = await readRun(client, run.execution);
  show(options, { events }, () => events.map(describeRawEvent).join('\n'));
}
