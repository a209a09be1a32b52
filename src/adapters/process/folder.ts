// What a durable process keeps in its folder. These files are the whole truth: nothing is held in memory.
import { randomUUID } from 'node:crypto';
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';

type FileName = 'stdin' | 'stdout' | 'stderr' | 'record' | 'exit' | 'clock' | 'stop' | 'swept';

/** What a process may leave behind when it is killed. */
const leftoversSchema = z.object({
  /** Where a sandbox makes its mount points, and the entries that were there before it. */
  placeholders: z.object({ worktree: z.string(), before: z.array(z.string()) }).optional(),
  /** Folders that are removed with all that they hold. */
  scratch: z.array(z.string()).optional(),
  /** Ends what lives outside the process tree, such as a container. */
  command: z
    .object({ file: z.string(), args: z.array(z.string()), env: z.record(z.string(), z.string().optional()) })
    .optional(),
});

const recordSchema = z.object({
  pid: z.int().min(2),
  startTime: z.number(),
  bootId: z.string(),
  /** Inherited through the environment, so it finds descendants that left the group. */
  mark: z.string(),
  leftovers: leftoversSchema,
});

/** `lingered`: it had finished its work, and did not exit. */
const stopReasonSchema = z.enum(['stopped', 'timed-out', 'silent', 'lingered']);

export type Leftovers = z.infer<typeof leftoversSchema>;
export type ProcessRecord = z.infer<typeof recordSchema>;
export type StopReason = z.infer<typeof stopReasonSchema>;

export function fileIn(folder: string, name: FileName): string {
  return join(folder, name);
}

export function readText(folder: string, name: FileName): string {
  const path = fileIn(folder, name);
  return existsSync(path) ? readFileSync(path, 'utf8') : '';
}

/** Writes a file whole, unless it exists: of several writers, the first wins. */
export function writeOnce(folder: string, name: FileName, text: string): void {
  const draft = join(folder, randomUUID());
  try {
    writeFileSync(draft, text, { mode: 0o600 });
    linkSync(draft, fileIn(folder, name));
  } catch (error) {
    if (!existsSync(fileIn(folder, name))) throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}

/** The pid has the first line to itself, where a shell can read it. */
export function writeRecord(folder: string, record: ProcessRecord): void {
  writeOnce(folder, 'record', `${record.pid}\n${JSON.stringify(record)}\n`);
}

export function readRecord(folder: string): ProcessRecord | undefined {
  const json = readText(folder, 'record').split('\n')[1];
  return json ? recordSchema.parse(JSON.parse(json)) : undefined;
}

export function readExitCode(folder: string): number | undefined {
  const text = readText(folder, 'exit');
  return text.endsWith('\n') ? Number(text) : undefined;
}

export function readStopReason(folder: string): StopReason | undefined {
  return stopReasonSchema.safeParse(readText(folder, 'stop')).data;
}

export async function readTail(folder: string, name: 'stdout' | 'stderr', bytes: number): Promise<string> {
  if (!existsSync(fileIn(folder, name))) return '';
  const file = await open(fileIn(folder, name));
  try {
    const { size } = await file.stat();
    const { buffer, bytesRead } = await file.read(Buffer.alloc(bytes), 0, bytes, Math.max(0, size - bytes));
    return buffer.toString('utf8', 0, bytesRead);
  } finally {
    await file.close();
  }
}
