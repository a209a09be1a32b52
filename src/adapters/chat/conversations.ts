import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { Route } from '../../domain/agent.ts';
import { type Conversation, conversationSchema } from '../../domain/conversation.ts';
import { LocusError, messageOf } from '../../domain/errors.ts';
import { checkFormat, formatVersion } from '../../domain/settings-layers.ts';
import { localFolder } from '../project/files.ts';
import { readJson } from '../project/json.ts';

const folder = '.locus/sessions';
// Locus 0.26 keeps `<id>.json` files of another shape in the same folder.
const suffix = '.chat.json';

function savedIds(root: string): string[] {
  const names = existsSync(join(root, folder)) ? readdirSync(join(root, folder)) : [];
  return names.filter((name) => name.endsWith(suffix)).map((name) => name.slice(0, -suffix.length));
}

/** The id of the one conversation that starts so. Only names on disk come back, so an id is never a path. */
function findId(root: string, start: string): string {
  const [id, other] = savedIds(root).filter((saved) => start && saved.startsWith(start));
  if (id && !other) return id;
  const fault = id ? `Several conversations start with "${start}"` : `There is no conversation "${start}"`;
  throw new LocusError(`${fault}. See them with \`locus exec sessions list\`.`);
}

function read(root: string, id: string): Conversation {
  const file = `${folder}/${id}${suffix}`;
  const values = readJson(root, file);
  checkFormat({ file, values });
  const { data } = conversationSchema.safeParse({ ...values, id });
  if (!data) throw new LocusError(`${file} is damaged. Remove it with \`locus exec sessions delete ${id}\`.`);
  return data;
}

export function newConversation(route: Route): Conversation {
  return { id: randomBytes(4).toString('hex'), updatedAt: new Date().toISOString(), route, turns: [] };
}

export function readConversation(root: string, id: string): Conversation {
  return read(root, findId(root, id));
}

/** Newest first. One that cannot be read is reported and left out. */
export function listConversations(root: string, warn: (text: string) => void): Conversation[] {
  return savedIds(root)
    .flatMap((id) => {
      try {
        return read(root, id);
      } catch (error) {
        warn(messageOf(error));
        return [];
      }
    })
    .toSorted((a, b) => b.updatedAt.localeCompare(a.updatedAt));
}

export function saveConversation(root: string, conversation: Conversation): void {
  const stored = { formatVersion, ...conversation, updatedAt: new Date().toISOString() };
  const path = join(localFolder(root, 'sessions'), conversation.id + suffix);
  writeFileAtomic.sync(path, `${JSON.stringify(stored, undefined, 2)}\n`, { mode: 0o600 });
}

export function deleteConversation(root: string, start: string): string {
  const id = findId(root, start);
  rmSync(join(root, folder, id + suffix));
  return id;
}
