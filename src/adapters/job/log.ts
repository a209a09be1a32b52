import {
  appendFileSync,
  closeSync,
  createReadStream,
  existsSync,
  mkdirSync,
  openSync,
  readSync,
  statSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';
import type { LogEntry } from '../../domain/log.ts';
import { formatVersion } from '../../domain/stored-format.ts';
import { localFolder } from '../project/files.ts';
import { jobLog } from '../project/logs.ts';

/** A full disk can cut an entry short, and the next must not be joined to it. */
function endTornLine(path: string): void {
  const size = statSync(path, { throwIfNoEntry: false })?.size;
  if (!size) return;
  const [file, last] = [openSync(path, 'r'), Buffer.alloc(1)];
  readSync(file, last, 0, 1, size - 1);
  closeSync(file);
  if (last.toString() !== '\n') appendFileSync(path, '\n');
}

export function openLog(root: string, runId: string, jobId: string): string {
  localFolder(root, 'logs');
  const path = jobLog(root, runId, jobId);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  endTornLine(path);
  return path;
}

export function appendLog(path: string, entry: LogEntry): void {
  appendFileSync(path, `${JSON.stringify({ formatVersion, ...entry })}\n`);
}

/** How many of a call's events an earlier worker has logged. */
export async function countLogged(path: string, call: string): Promise<number> {
  if (!existsSync(path)) return 0;
  let logged = 0;
  for await (const line of createInterface(createReadStream(path))) {
    if (line.includes(`"call":${JSON.stringify(call)},`)) logged++;
  }
  return logged;
}
