import { type CallResult, describeRoute } from '../../domain/agent.ts';
import { spendOfCall, sumSpend } from '../../domain/budget.ts';
import type { Request } from '../../domain/messages.ts';
import { continuePrompt, proposedSubject } from '../../domain/prompt.ts';
import { paragraphs } from '../../domain/text.ts';
import { act } from '../activities.ts';
import { type Job, JobEnded } from './link.ts';

const maxCrashes = 2;
/** About eight hours of being offline, or of a limit that does not lift, before the run asks for a person. */
const maxWaits = 100;
const longestWaitMs = 5 * 60_000;

type Purpose = 'task' | 'repair';
type Hold = Extract<Request, { type: 'call' }>['hold'];

async function callOnce(job: Job, purpose: Purpose, followUp: string): Promise<CallResult> {
  const { base, session } = job.progress;
  const call = {
    id: `${job.input.attempt}-${++job.calls}`,
    base,
    session,
    evidence: job.input.evidence,
    followUp,
  };
  const route = job.site.job.route ?? job.site.run.route;
  const { agentMs, ...result } = await job.step('agent', () =>
    act(`Ask ${describeRoute(route)}`).callAgent(job.site, call),
  );
  const { text, structured: _, session: next, ...digest } = result;
  const spend = spendOfCall(result, agentMs);
  job.spend = sumSpend([job.spend, spend]);
  job.progress.session = result.end.kind === 'session-lost' ? undefined : (next ?? session);
  job.progress.summary ||= result.end.kind === 'answered' ? '' : text;
  job.emit({ type: 'call', job: job.id, purpose, route, spend, result: digest });
  return result;
}

function holdFor(end: { message: string; resetsAt?: number | null }, waits: number): Hold {
  const backOff = Date.now() + Math.min(5000 * 2 ** waits, longestWaitMs);
  return { why: end.message, until: end.resetsAt && end.resetsAt > Date.now() ? end.resetsAt : backOff };
}

/** Gets one answer from the job's agent, through pauses, limits, outages and crashes. */
export async function consultAgent(job: Job, purpose: Purpose, request = ''): Promise<CallResult> {
  let hold: Hold;
  for (let crashes = 0, waits = 0; ;) {
    if (job.calls > 0 || Date.now() > job.input.permittedUntil) await job.ask({ type: 'call', hold });
    hold = undefined;
    const { guidance } = job;
    const followUp = paragraphs(request, guidance) || (job.progress.session ? continuePrompt : '');
    const result = await callOnce(job, purpose, followUp);
    const { end } = result;
    switch (end.kind) {
      case 'answered':
        job.guidance = job.guidance.slice(guidance.length).trim();
        job.structured = result.structured;
        if (job.site.job.access === 'write') job.progress.structured = result.structured;
        job.progress.subject = proposedSubject(result.text) ?? job.progress.subject;
        return result;
      case 'interrupted':
      case 'session-lost':
        break;
      case 'limited':
      case 'unreachable':
        if (++waits % maxWaits === 0) await job.ask({ type: 'proceed', blocked: end.message });
        else hold = holdFor(end, waits - 1);
        break;
      case 'blocked':
        await job.ask({ type: 'proceed', blocked: end.message });
        break;
      case 'crashed':
        if (++crashes > maxCrashes) throw new JobEnded('failed', end.message);
        job.emit({ type: 'note', job: job.id, tag: 'recovery', text: `${end.message} Trying again.` });
        break;
      case 'timed-out':
        throw new JobEnded('failed', end.message);
    }
  }
}
