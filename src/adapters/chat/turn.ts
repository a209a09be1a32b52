import { randomUUID } from 'node:crypto';
import type { AgentEvent, CallEnd, CallResult, Usage } from '../../domain/agent.ts';
import { answerPrompt, type Conversation, openingPrompt, type Turn } from '../../domain/conversation.ts';
import { type Entry, renderEntries } from '../../domain/memory/entry.ts';
import { createRecall } from '../../domain/memory/recall.ts';
import { describeProject, fileTree } from '../../domain/prompt.ts';
import type { Settings } from '../../domain/settings.ts';
import { count, oneLine, paragraphs } from '../../domain/text.ts';
import { callAgent } from '../agents/call.ts';
import { gitList } from '../git/git.ts';
import { readInstructions } from '../project/instructions.ts';
import { readMemory } from '../project/memory.ts';
import type { Project } from '../project/project.ts';
import { removeRunFolder, runFolder } from '../run-folder.ts';
import type { Confinement } from '../sandbox/confinement.ts';
import { redactorFor } from '../sandbox/credentials.ts';
import { saveConversation } from './conversations.ts';

export interface Chat {
  project: Project;
  /** The project's, with flags applied. */
  settings: Settings;
  conversation: Conversation;
  /** The texts of the memory entries that the provider's session has been given. */
  recalled: Set<string>;
}

export interface Listener {
  signal: AbortSignal;
  onEvent: (event: AgentEvent) => void;
}

export interface TurnResult extends Turn {
  end: CallEnd;
  /** One for each agent call. */
  usage: Usage[];
}

/** A later turn may be about something new, so it gets its few best entries too. */
const laterTurnBudget = 1500;

function confinementOf({ project: { root, gitDir, env }, settings }: Chat): Confinement {
  return { root, gitDir, env, worktree: root, settings: settings.sandbox };
}

function recall({ project, conversation, recalled }: Chat, prompt: string): Entry[] {
  if (!conversation.session) recalled.clear();
  const best = createRecall(readMemory(project.root))(prompt, conversation.session && laterTurnBudget);
  return best.filter(({ text }) => !recalled.has(text) && recalled.add(text));
}

async function withContext(chat: Chat, prompt: string): Promise<string> {
  const { project, conversation } = chat;
  const memory = renderEntries(recall(chat, prompt));
  if (conversation.session && !memory) return prompt;
  const context = conversation.session
    ? describeProject({ memory, instructions: '', tree: '' })
    : openingPrompt(
        describeProject({
          memory,
          instructions: readInstructions(project.root),
          tree: fileTree(await gitList(project, ['ls-files', '-z'])),
        }),
        conversation.turns,
      );
  return paragraphs(context, `# The user says\n\n${prompt}`);
}

async function call(chat: Chat, prompt: string, listener: Listener): Promise<CallResult> {
  const { conversation, settings } = chat;
  const id = `chat-${randomUUID()}`;
  const request = {
    folder: runFolder(id, 'call'),
    confinement: confinementOf(chat),
    route: conversation.route,
    access: 'write' as const,
    prompt,
    session: conversation.session,
    timeoutMs: settings.agent.timeoutMinutes * 60_000,
    silenceMs: settings.agent.silenceMinutes * 60_000,
  };
  const result = await callAgent(request, listener).finally(() => removeRunFolder(id));
  conversation.session = result.session ?? conversation.session;
  return result;
}

/** Takes one turn and saves it. A turn that the agent finishes always ends with a written answer. */
export async function takeTurn(
  chat: Chat,
  prompt: string,
  { signal, onEvent }: Listener,
): Promise<TurnResult> {
  const { conversation, project } = chat;
  const heard = { answer: '', tools: [] as string[] };
  const hear = (event: AgentEvent): void => {
    if (event.type === 'text' && !event.text.trim()) return;
    if (event.type === 'text') heard.answer = event.text.trim();
    if (event.type === 'tool') {
      // Words before a tool call announce it, and answer nothing.
      heard.answer = '';
      heard.tools.push(oneLine(`${event.name} ${event.detail}`, 80));
    }
    onEvent(event);
  };
  const usage: Usage[] = [];
  const ask = async (text: string): Promise<CallEnd> => {
    const result = await call(chat, text, { signal, onEvent: hear });
    usage.push(result.usage);
    return result.end;
  };

  let end = await ask(await withContext(chat, prompt));
  // Providers delete old sessions. The saved turns then start a new one.
  if (end.kind === 'session-lost') {
    conversation.session = undefined;
    end = await ask(await withContext(chat, prompt));
  }
  if (end.kind === 'answered' && !heard.answer) end = await ask(answerPrompt);
  if (end.kind === 'answered' && !heard.answer) {
    const last = heard.tools
      .slice(-10)
      .map((tool) => `\n- ${tool}`)
      .join('');
    hear({
      type: 'text',
      text: `The agent wrote no answer, after ${count(heard.tools.length, 'tool call')}.${last}`,
    });
  }

  const turn = { prompt: redactorFor(confinementOf(chat))(prompt), answer: heard.answer || `(${end.kind})` };
  conversation.turns.push(turn);
  saveConversation(project.root, conversation);
  return { ...turn, end, usage };
}
