import type { Checkout } from '../../../adapters/git/git.ts';
import { readOutputs } from '../../../adapters/git/outputs.ts';
import { messageOf } from '../../../domain/errors.ts';
import type { RunEvent } from '../../../domain/events.ts';
import type { Output } from '../../../domain/outputs.ts';
import { foldEvents, type RunView } from '../../../domain/run-view.ts';
import { checkoutOf, type Selection } from '../../runs/find.ts';
import { readRun } from '../../runs/history.ts';
import { activityOf, describeActivity, describeRawEvent, searchActivity } from '../../views/activity.ts';
import { listOutputs } from '../../views/outputs.ts';
import { describeRequest, describeRun } from '../../views/overview.ts';

export const tabs = ['Overview', 'Activity', 'Outputs', 'Technical Log'] as const;
export type Tab = (typeof tabs)[number];

export interface Details {
  events: RunEvent[];
  view: RunView;
  repository: Checkout;
  /** Or else why git cannot list them. */
  outputs: Output[] | string;
}

export async function readDetails(selection: Selection): Promise<Details> {
  const events = await readRun(selection.client, selection.run.execution);
  const view = foldEvents(events);
  const repository = await checkoutOf(selection);
  return { events, view, repository, outputs: await readOutputs(repository, view).catch(messageOf) };
}

export function itemsOf(tab: Tab, { events, view, outputs }: Details, query: string): string[] {
  switch (tab) {
    case 'Overview':
      return [
        ...(view.request ? [describeRequest(view.request)] : []),
        ...describeRun({ ...view, request: undefined }).split('\n'),
      ];
    case 'Activity':
      return searchActivity(activityOf(events), query).map(describeActivity);
    case 'Outputs':
      return typeof outputs === 'string' ? [outputs] : listOutputs(outputs).split('\n');
    case 'Technical Log':
      return events.map(describeRawEvent);
  }
}
