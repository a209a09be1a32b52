import { readInput } from '../../activities/look-up.ts';
import { checkRun } from '../../adapters/agents/check.ts';
import { checkIdentity } from '../../adapters/git/commit.ts';
import { snapshot } from '../../adapters/sources/snapshot.ts';
import { LocusError } from '../../domain/errors.ts';
import { replayGraph } from '../../domain/replay.ts';
import { graphRunSchema, type RunFlags } from '../../domain/run-plan.ts';
import { flagsOf, type RunOptions } from '../commands/run-options.ts';
import { tell } from '../output.ts';
import { attendAll, catchInterrupt } from '../runs/attend.ts';
import { checkoutOf, type Selection, selectRun } from '../runs/find.ts';
import { mergeFlags } from '../runs/resume.ts';
import { type OpenRun, startRun } from '../runs/start.ts';
import { replayTeamRun } from '../runs/team-start.ts';
import { describeBilling } from '../views/billing.ts';

async function replayIssues(selection: Selection, flags: RunFlags): Promise<OpenRun> {
  const { client, run } = selection;
  if (!run.source && run.kind !== 'replay')
    throw new LocusError(
      `Run ${run.id} has no plan to replay. Give its command again: \`locus ${run.kind}\`.`,
    );
  const project = await checkoutOf(selection);
  const context = snapshot(project, flags);
  const [input, { billing }] = await Promise.all([
    readInput(client, run.execution),
    checkRun(context, project.env),
    checkIdentity(project),
  ]);
  tell(describeBilling(context, billing));
  return startRun(client, 'runIssues', `replay-${run.id}`, {
    kind: 'replay',
    title: `Replay of ${run.id}: ${run.title}`,
    context,
    flags,
    graph: replayGraph(graphRunSchema.parse(input).graph, context.id),
  });
}

export async function replay(reference: string | undefined, options: RunOptions): Promise<void> {
  const selection = await selectRun(reference);
  // Leaving the sandbox is asked for anew each time.
  const { sandbox, ...earlier } = selection.run.flags;
  const flags = mergeFlags({ ...earlier, sandbox: sandbox || undefined }, flagsOf(options));
  const run = await (selection.run.kind === 'team' ? replayTeamRun : replayIssues)(selection, flags);
  await attendAll(selection.client, [run], options, catchInterrupt());
}
