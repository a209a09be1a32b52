import stringWidth from 'fast-string-width';
import { inert, oneLine } from '../../domain/text.ts';

/** Columns that line up in a terminal, wide characters included. A column that is empty throughout is left out. */
export function table(rows: readonly (readonly (string | undefined)[])[]): string {
  const cells = rows.map((row) => row.map((cell = '') => oneLine(inert(cell))));
  const widths: number[] = [];
  for (const row of cells) {
    for (const [i, cell] of row.entries()) widths[i] = Math.max(widths[i] ?? 0, stringWidth(cell));
  }
  const pad = (cell: string, i: number): string[] =>
    widths[i] ? [cell + ' '.repeat(widths[i] - stringWidth(cell))] : [];
  return cells.map((row) => row.flatMap(pad).join('  ').trimEnd()).join('\n');
}
