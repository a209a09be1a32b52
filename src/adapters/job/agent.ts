import type { AgentEvent, CallResult, Session } from '../../domain/agent.ts';
import type { LiveDetail } from '../../domain/events.ts';
import { fileTree, jobPrompt } from '../../domain/prompt.ts';
import { oneLine, paragraphs } from '../../domain/text.ts';
import { callAgent } from '../agents/call.ts';
import { diff, listFiles } from '../git/history.ts';
import { appendLog, countLogged } from './log.ts';
import { processFolder, type Workplace } from './workplace.ts';

export interface JobCall {
  /** A call with an id that was used before is found again, not made again. */
  id: string;
  base: string;
  session?: Session;
  evidence: string;
  followUp: string;
}

async function openingPrompt(
  { run, job, lane, repository }: Workplace,
  { base, evidence }: JobCall,
): Promise<string> {
  const showsDiff = (job.access === 'write' || lane.ordered) && base !== lane.base;
  const [files, landed] = await Promise.all([
    listFiles(repository, base),
    showsDiff ? diff(repository, lane.base, base, '--stat=200') : undefined,
  ]);
  return jobPrompt({
    ...job,
    tree: fileTree(files),
    evidence,
    diff: landed,
    instructions: run.instructions,
    verify: run.settings.commands.verify,
  });
}

function withEvent(detail: LiveDetail, event: AgentEvent): LiveDetail {
  switch (event.type) {
    case 'session':
      return { ...detail, model: event.model };
    case 'text':
    case 'reasoning':
      return { ...detail, doing: oneLine(event.text) };
    case 'tool':
      return { ...detail, doing: oneLine(`${event.name} ${event.detail}`) };
    case 'subagent':
      return { ...detail, doing: oneLine(event.description), subagents: (detail.subagents ?? 0) + 1 };
    case 'turn':
      return { ...detail, turns: [...(detail.turns ?? []).slice(-19), event] };
    case 'tool-result':
      return detail;
  }
}

export async function callForJob(place: Workplace, call: JobCall): Promise<CallResult & { agentMs: number }> {
  const { run, job, confinement, signal, log } = place;
  const { timeoutMinutes, silenceMinutes } = run.settings.agent;
  const logged = place.retried ? await countLogged(log, call.id) : 0;
  let detail: LiveDetail = { doing: 'Starting' };
  const onEvent = (event: AgentEvent, index: number): void => {
    if (index >= logged) appendLog(log, { type: 'agent', at: Date.now(), call: call.id, event });
    detail = withEvent(detail, event);
    place.report(detail);
  };
  const request = {
    folder: processFolder(place, 'calls', call.id),
    confinement,
    route: job.route ?? run.route,
    access: job.access,
    prompt: paragraphs(!call.session && (await openingPrompt(place, call)), call.followUp),
    session: call.session,
    schema: job.schema,
    images: call.session ? undefined : job.images,
    untrusted: place.lane.origin === 'stranger',
    timeoutMs: timeoutMinutes * 60_000,
    silenceMs: silenceMinutes * 60_000,
  };
  return callAgent(request, { signal, onEvent });
}
