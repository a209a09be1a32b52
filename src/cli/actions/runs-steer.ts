import { checkProvider } from '../../adapters/agents/check.ts';
import { withSandboxFlag } from '../../adapters/sources/snapshot.ts';
import { jobName } from '../../domain/run-plan.ts';
import { jobIdOf } from '../../domain/run-reference.ts';
import { flagsOf, type RunOptions } from '../commands/run-options.ts';
import { type JsonOption, show } from '../output.ts';
import { resolveAssignee } from '../runs/assignee.ts';
import { attendAll, catchInterrupt } from '../runs/attend.ts';
import { selectOpenRun, selectRun } from '../runs/find.ts';
import { viewAtRest } from '../runs/follow.ts';
import { resumeRun } from '../runs/resume.ts';
import { steer } from '../runs/steer.ts';
import { memberAssignee } from '../runs/team.ts';
import { showOutcome } from '../views/outcome.ts';

export interface ResumeOptions extends RunOptions {
  note?: string;
  takeOver?: boolean;
}

export interface RetryOptions extends JsonOption {
  run?: string;
  detach?: boolean;
}

type Reference = string | undefined;

/** An issue's number names its job, and also the run that has it. */
function runOfJob(job: string): Reference {
  return /^\d+$/.test(job) ? job : undefined;
}

export async function attach(reference: Reference, options: JsonOption): Promise<void> {
  const { client, run } = await selectRun(reference);
  await attendAll(client, [run], { ...options, stay: true }, catchInterrupt());
}

export async function pause(reference: Reference, options: JsonOption): Promise<void> {
  const selection = await selectOpenRun(reference);
  await steer(selection.client, selection.run, { action: 'pause' });
  showOutcome(options, await viewAtRest(selection));
}

export async function resume(reference: Reference, options: ResumeOptions): Promise<void> {
  const { client, run } = await selectOpenRun(reference);
  const interrupt = catchInterrupt();
  await resumeRun(client, run, { ...options, flags: flagsOf(options) });
  await attendAll(client, [run], options, interrupt);
}

export async function stop(reference: Reference, options: JsonOption & { job?: string }): Promise<void> {
  const job = options.job === undefined ? undefined : jobIdOf(options.job);
  const selection = await selectOpenRun(reference ?? runOfJob(job ?? ''));
  const { client, run } = selection;
  await steer(client, run, { action: 'stop', job });
  if (job === undefined) return showOutcome(options, await viewAtRest(selection));
  show(
    options,
    { runs: [{ id: run.id }], job },
    () =>
      `${jobName(job)} stops, and its work is kept. Go on with \`locus runs retry ${job} --run ${run.id}\`.`,
  );
}

export async function retry(name: string, to: string | undefined, options: RetryOptions): Promise<void> {
  const job = jobIdOf(name);
  const selection = await selectOpenRun(options.run ?? runOfJob(job));
  const { client, project, run } = selection;
  const assignee =
    to === undefined
      ? undefined
      : ((await memberAssignee(selection, job, to)) ?? resolveAssignee(project, to, run.flags.pool));
  const sandbox = withSandboxFlag(project.settings.sandbox, run.flags.sandbox);
  if (assignee && !run.flags.pool) await checkProvider(assignee.route, sandbox, project.env);
  const interrupt = catchInterrupt();
  await steer(client, run, { action: 'retry', job, assignee });
  await attendAll(client, [run], options, interrupt);
}
