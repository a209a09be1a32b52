import { messageOf } from '../domain/errors.ts';
import { exitCodes, type JsonOption, show } from './output.ts';

export interface Item {
  name: string;
  ok: boolean;
  /** What was found, or else the cause and the fix. */
  detail: string;
}

/** Runs one step of a list that goes on when a step fails. */
export async function attempt(name: string, step: () => string | Promise<string>): Promise<Item> {
  try {
    return { name, ok: true, detail: await step() };
  } catch (error) {
    return { name, ok: false, detail: messageOf(error) };
  }
}

export function showChecklist(options: JsonOption, items: Item[]): void {
  const indent = `\n${' '.repeat(14)}`;
  show(options, items, () =>
    items
      .map(({ name, ok, detail }) => `${ok ? '✓' : '✗'} ${name.padEnd(12)}${detail.replaceAll('\n', indent)}`)
      .join('\n'),
  );
  if (!items.every(({ ok }) => ok)) process.exitCode = exitCodes.failed;
}
