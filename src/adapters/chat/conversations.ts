import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Route } from '../../domain/agent.ts';
import { type Conversation, conversationSchema } from '../../domain/conversation.ts';
import {
  findRecordId,
  readRecord,
  readRecords,
  recordFile,
  saveRecord,
  type Shelf,
} from '../project/records.ts';

const conversations: Shelf<Conversation> = {
  folder: 'sessions',
  id: /./,
  suffix: '.chat.json',
  schema: conversationSchema,
  noun: 'conversation',
  list: 'locus exec sessions list',
};

export function newConversation(route: Route): Conversation {
  return { id: randomBytes(4).toString('hex'), updatedAt: new Date().toISOString(), route, turns: [] };
}

export function readConversation(root: string, start: string): Conversation {
  return readRecord(root, conversations, findRecordId(root, conversations, start));
}

/** Newest first. */
export function listConversations(root: string, warn: (text: string) => void): Conversation[] {
  return readRecords(root, conversations, warn).toSorted((a, b) => b.updatedAt.localeCompare(a.updatedAt));
}

export function saveConversation(root: string, conversation: Conversation): void {
  saveRecord(root, conversations, { ...conversation, updatedAt: new Date().toISOString() });
}

export function deleteConversation(root: string, start: string): string {
  const id = findRecordId(root, conversations, start);
  rmSync(join(root, recordFile(conversations, id)));
  return id;
}
