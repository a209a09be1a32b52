import { type Chat, takeTurn } from '../../adapters/chat/turn.ts';
import type { AgentEvent } from '../../domain/agent.ts';
import { oneLine } from '../../domain/text.ts';
import { exitCodes, print, tell } from '../output.ts';
import { renderMarkdown } from '../views/markdown.ts';

function printJson(value: object): void {
  process.stdout.write(`${JSON.stringify(value)}\n`);
}

function showEvent(event: AgentEvent): void {
  const styled = process.stdout.isTTY && process.stdout.hasColors();
  if (event.type === 'text' && styled) process.stdout.write(`${renderMarkdown(event.text)}\n`);
  else if (event.type === 'text') print(event.text);
  else if (event.type === 'tool') tell(`  · ${oneLine(`${event.name} ${event.detail}`, 100)}`);
  else if (event.type === 'subagent') tell(`  · subagent: ${oneLine(event.description, 100)}`);
  else if (event.type === 'tool-result' && !event.ok) tell(`    failed: ${oneLine(event.output, 100)}`);
}

/** Takes a turn and shows it as it happens. Returns the exit code that it deserves. */
export async function reply(
  chat: Chat,
  prompt: string,
  signal: AbortSignal,
  jsonStream = false,
): Promise<number> {
  const { answer, end, usage } = await takeTurn(chat, prompt, {
    signal,
    onEvent: jsonStream ? printJson : showEvent,
  });
  if (jsonStream) printJson({ type: 'result', conversation: chat.conversation.id, end, answer, usage });
  if (end.kind === 'answered') return exitCodes.done;
  tell('message' in end ? end.message : 'Stopped. Edits so far are kept.');
  return end.kind === 'interrupted' ? exitCodes.interrupted : exitCodes.failed;
}

/** The agent is in a process group of its own, so whatever ends this process must stop it first. */
export function untilSignalled(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => controller.abort());
  // Output to a closed pipe or terminal would otherwise exit at once, and leave the agent running.
  for (const stream of [process.stdout, process.stderr])
    stream.removeAllListeners('error').on('error', () => controller.abort());
  return controller.signal;
}
