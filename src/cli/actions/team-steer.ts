import type { Client } from '@temporalio/client';
import type { Project } from '../../adapters/project/project.ts';
import { LocusError } from '../../domain/errors.ts';
import type { RunView } from '../../domain/run-view.ts';
import { dispatchSchema } from '../../domain/team/dispatch.ts';
import { decide, editProposal } from '../approval.ts';
import type { TeamRunOptions } from '../commands/run-options.ts';
import type { JsonOption } from '../output.ts';
import { attend, attendAll, catchInterrupt, report } from '../runs/attend.ts';
import { readView, viewAtRest } from '../runs/follow.ts';
import type { OpenRun } from '../runs/start.ts';
import { steer } from '../runs/steer.ts';
import { isApproved, selectTeamRun } from '../runs/team.ts';
import { showOutcome } from '../views/outcome.ts';
import { renderProposal } from '../views/team.ts';

export interface Attended {
  client: Client;
  project: Project;
  run: OpenRun;
}

async function editPlan(attended: Attended): Promise<RunView> {
  const { client, project, run } = attended;
  const { phase, proposal: value, endedAt } = await readView(attended);
  if (phase !== 'Approval' || endedAt) throw new LocusError(`Run ${run.id} is not waiting for approval.`);
  await editProposal(project.root, { id: run.id, schema: dispatchSchema, value }, (proposal) =>
    steer(client, run, { action: 'edit', proposal }),
  );
  return readView(attended);
}

async function stop({ client, run }: Attended): Promise<RunView> {
  await steer(client, run, { action: 'stop' });
  return viewAtRest({ client, run });
}

/** Shows a team run, and asks about its plan where there is a terminal to ask in. */
export async function attendTeam(
  attended: Attended,
  options: TeamRunOptions,
  interrupt: AbortSignal,
): Promise<void> {
  const { client, run } = attended;
  if (options.detach) return attendAll(client, [run], options, interrupt);
  let view = await attend(client, run, interrupt);
  if (view.status !== 'approval') return report([view], options, interrupt);

  const answer = options.yes
    ? 'approve'
    : await decide({
        describe: () => renderProposal(view),
        edit: async () => void (view = await editPlan(attended)),
      });
  if (!answer) return report([view], options, interrupt);
  if (answer === 'cancel') return report([await stop(attended)], options, interrupt);
  await steer(client, run, { action: 'approve' });
  return attendAll(client, [run], options, interrupt);
}

export async function approve(reference: string, options: TeamRunOptions): Promise<void> {
  const selection = await selectTeamRun(reference);
  const { client, run } = selection;
  // Approving again follows the run, as any command does that is run again.
  const approved = isApproved(await readView(selection));
  if (!run.open && !approved) throw new LocusError(`Run ${run.id} has ended.`);
  const interrupt = catchInterrupt();
  if (!approved) await steer(client, run, { action: 'approve' });
  await attendAll(client, [run], options, interrupt);
}

export async function edit(reference: string, options: JsonOption): Promise<void> {
  showOutcome(options, await editPlan(await selectTeamRun(reference)));
}

export async function cancel(reference: string, options: JsonOption): Promise<void> {
  const selection = await selectTeamRun(reference);
  showOutcome(options, await (selection.run.open ? stop(selection) : readView(selection)));
}
