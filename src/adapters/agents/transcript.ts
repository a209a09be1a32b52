import type { AgentEvent, CallEnd, CallResult, Session, Usage } from '../../domain/agent.ts';
import { mapStrings, parseJson } from '../../domain/json.ts';
import type { Redact } from '../../domain/secrets.ts';
import { inert, keepEnd, keepStart, oneLine } from '../../domain/text.ts';
import type { Provider, Report } from './provider.ts';

export interface Transcript {
  report: Report;
  read(line: string): void;
  result(end: CallEnd): CallResult;
}

const limits = { event: 8000, answer: 60_000, message: 2000, denials: 20 };
const digestSize = { first: 10, last: 30, characters: 160 };
const noUsage: Usage = { inputTokens: 0, cachedTokens: 0, outputTokens: 0, costUsd: null };

/** Folds a provider's output into events and a result, in flat memory. */
export function openTranscript(
  provider: Provider,
  { session: earlier, schema }: { session?: Session; schema?: object },
  redact: Redact,
  onEvent: (event: AgentEvent, index: number) => void,
): Transcript {
  const report: Report = { denials: [] };
  const readLine = provider.createReader(report);
  const clean = (text: string): string => redact(inert(text));
  const seen = { events: 0, subagents: 0, text: '', usage: { ...noUsage }, progressed: false };
  const digest: AgentEvent[] = [];
  let opened: { id: string; model?: string } | undefined;

  function add(raw: AgentEvent): void {
    const cut = raw.type === 'tool-result' ? keepEnd : keepStart;
    const event = mapText(raw, (text) => cut(clean(text), limits.event));
    onEvent(event, seen.events++);

    if (raw.type === 'session') opened = raw;
    else if (raw.type === 'turn') {
      seen.usage.inputTokens += raw.inputTokens;
      seen.usage.outputTokens += raw.outputTokens;
    } else {
      seen.progressed = true;
      if (raw.type === 'text') seen.text = raw.text;
      if (raw.type === 'subagent') seen.subagents++;
      digest.push(mapText(event, (text) => oneLine(text.trimStart().slice(0, 1000), digestSize.characters)));
      if (digest.length > digestSize.first + digestSize.last) digest.splice(digestSize.first, 1);
    }
  }

  function result(end: CallEnd): CallResult {
    const progressed = seen.progressed || end.kind === 'answered';
    const id =
      end.kind === 'session-lost' ? undefined : ((progressed ? opened?.id : undefined) ?? earlier?.id);
    const { totals, structured, denials, text = seen.text } = report;
    return {
      end: 'message' in end ? { ...end, message: keepEnd(clean(end.message), limits.message) } : end,
      text: keepStart(clean(text), limits.answer),
      structured: mapStrings(structured ?? (schema && parseJson(text)), redact),
      session: id === undefined ? undefined : { id, totals: totals ?? earlier?.totals ?? noUsage },
      model: opened?.model,
      usage: totals ? usageSince(earlier?.totals ?? noUsage, totals) : seen.usage,
      denials: denials.slice(0, limits.denials).map((denial) => oneLine(clean(denial))),
      subagents: seen.subagents,
      digest,
    };
  }

  return { report, result, read: (line) => readLine(parseJson(line)).forEach(add) };
}

function mapText(event: AgentEvent, change: (text: string) => string): AgentEvent {
  switch (event.type) {
    case 'text':
    case 'reasoning':
      return { ...event, text: change(event.text) };
    case 'tool':
      return { ...event, name: oneLine(inert(event.name), 40), detail: change(event.detail) };
    case 'tool-result':
      return { ...event, output: change(event.output) };
    case 'subagent':
      return { ...event, description: change(event.description) };
    case 'session':
    case 'turn':
      return event;
  }
}

/** A total that fell was counted afresh by the provider, so all of it is this call's. */
function usageSince(before: Usage, after: Usage): Usage {
  const since = (from: number, to: number): number => (to >= from ? to - from : to);
  return {
    inputTokens: since(before.inputTokens, after.inputTokens),
    cachedTokens: since(before.cachedTokens, after.cachedTokens),
    outputTokens: since(before.outputTokens, after.outputTokens),
    costUsd: after.costUsd === null ? null : since(before.costUsd ?? 0, after.costUsd),
  };
}
