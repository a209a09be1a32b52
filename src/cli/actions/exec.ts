import { text } from 'node:stream/consumers';
import { checkProvider } from '../../adapters/agents/check.ts';
import { newConversation, readConversation } from '../../adapters/chat/conversations.ts';
import type { Chat } from '../../adapters/chat/turn.ts';
import { openProject } from '../../adapters/project/project.ts';
import { snapshot } from '../../adapters/sources/snapshot.ts';
import { UsageError } from '../../domain/errors.ts';
import { promptBudget } from '../../domain/prompt.ts';
import type { RunContext } from '../../domain/run-plan.ts';
import { repl } from '../chat/repl.ts';
import { reply, untilSignalled } from '../chat/reply.ts';
import { interactive, tell } from '../output.ts';
import { describeBilling } from '../views/billing.ts';

interface ExecOptions {
  session?: string;
  provider?: string;
  model?: string;
  sandbox: boolean;
  jsonStream?: boolean;
}

async function openChat({
  session,
  provider,
  model,
  sandbox,
}: ExecOptions): Promise<{ chat: Chat; context: RunContext }> {
  const project = await openProject(process.cwd(), process.env);
  const saved = session === undefined ? undefined : readConversation(project.root, session);
  // A saved conversation keeps its provider and model, unless a flag says otherwise.
  const preferred = { ...project.settings, ai: saved?.route ?? project.settings.ai };
  const context = snapshot(
    { ...project, settings: preferred },
    { provider, model, sandbox: sandbox ? undefined : false },
  );
  const { route, settings } = context;
  const { billing } = await checkProvider(route, settings.sandbox, project.env);
  tell(describeBilling(context, billing));

  const conversation = { ...(saved ?? newConversation(route)), route };
  if (saved?.route.provider !== route.provider) conversation.session = undefined;
  return { context, chat: { project, settings, conversation, recalled: new Set() } };
}

function tellHowToGoOn({ conversation: { id, turns } }: Chat): void {
  if (turns.length > 0) tell(`Go on with: locus exec -s ${id}`);
}

async function answerOnce(given: string, options: ExecOptions): Promise<void> {
  const prompt = (given || (process.stdin.isTTY ? '' : await text(process.stdin))).trim();
  if (!prompt)
    throw new UsageError('There is no prompt. Give one as an argument or on stdin: locus exec "…"');
  if (prompt.length > promptBudget.task) {
    throw new UsageError(
      `The prompt is over ${promptBudget.task} characters. Put the text in a file, and name the file.`,
    );
  }
  const { chat } = await openChat(options);
  process.exitCode = await reply(chat, prompt, untilSignalled(), options.jsonStream);
  tellHowToGoOn(chat);
}

async function converse(options: ExecOptions): Promise<void> {
  const { chat, context } = await openChat(options);
  tell('Type /help for commands.');
  const turns = await repl(chat, untilSignalled());
  tellHowToGoOn(chat);
  if (turns.length === 0 || !chat.settings.memory.capture) return;
  // From here, Ctrl-C only gives up on the capture.
  process.removeAllListeners('SIGINT');
  const { captureConversation } = await import('../chat/capture.ts');
  await captureConversation(context, turns);
}

export function exec(prompt: string, options: ExecOptions): Promise<void> {
  return prompt || options.jsonStream || !interactive() ? answerOnce(prompt, options) : converse(options);
}
