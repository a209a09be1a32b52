import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import type { LogPieces, LogsQuestion } from '../../domain/pool.ts';
import { jobLogs } from '../project/logs.ts';

/** Well inside Temporal's limit on a payload. */
const maxBytes = 1_000_000;

/** The next whole lines of a run's logs, for a command on another machine. */
export async function readLogPieces(root: string, { run, offsets }: LogsQuestion): Promise<LogPieces> {
  const pieces: LogPieces = [];
  let room = maxBytes;
  for (const [job, path] of jobLogs(root, run)) {
    const start = offsets[job];
    if (start === undefined) continue;
    const bytes = await buffer(createReadStream(path, { start, end: start + room - 1 }));
    // A line that fills an answer by itself is skipped, as one that is cut short is.
    const length = bytes.lastIndexOf('\n') + 1 || (bytes.length === maxBytes ? maxBytes : 0);
    if (length > 0) pieces.push({ job, text: bytes.toString('utf8', 0, length), next: start + length });
    room -= bytes.length;
    if (room === 0) break;
  }
  return pieces;
}
