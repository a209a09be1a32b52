import * as z from 'zod';
import type { AgentEvent, CallEnd } from '../../../domain/agent.ts';
import type { Report } from '../provider.ts';
import { loginFix } from './settings.ts';

const amount = z.number().catch(0);

const itemSchema = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['agent_message', 'reasoning']), text: z.string() }),
  z.object({
    type: z.literal('command_execution'),
    command: z.string(),
    aggregated_output: z.string().catch(''),
    status: z.string(),
  }),
  z.object({
    type: z.literal('file_change'),
    changes: z.array(z.object({ path: z.string() })),
    status: z.string(),
  }),
  z.object({
    type: z.literal('collab_tool_call'),
    tool: z.literal('spawn_agent'),
    prompt: z.string().catch(''),
  }),
]);

const lineSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('thread.started'), thread_id: z.string() }),
  z.object({ type: z.enum(['item.started', 'item.completed']), item: itemSchema }),
  z.object({
    type: z.literal('turn.completed'),
    usage: z.object({ input_tokens: amount, cached_input_tokens: amount, output_tokens: amount }),
  }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) }),
]);

type Item = z.infer<typeof itemSchema>;

export function createReader(report: Report): (line: unknown) => AgentEvent[] {
  return (json) => {
    const line = lineSchema.safeParse(json).data;
    switch (line?.type) {
      case 'thread.started':
        return [{ type: 'session', id: line.thread_id }];
      case 'item.started':
        return line.item.type === 'command_execution'
          ? [{ type: 'tool', name: 'Shell', detail: line.item.command }]
          : [];
      case 'item.completed':
        if ('status' in line.item && line.item.status === 'declined')
          report.denials.push(describe(line.item));
        return eventsOf(line.item);
      case 'turn.completed': {
        const {
          input_tokens: inputTokens,
          cached_input_tokens: cachedTokens,
          output_tokens: outputTokens,
        } = line.usage;
        report.totals = { inputTokens, cachedTokens, outputTokens, costUsd: null };
        report.end = { kind: 'answered' };
        return [];
      }
      case 'turn.failed':
        report.end = failureOf(line.error.message);
        return [];
      case undefined:
        return [];
    }
  };
}

function describe(item: Extract<Item, { status: string }>): string {
  return item.type === 'file_change' ? item.changes.map(({ path }) => path).join(', ') : item.command;
}

function eventsOf(item: Item): AgentEvent[] {
  switch (item.type) {
    case 'agent_message':
      return [{ type: 'text', text: item.text }];
    case 'reasoning':
      return [{ type: 'reasoning', text: item.text }];
    case 'command_execution':
      return [{ type: 'tool-result', ok: item.status === 'completed', output: item.aggregated_output }];
    case 'file_change':
      return [
        { type: 'tool', name: 'Edit', detail: describe(item) },
        { type: 'tool-result', ok: item.status === 'completed', output: '' },
      ];
    case 'collab_tool_call':
      return [{ type: 'subagent', description: item.prompt }];
  }
}

/** Codex gives a fault no class, so this reads the prose of its final event: never what the model says. */
function failureOf(said: string): CallEnd {
  const message = `codex: ${said}`;
  if (/quota exceeded|out of credits|status 402/i.test(said)) {
    return { kind: 'blocked', message: `${message}\nAdd credit to the account, or log in to another.` };
  }
  if (/usage limit|rate limit|status:? 429/i.test(said))
    return { kind: 'limited', resetsAt: resetTime(said), message };
  if (/status 401|(?:log|sign) in again/i.test(said)) {
    return { kind: 'blocked', message: `codex is not logged in, or its key was refused. ${loginFix}` };
  }
  if (/model.{0,80}(?:not (?:found|supported)|does not exist)/i.test(said)) {
    return { kind: 'blocked', message: `${message}\nChoose another with --model or ai.model.` };
  }
  if (
    /at capacity|high demand|status:? 5\d\d|disconnected|error sending request|connection|network|timed out/i.test(
      said,
    )
  ) {
    return { kind: 'unreachable', message };
  }
  return { kind: 'crashed', message };
}

/** Reads "at 10:55 AM" (today) or "at Jan 5th, 2027 3:28 AM". Codex cuts the seconds, so a minute is added. */
function resetTime(said: string): number | null {
  const match = /try again at (?:(\w+ \d+)\w\w(, \d{4}) )?(\d+:\d\d [AP]M)/i.exec(said);
  if (!match) return null;
  const [, day, year, time] = match;
  return Date.parse(`${day ? `${day}${year}` : new Date().toDateString()} ${time}`) + 60_000 || null;
}

export function diagnose(stderr: string): CallEnd | undefined {
  if (/no rollout found|(?:session|thread) not found/i.test(stderr)) return { kind: 'session-lost' };
  if (!/unexpected argument|unknown feature|error loading config|bwrap:/i.test(stderr)) return undefined;
  return { kind: 'blocked', message: `codex cannot start: ${stderr}\nUpdate it, and run \`locus doctor\`.` };
}
