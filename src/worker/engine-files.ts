import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';
import { homeFolder } from '../adapters/home.ts';
import { formatVersion, parseStored } from '../domain/stored-format.ts';

export const namespace = 'default';
export const taskQueue = 'locus';

/** The worker's exit code for "there is nothing to do": the supervisor then stops the engine. */
export const idleExitCode = 75;

export const idleMs = z.coerce.number().positive().catch(600).parse(process.env.LOCUS_IDLE_SECONDS) * 1000;

const processSchema = z.object({ pid: z.int().min(2), startTime: z.number(), bootId: z.string() });
const buildSchema = z.object({ id: z.string(), builtAt: z.number() });

const stateSchema = z.object({
  build: buildSchema,
  port: z.int(),
  uiPort: z.int().optional(),
  /** Set when it has decided to stop for want of work. */
  retired: z.boolean().optional(),
  supervisor: processSchema.optional(),
  server: processSchema.optional(),
  worker: processSchema.optional(),
});

export type EngineState = z.infer<typeof stateSchema>;

/** `lease` is touched by every command that uses the engine. `created` says that the database is whole. */
export function engineFile(name: 'state.json' | 'temporal.db' | 'created' | 'key' | 'log' | 'lease'): string {
  return join(homeFolder('private', 'engine'), name);
}

/** A file of this build. All of them are in one folder. */
export function builtFile(name: string): string {
  return join(import.meta.dirname, name);
}

export function thisBuild(): EngineState['build'] {
  return buildSchema.parse(JSON.parse(readFileSync(builtFile('build.json'), 'utf8')));
}

export function readState(): EngineState | undefined {
  const path = engineFile('state.json');
  return existsSync(path) ? stateSchema.parse(parseStored(path, readFileSync(path, 'utf8'))) : undefined;
}

export function writeState(state: EngineState): void {
  writeFileAtomic.sync(engineFile('state.json'), JSON.stringify({ formatVersion, ...state }));
}

/** Called under the engine's lock. */
export function createKey(): void {
  if (!existsSync(engineFile('key')))
    writeFileAtomic.sync(engineFile('key'), randomBytes(32).toString('base64'), { mode: 0o600 });
}

export function readKey(): Buffer {
  return Buffer.from(readFileSync(engineFile('key'), 'utf8'), 'base64');
}
