import { checkProvider } from '../../adapters/agents/check.ts';
import { resolveRoute } from '../../adapters/agents/route.ts';
import { listConversations, newConversation } from '../../adapters/chat/conversations.ts';
import type { Chat } from '../../adapters/chat/turn.ts';
import { git, gitList, tryGit } from '../../adapters/git/git.ts';
import { describeRoute } from '../../domain/agent.ts';
import type { Turn } from '../../domain/conversation.ts';
import { LocusError, messageOf } from '../../domain/errors.ts';
import { paragraphs } from '../../domain/text.ts';
import { print, tell } from '../output.ts';
import { type Input, openInput } from './input.ts';
import { reply } from './reply.ts';
import { askTeam, isForTeam } from './team.ts';

interface SlashCommand {
  about: string;
  run: (chat: Chat, argument: string) => void | Promise<void>;
}

function help(): void {
  const lines = [...commands].map(([name, { about }]) => `${name.padEnd(8)}${about}`);
  tell(
    `${lines.join('\n')}\nEnd a line with \\ to go on in the next. Ctrl-C stops a turn.\nMention @team, or a team or member by name, to start a team run.`,
  );
}

function clear(chat: Chat): void {
  chat.conversation = newConversation(chat.conversation.route);
  tell('This is a new conversation.');
}

async function model({ conversation, settings, project }: Chat, name: string): Promise<void> {
  if (name) {
    const route = resolveRoute({ ...settings, ai: conversation.route }, { model: name }, project.env);
    if (route.provider !== conversation.route.provider) {
      tell(`Billed to ${(await checkProvider(route, settings.sandbox, project.env)).billing}.`);
      conversation.session = undefined;
    }
    conversation.route = route;
  }
  tell(`Using ${describeRoute(conversation.route)}.`);
}

async function diff({ project }: Chat): Promise<void> {
  const hasCommit = (await tryGit(project, ['rev-parse', '--verify', 'HEAD'])).ok;
  const [changed, added] = await Promise.all([
    git(project, ['diff', '--no-color', '--no-ext-diff', '--no-textconv', hasCommit ? 'HEAD' : '--cached']),
    gitList(project, ['ls-files', '-z', '--others', '--exclude-standard']),
  ]);
  print(paragraphs(changed, added.map((file) => `New file: ${file}`).join('\n')) || 'Nothing has changed.');
}

const commands = new Map<string, SlashCommand>([
  ['/help', { about: 'show this', run: help }],
  ['/clear', { about: 'start a new conversation; this one stays saved', run: clear }],
  ['/model', { about: 'show the model, or switch: /model opus', run: model }],
  ['/diff', { about: 'show the changes that are not committed', run: diff }],
  ['/exit', { about: 'leave', run() {} }],
]);

/** The one place that decides what a message is. A path such as `/api/users` is no command. */
async function dispatch(chat: Chat, input: Input, message: string, signal: AbortSignal): Promise<void> {
  const [, name, argument = ''] = /^(\/[a-z]+)(?: +(\S+))?$/.exec(message) ?? [];
  const command = commands.get(name ?? '');
  if (name && !command) throw new LocusError(`There is no command ${name}. See /help.`);
  if (isForTeam(chat, message)) return input.lend(() => askTeam(chat, message));
  await (command ? command.run(chat, argument) : reply(chat, message, signal));
}

/** Converses until the user leaves, and returns the turns that were taken. */
export async function repl(chat: Chat, ended: AbortSignal): Promise<Turn[]> {
  const earlier = listConversations(chat.project.root, tell).flatMap(({ turns }) => turns.toReversed());
  const taken: Turn[] = [];
  let turn: AbortController | undefined;
  const input = openInput({
    history: earlier
      .map(({ prompt }) => prompt)
      .filter((prompt) => !prompt.includes('\n'))
      .slice(0, 500),
    words: [...commands.keys()],
    onInterrupt() {
      turn?.abort();
      return turn !== undefined;
    },
  });
  ended.addEventListener('abort', () => {
    turn?.abort();
    input.close();
  });

  input.prompt();
  for await (const message of input.messages) {
    if (message === '/exit' || ended.aborted) break;
    const { turns } = chat.conversation;
    const before = turns.length;
    turn = new AbortController();
    if (message)
      await dispatch(chat, input, message, turn.signal).catch((error: unknown) => tell(messageOf(error)));
    turn = undefined;
    taken.push(...turns.slice(before));
    input.prompt();
  }
  input.close();
  return taken;
}
