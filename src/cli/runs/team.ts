import type { Client } from '@temporalio/client';
import { readInput } from '../../activities/look-up.ts';
import { LocusError } from '../../domain/errors.ts';
import { pickRun, wantedBy } from '../../domain/run-reference.ts';
import type { RunView } from '../../domain/run-view.ts';
import { type TeamRun, teamRunSchema } from '../../domain/team/dispatch.ts';
import { assignee, findMember } from '../../domain/team/team.ts';
import { openEngines, openOrigin, type Selection } from './find.ts';
import { readView } from './follow.ts';
import type { OpenRun } from './start.ts';

/** The team run that a command names, with the checkout that it was started in. `last` skips other kinds of run. */
export async function selectTeamRun(reference: string): Promise<Selection> {
  const { list, select } = await openEngines();
  const { count, matches } = wantedBy(reference);
  const all = await list({ count, matches: (run) => run.kind === 'team' && matches(run) });
  const runs = all.filter(({ kind }) => kind === 'team');
  if (runs.length === 0) throw new LocusError('There are no team runs yet. Start one with `locus team run`.');
  const run = pickRun(runs, reference);
  const selection = select(run);
  return run.flags.pool ? selection : { ...selection, project: await openOrigin(run) };
}

export function isApproved({ jobs }: RunView): boolean {
  return jobs.some(({ phase }) => phase !== 'Planning');
}

export async function readStart(client: Client, run: OpenRun): Promise<TeamRun> {
  return teamRunSchema.parse(await readInput(client, run.execution));
}

/** For `runs reassign`: the member that a name means, if it is one. A job never goes to a member below its access. */
export async function memberAssignee(
  { client, run }: Selection,
  jobId: string,
  name: string,
): Promise<ReturnType<typeof assignee> | undefined> {
  if (run.kind !== 'team') return undefined;
  const [{ team }, { jobs }] = await Promise.all([readStart(client, run), readView({ client, run })]);
  const member = findMember(team, name.replace(/^@/, '').toLowerCase());
  if (!member && name.startsWith('@'))
    throw new LocusError(
      `${name} is not in the team ${team.name}: ${team.members.map((one) => one.name).join(', ')}.`,
    );
  const job = jobs.find(({ id }) => id === jobId);
  if (job?.access === 'write' && member?.access === 'read')
    throw new LocusError(
      `${jobId} changes files, and ${member.name} may only read. Choose a member with write access.`,
    );
  return member && assignee(member);
}
