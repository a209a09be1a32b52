import { Box } from 'ink';
import { type ReactNode, useMemo, useState } from 'react';
import wrapAnsi from 'wrap-ansi';
import { inert, keepStart } from '../../domain/text.ts';
import { moveCursor, useKeys } from './keys.ts';
import { scrollTop, Span, useRoom } from './terminal.tsx';

interface Props {
  /** Each shows its first line, and all of its text once it is expanded. */
  items: string[];
  height: number;
  isActive?: boolean;
  /** Takes Enter, in place of expanding. */
  onChoose?: (index: number) => void;
}

/** Wrapping more would make a key slow. The commands print it all. */
const expandedLimit = 50_000;

export function wrapped(text: string, width: number): string[] {
  return wrapAnsi(inert(text).replaceAll('\t', '  '), width, { hard: true, trim: false }).split('\n');
}

function firstLine(text: string): string {
  return inert(text.slice(0, 400)).replaceAll('\t', '  ').replace(/\n.*/s, ' …');
}

/** A list to scroll through. What is expanded lasts as long as its `key` does. */
export function Pager({ items, height, isActive = true, onChoose }: Props): ReactNode {
  const { columns } = useRoom();
  const [wanted, setCursor] = useState(0);
  const [expanded, setExpanded] = useState<number[]>([]);
  const lines = useMemo(
    () =>
      items.flatMap((text, item) =>
        (expanded.includes(item)
          ? wrapped(keepStart(text, expandedLimit), columns - 2)
          : [firstLine(text)]
        ).map((line) => ({ item, line })),
      ),
    [items, expanded, columns],
  );
  const cursor = Math.min(wanted, lines.length - 1);

  useKeys((input, key) => {
    if (!isActive) return;
    const item = lines[cursor]?.item;
    if (!key.return || item === undefined)
      return setCursor(moveCursor(cursor, lines.length, height, input, key));
    if (onChoose) return onChoose(item);
    setExpanded(expanded.includes(item) ? expanded.filter((other) => other !== item) : [...expanded, item]);
    setCursor(lines.findIndex((line) => line.item === item));
  });

  const top = scrollTop(cursor, lines.length, height);
  return (
    <Box flexDirection="column" height={height}>
      {lines.slice(top, top + height).map(({ line }, row) => (
        <Span key={top + row} bold={top + row === cursor}>
          {top + row === cursor ? '›' : ' '} {line}
        </Span>
      ))}
    </Box>
  );
}
