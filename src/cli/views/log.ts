import type { AgentEvent } from '../../domain/agent.ts';
import type { LogEntry } from '../../domain/log.ts';
import { jobName } from '../../domain/run-plan.ts';
import { clockTime, describeTokens } from './figures.ts';

/** Agents name files in full, and the worktree's part would fill the line. */
export function withShortPaths(text: string): string {
  return text.replaceAll(/(?<!\S)\/\S*\/worktrees\/r[0-9a-f]{7}-\d+\//g, '');
}

export function describeAgentEvent(event: AgentEvent): string {
  switch (event.type) {
    case 'session':
      return `Session ${event.id}${event.model ? ` with ${event.model}` : ''}`;
    case 'text':
      return event.text;
    case 'reasoning':
      return `Thinking: ${event.text}`;
    case 'tool':
      return `${event.name} ${withShortPaths(event.detail)}`;
    case 'tool-result':
      return `${event.ok ? '→' : '→ failed:'} ${event.output || '(no output)'}`;
    case 'subagent':
      return `Subagent: ${event.description}`;
    case 'turn':
      return `Turn: ${describeTokens(event.inputTokens)} tokens in, ${describeTokens(event.outputTokens)} out`;
  }
}

export function describeLogEntry(job: string, entry: LogEntry): string {
  const text =
    entry.type === 'agent'
      ? describeAgentEvent(entry.event)
      : `${entry.name} ${entry.passed ? 'passed' : 'failed'}\n${entry.output}`;
  return `${clockTime(entry.at)}  ${jobName(job)}  ${text.trimEnd().replaceAll('\n', '\n    ')}`;
}
