import { appendFileSync, createReadStream, existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';
import type { LogEntry } from '../../domain/log.ts';
import { formatVersion } from '../../domain/settings-layers.ts';
import { localFolder } from '../project/files.ts';
import { jobLog } from '../project/logs.ts';

export function openLog(root: string, runId: string, jobId: string): string {
  localFolder(root, 'logs');
  const path = jobLog(root, runId, jobId);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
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
