import {
  deleteConversation,
  listConversations,
  readConversation,
} from '../../adapters/chat/conversations.ts';
import { findRoot } from '../../adapters/project/files.ts';
import { type Conversation, describeTurns } from '../../domain/conversation.ts';
import { count, oneLine } from '../../domain/text.ts';
import { type JsonOption, print, show, tell } from '../output.ts';

function row({ id, updatedAt, turns }: Conversation): string {
  const when = `${updatedAt.slice(0, 16).replace('T', ' ')} UTC`;
  return `${id}  ${when}  ${count(turns.length, 'turn').padEnd(9)}  ${oneLine(turns[0]?.prompt ?? '', 60)}`;
}

export function list(options: JsonOption): void {
  const all = listConversations(findRoot(process.cwd()), tell);
  show(options, all, () => all.map(row).join('\n') || 'No conversations yet. Start one with `locus exec`.');
}

export function showOne(id: string, options: JsonOption): void {
  show(options, readConversation(findRoot(process.cwd()), id), ({ turns }) => describeTurns(turns));
}

export function remove(id: string): void {
  print(`Deleted the conversation ${deleteConversation(findRoot(process.cwd()), id)}.`);
}
