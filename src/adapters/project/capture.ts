import { createReadStream, existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { strictJsonSchema } from '../../domain/answer-schema.ts';
import { LocusError } from '../../domain/errors.ts';
import { parseLogEntry } from '../../domain/log.ts';
import {
  type Capture,
  captureBudget,
  capturePrompt,
  describeLogEntry,
  lessonsFrom,
  lessonsSchema,
} from '../../domain/memory/capture.ts';
import type { Entry } from '../../domain/memory/entry.ts';
import { createRecall } from '../../domain/memory/recall.ts';
import { keepEnd, paragraphs } from '../../domain/text.ts';
import { callAgent } from '../agents/call.ts';
import { smallModel } from '../agents/route.ts';
import { homeFolder } from '../home.ts';
import { readEnvironment, runFolder } from '../run-folder.ts';
import { redactorFor } from '../sandbox/credentials.ts';
import { jobLog } from './logs.ts';
import { readMemory } from './memory.ts';
import { appendLessons } from './memory-edits.ts';

const timeoutMs = 5 * 60_000;

async function readLog(path: string, limit: number): Promise<string> {
  if (!existsSync(path)) return '';
  const lines: string[] = [];
  for await (const line of createInterface(createReadStream(path))) {
    const entry = parseLogEntry(line);
    const text = entry && describeLogEntry(entry);
    if (text) lines.push(text);
  }
  return keepEnd(lines.join('\n'), limit);
}

async function transcriptOf({ context: { root, id }, episodes }: Capture): Promise<string> {
  const share = Math.ceil(captureBudget / episodes.length);
  const parts = await Promise.all(
    episodes.map(async ({ job, text }) =>
      paragraphs(text, job && (await readLog(jobLog(root, id, job), share))),
    ),
  );
  return paragraphs(...parts);
}

/** Has a small model draw lessons from finished work, and appends the new ones. A retry finds the same call again. */
export async function captureLessons(capture: Capture, signal: AbortSignal): Promise<Entry[]> {
  const { id, root, gitDir, settings, route } = capture.context;
  // The call needs no files, so it starts in an empty folder, away from the user's checkout.
  const worktree = homeFolder('cache', 'empty');
  const confinement = { root, gitDir, worktree, settings: settings.sandbox, env: readEnvironment(id) };
  const redact = redactorFor(confinement);
  const transcript = redact(await transcriptOf(capture));
  const request = {
    folder: runFolder(id, 'capture'),
    confinement,
    route: { provider: route.provider, model: settings.memory.model ?? smallModel(route.provider) },
    access: 'read' as const,
    prompt: capturePrompt(transcript, createRecall(readMemory(root))(transcript)),
    schema: strictJsonSchema(lessonsSchema),
    timeoutMs,
    silenceMs: timeoutMs,
  };
  const { end, structured } = await callAgent(request, { signal });
  if (end.kind !== 'answered')
    throw new LocusError(`No lessons were drawn: ${'message' in end ? end.message : end.kind}`);
  return appendLessons(root, lessonsFrom(structured, redact));
}
