import { type Key, useInput } from 'ink';
import { useCallback, useLayoutEffect, useRef } from 'react';

export type KeyHandler = (input: string, key: Key) => void;

/** Ink swaps handlers only some time after a frame is drawn, so a quick key would act on the frame before. */
export function useKeys(handler: KeyHandler): void {
  const latest = useRef(handler);
  useLayoutEffect(() => {
    latest.current = handler;
  });
  useInput(useCallback<KeyHandler>((input, key) => latest.current(input, key), []));
}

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
