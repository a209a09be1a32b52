import type { Key } from 'ink';

/** Where a key takes a cursor in a list. */
export function moveCursor(cursor: number, length: number, page: number, input: string, key: Key): number {
  const moves: [pressed: boolean, by: number][] = [
    [key.upArrow || input === 'k', -1],
    [key.downArrow || input === 'j', 1],
    [key.pageUp, -page],
    [key.pageDown || input === ' ', page],
    [key.home || input === 'g', -length],
    [key.end || input === 'G', length],
  ];
  const [, by = 0] = moves.find(([pressed]) => pressed) ?? [];
  return Math.max(0, Math.min(cursor + by, length - 1));
}
