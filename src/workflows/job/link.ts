import {
  CancellationScope,
  condition,
  getExternalWorkflowHandle,
  setCurrentDetails,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import { noSpend, type Spend } from '../../domain/budget.ts';
import type { EventOf } from '../../domain/events.ts';
import type { JobInput, JobSite, Progress } from '../../domain/job.ts';
import { type JobMessage, type Reply, type Request, runMessageSchema } from '../../domain/messages.ts';
import { paragraphs } from '../../domain/text.ts';
import { act, bestEffort, causeOf } from '../activities.ts';
import { openJournal } from '../journal.ts';
import { jobToRun, runToJob } from '../messages.ts';
import { JobMoved, onWorker } from './placement.ts';

/** Ends a job early, with its work kept. */
export class JobEnded extends Error {
  readonly status: 'failed' | 'stopped';

  constructor(status: 'failed' | 'stopped', reason: string) {
    super(reason);
    this.status = status;
  }
}

/** A job's state, and its line to the run, which decides when the job may go on. */
export class Job {
  readonly input: JobInput;
  readonly emit = openJournal();
  site: JobSite;
  progress: Progress;
  /** Words of the user that the agent has not seen yet. */
  guidance: string;
  /** Those, and the ones that it has seen since its last commit. */
  uncommittedGuidance: string;
  spend: Spend = noSpend;
  calls = 0;
  path: string | undefined;
  structured: unknown;

  #sent = 0;
  #reply: { sequence: number; reply: Reply } = { sequence: 0, reply: {} };
  // Signals can overtake each other, so the later of these two holds.
  #interruptedAt = 0;
  #releasedAt = 0;
  #scope: CancellationScope | undefined;

  constructor(input: JobInput) {
    this.input = input;
    this.site = input.site;
    this.guidance = input.guidance;
    this.uncommittedGuidance = input.guidance;
    this.progress = input.kept ?? { base: input.head, summary: '', finished: false };
    setHandler(runToJob, (message) => this.#receive(message));
  }

  get id(): string {
    return this.site.job.id;
  }

  #receive(message: unknown): void {
    const { data } = runMessageSchema.safeParse(message);
    if (data?.execution !== workflowInfo().runId) return;
    const { sequence, reply } = data;
    if (reply) {
      if (sequence > this.#reply.sequence) this.#reply = { sequence, reply };
    } else if (sequence > Math.max(this.#interruptedAt, this.#releasedAt)) {
      this.#interruptedAt = sequence;
      this.#scope?.cancel();
    }
  }

  async tell(request: Request): Promise<void> {
    const { parent, runId: execution } = workflowInfo();
    const message: JobMessage = {
      execution,
      sequence: ++this.#sent,
      job: this.id,
      spend: this.spend,
      request,
    };
    await getExternalWorkflowHandle(this.input.runWorkflowId, parent?.runId).signal(jobToRun, message);
  }

  async ask(request: Request): Promise<Reply> {
    const before = this.#reply;
    await this.tell(request);
    await condition(() => this.#reply !== before);
    const { sequence, reply } = this.#reply;
    if (reply.stop) throw new JobEnded('stopped', 'It was stopped.');
    if (request.type === 'proceed' || request.type === 'call') this.#releasedAt = sequence;
    if (reply.news) {
      this.site = { ...this.site, run: reply.news.run, job: reply.news.job };
      this.guidance = paragraphs(this.guidance, reply.news.guidance);
      this.uncommittedGuidance = paragraphs(this.uncommittedGuidance, reply.news.guidance);
    }
    return reply;
  }

  /** A cancel that met a dead worker has stopped nothing. A worker that is gone, or full, must not fail the job. */
  async #stopProcesses(): Promise<void> {
    if (this.site.run.pool && !this.progress.placement) return;
    await act('Stop what is still running', bestEffort)
      .stopJob(this.site)
      .catch(() => {});
  }

  /** Does one step. After a pause, or a fault that needs a person, it is done again once the run resumes. */
  async step<Result>(step: EventOf<'step'>['step'], work: () => Promise<Result>): Promise<Result> {
    const begin = (): Promise<Result> => {
      this.emit({ type: 'step', job: this.id, step, host: this.progress.placement?.host });
      return work();
    };
    for (;;) {
      while (this.#interruptedAt > this.#releasedAt) await this.ask({ type: 'proceed' });
      setCurrentDetails(`Attempt ${this.input.attempt}. Latest step: ${step}.`);
      const scope = new CancellationScope();
      this.#scope = scope;
      try {
        return await scope.run(() => (this.site.run.pool ? onWorker(this, begin) : begin()));
      } catch (error) {
        if (error instanceof JobMoved) throw error;
        await this.#stopProcesses();
        await this.ask({ type: 'proceed', blocked: scope.consideredCancelled ? undefined : causeOf(error) });
      }
    }
  }
}
