import type { Client } from '@temporalio/client';
import { hasEndedSince, type ListedRun, listOpenRuns } from '../../activities/run-list.ts';
import { withClaims } from '../../activities/run-start.ts';
import { shortHash } from '../../adapters/hash.ts';
import type { Reading } from '../../adapters/sources/reading.ts';
import { claimsOf } from '../../domain/claims.ts';
import type { RunContext, Source } from '../../domain/run-plan.ts';
import { sprintBranch } from '../../domain/sprint.ts';
import { connectFor } from '../../worker/client.ts';
import { flagsOf, type IssueRunOptions } from '../commands/run-options.ts';
import { show, tell } from '../output.ts';
import { attendAll, catchInterrupt } from '../runs/attend.ts';
import { resumeRun } from '../runs/resume.ts';
import { type OpenRun, startRun } from '../runs/start.ts';
import { describeBilling } from '../views/billing.ts';

interface Launch {
  context: RunContext;
  numbers: number[];
  options: IssueRunOptions;
  prepare: () => Promise<{ reading: Reading; billing: string }>;
  readAgain: () => Promise<Reading>;
}

/** The open runs that the command means: those it would have started, or with `--resume` those that wait. */
function meantRuns(open: ListedRun[], { numbers, options }: Launch): ListedRun[] {
  const { sprint, resume, takeOver } = options;
  const ofIssues = open.filter(({ source }) => source);
  if (numbers.length > 0) {
    const holders = ofIssues.filter(({ issues }) => numbers.some((number) => issues.includes(number)));
    const isSame = ({ source }: ListedRun): boolean =>
      source?.kind === 'issues' && String(source.numbers) === String(numbers);
    const holdAll =
      !takeOver && numbers.every((number) => holders.some(({ issues }) => issues.includes(number)));
    return resume || holdAll ? holders : ofIssues.filter(isSame);
  }
  if (resume && sprint === undefined) return ofIssues;
  return ofIssues.filter(({ source }) => {
    if (source?.kind !== 'sprints') return false;
    return sprint === undefined
      ? source.name === undefined
      : source.titles.some((title) => sprintBranch(title) === sprintBranch(sprint));
  });
}

function runName(source: Source): string {
  if (source.kind === 'sprints')
    return source.name === undefined ? 'sprints' : sprintBranch(source.name).replace('locus/', '');
  const name = `issues-${source.numbers.join('-')}`;
  return name.length <= 60 ? name : `issues-${shortHash(name)}`;
}

function startNew(client: Client, launched: Launch, reading: Reading, billing: string): Promise<OpenRun[]> {
  const { context, options } = launched;
  return withClaims(client, context.project, async (open) => {
    const meant = meantRuns(open, launched);
    if (meant.length > 0) return meant;
    // GitHub was read as this command began. A run that has ended since has done some of that work.
    const isStale = await hasEndedSince(client, context.project, performance.timeOrigin, open);
    const current = isStale ? await launched.readAgain() : reading;
    const { skipped, ...work } = await current(claimsOf(open, options.takeOver));
    for (const line of skipped) tell(line);
    if (work.graph.lanes.length === 0) return [];

    tell(describeBilling(context, billing));
    const kind = work.source.kind === 'issues' ? 'issues' : 'sprint';
    const run = await startRun(client, 'runIssues', runName(work.source), {
      ...work,
      kind,
      context,
      flags: flagsOf(options),
    });
    return [run];
  });
}

/** Attaches to the run that the command names, resumes it, or starts it. */
export async function launch(launched: Launch): Promise<void> {
  const { context, numbers, options } = launched;
  const client = await connectFor(context, tell);
  const meant = meantRuns(await listOpenRuns(client, context.project), launched);
  const prepared = meant.length === 0 ? await launched.prepare() : undefined;
  const interrupt = catchInterrupt();
  if (options.resume)
    for (const run of meant) await resumeRun(client, run, { ...options, flags: flagsOf(options) });
  const runs = prepared ? await startNew(client, launched, prepared.reading, prepared.billing) : meant;
  if (runs.length > 0) return attendAll(client, runs, options, interrupt);

  const advice =
    numbers.length === 0 && options.sprint === undefined
      ? ' Name an issue, or make a sprint with `locus plan`.'
      : '';
  show(options, { runs: [] }, () =>
    options.resume ? 'There is nothing to resume.' : `There is nothing to run.${advice}`,
  );
}
