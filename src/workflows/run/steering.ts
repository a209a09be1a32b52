import { withDependents } from '../../domain/graph.ts';
import { type Command, steeringSchema } from '../../domain/messages.ts';
import { guidancePrompt } from '../../domain/prompt.ts';
import { paragraphs } from '../../domain/text.ts';
import { addGraph } from './delivery.ts';
import { announce, dropMissing } from './graph.ts';
import { resetJob, stopJob } from './jobs.ts';
import { send } from './requests.ts';
import { attemptsOf, isStopped, type JobRecord, jobsOf, pause, type Run, withSnapshot } from './state.ts';

type CommandOf<Action> = Extract<Command, { action: Action }>;

function findJob(run: Run, id: string): JobRecord {
  const jobs = jobsOf(run);
  const job = jobs.find(({ spec }) => spec.id === id);
  if (!job)
    throw new Error(`This run has no job "${id}". It has: ${jobs.map(({ spec }) => spec.id).join(', ')}.`);
  return job;
}

/** Throws, with words for the user, unless the run can follow the command now. */
function checkCommand(run: Run, command: Command): void {
  if (isStopped(run)) throw new Error('This run is stopping.');
  if ('job' in command && command.job !== undefined) findJob(run, command.job);
  if (command.action === 'approve' || command.action === 'edit') {
    if (!run.approval || run.approval.approved) throw new Error('This run is not waiting for approval.');
    if (command.proposal !== undefined) run.approval.check(command.proposal);
  }
}

export function stopRun(run: Run): void {
  run.scope.cancel();
  for (const job of run.jobs.values()) stopJob(job);
  run.advance();
}

function resume(run: Run, { context, flags, graph, note }: CommandOf<'resume'>): void {
  Object.assign(run, withSnapshot({ ...run.start, context, flags }));
  run.emit({ type: 'budget', budget: context.settings.budget });
  // Nothing may start before the graph is whole again.
  run.pause ??= { reason: 'Resuming.', byUser: false };
  const begun = jobsOf(run).filter(({ standing }) => standing === 'running' || standing === 'stuck');
  for (const job of begun) {
    job.guidance = paragraphs(job.guidance, guidancePrompt(note, undefined));
    if (job.attempt) job.attempt.outdated = true;
    else resetJob(run, job, 'resume');
  }
  if (graph) {
    dropMissing(run, graph);
    addGraph(run, graph);
  }
  run.pause = undefined;
  run.holds.clear();
  run.resumes++;
}

function retry(run: Run, { job: id, assignee }: CommandOf<'retry'>): void {
  const chosen = findJob(run, id);
  const jobs = jobsOf(run);
  const affected = withDependents(
    jobs.map(({ spec }) => spec),
    [id],
  );
  for (const job of jobs.filter(({ spec }) => affected.has(spec.id))) {
    stopJob(job, () => {
      const reassigned = job === chosen && assignee;
      if (reassigned) {
        job.spec = { ...job.spec, ...assignee };
        if (job.outcome)
          job.outcome.progress = { ...job.outcome.progress, session: undefined, finished: false };
        announce(run, [job.spec]);
      }
      resetJob(run, job, reassigned ? 'reassign' : 'retry');
    });
  }
  run.pause = undefined;
  run.resumes++;
}

function answerApproval(run: Run, { action, proposal }: CommandOf<'approve' | 'edit'>): void {
  if (!run.approval) return;
  if (proposal !== undefined) run.emit({ type: 'proposal', proposal: run.approval.check(proposal) });
  run.approval.approved = action === 'approve';
}

function follow(run: Run, command: Command): void {
  switch (command.action) {
    case 'pause':
      pause(run, 'You paused it.', true);
      for (const attempt of attemptsOf(run)) void send(attempt);
      return;
    case 'resume':
      return resume(run, command);
    case 'stop':
      return command.job === undefined ? stopRun(run) : stopJob(findJob(run, command.job));
    case 'retry':
      return retry(run, command);
    case 'approve':
    case 'edit':
      return answerApproval(run, command);
  }
}

/** The handler and the validator of the one Update through which people steer a run. */
export function steering(run: Run): {
  handle: (input: unknown) => void;
  validator: (input: unknown) => void;
} {
  const nonces = new Set<string>();
  return {
    validator(input) {
      const { data } = steeringSchema.safeParse(input);
      if (data?.run !== run.view.id || nonces.has(data.nonce))
        throw new Error('This command is not for this run.');
      checkCommand(run, data.command);
    },
    handle(input) {
      const { nonce, command } = steeringSchema.parse(input);
      nonces.add(nonce);
      follow(run, command);
      run.advance();
    },
  };
}
