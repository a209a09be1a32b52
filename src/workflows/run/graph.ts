import { noSpend } from '../../domain/budget.ts';
import { guidancePrompt } from '../../domain/prompt.ts';
import type { Graph, JobSpec, Lane } from '../../domain/run-plan.ts';
import { paragraphs } from '../../domain/text.ts';
import { stopJob } from './jobs.ts';
import { type JobRecord, jobsOf, laneOf, type Run } from './state.ts';

/** Records jobs that are new or have changed, and the lanes that are new. */
export function announce(run: Run, specs: JobSpec[], lanes: Lane[] = []): void {
  run.emit({
    type: 'planned',
    jobs: specs.map(
      ({ id, title, lane, dependsOn, access, member, phase, route = run.start.context.route }) => {
        return { id, title, lane, dependsOn, access, member, phase, route };
      },
    ),
    lanes: lanes.map(({ id, base, head, delivery }) => ({ id, base, start: head, branch: delivery?.branch })),
  });
}

export function addJob(run: Run, spec: JobSpec): JobRecord {
  const job: JobRecord = { spec, standing: 'waiting', attempts: 0, spend: noSpend, guidance: '' };
  run.jobs.set(spec.id, job);
  return job;
}

/** Takes over a job as its source reads now. One that has begun keeps its lane, and is told of a new task. */
function updateJob(run: Run, spec: JobSpec): JobSpec[] {
  const job = run.jobs.get(spec.id) ?? addJob(run, spec);
  if (job.standing === 'finished') return [];
  if (job.attempts > 0 && spec.task !== job.spec.task) {
    job.guidance = paragraphs(job.guidance, guidancePrompt(undefined, spec.task));
  }
  if (job.skipped) run.emit({ type: 'job-reset', job: spec.id, why: 'resume' });
  job.skipped = false;
  job.spec = { ...spec, route: job.spec.route, lane: job.attempts > 0 ? job.spec.lane : spec.lane };
  return [job.spec];
}

export function updateJobs(run: Run, specs: JobSpec[]): JobSpec[] {
  return specs.flatMap((spec) => updateJob(run, spec));
}

/** Skips the unfinished issues that the source no longer holds. */
export function dropMissing(run: Run, { jobs }: Graph): void {
  const wanted = new Set(jobs.map(({ id }) => id));
  const missing = jobsOf(run).filter(
    ({ spec, standing }) => spec.issue && standing !== 'finished' && !wanted.has(spec.id),
  );
  for (const job of missing) {
    stopJob(job, () => {
      if (job.standing === 'finished') return;
      job.skipped = true;
      job.standing = 'waiting';
      const reason = 'It was closed, or taken out of this run.';
      run.emit({ type: 'job-ended', job: job.spec.id, status: 'skipped', summary: '', reason });
      laneOf(run, job).deliver();
      run.label();
    });
  }
}
