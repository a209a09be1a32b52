import { inert } from '../domain/text.ts';

export interface JsonOption {
  json?: boolean;
}

export const exitCodes = { done: 0, failed: 1, usage: 2, waiting: 3, interrupted: 130 } as const;

/** A result, for stdout. */
export function print(text: string): void {
  process.stdout.write(`${inert(text)}\n`);
}

/** Progress or advice, for stderr. */
export function tell(text: string): void {
  // The live board watches the console, and keeps these lines above itself.
  console.error(inert(text));
}

/** Prints data as JSON when that was asked for, and as text otherwise. */
export function show<T>(options: JsonOption, data: T, render: (data: T) => string): void {
  if (options.json) process.stdout.write(`${JSON.stringify(data, undefined, 2)}\n`);
  else print(render(data));
}

export function interactive(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

/** Whether a screen can be redrawn. Ink refuses to in CI. */
export function canDraw(): boolean {
  const { TERM, CI, CONTINUOUS_INTEGRATION } = process.env;
  return interactive() && TERM !== 'dumb' && !CI && !CONTINUOUS_INTEGRATION;
}
