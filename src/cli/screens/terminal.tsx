import { Text, type TextProps, useStdout } from 'ink';
import { type ReactNode, useEffect, useState } from 'react';
import type { JobStatus, RunStatus } from '../../domain/events.ts';
import { inert, oneLine } from '../../domain/text.ts';

export const statusColors: Record<RunStatus | JobStatus, string> = {
  running: 'cyan',
  done: 'green',
  landed: 'green',
  answered: 'green',
  paused: 'yellow',
  approval: 'yellow',
  stopped: 'yellow',
  'no-changes': 'yellow',
  failed: 'red',
  waiting: 'gray',
  skipped: 'gray',
};

/** Someone else's words, as one line that cannot act on the terminal. */
export function safeLine(text: string, limit = 300): string {
  return oneLine(inert(text), Math.floor(limit));
}

/** Text that is cut at the edge of its box. Ink does not heed NO_COLOR by itself. */
export function Span({ children, ...style }: TextProps): ReactNode {
  const { stdout } = useStdout();
  return (
    <Text wrap="truncate" {...(stdout.hasColors() && style)}>
      {children}
    </Text>
  );
}

/** The room to draw in. Ink erases the scrollback when it fills the last row, so that is left out. */
export function useRoom(): { columns: number; rows: number } {
  const { stdout } = useStdout();
  const [, redraw] = useState({});
  useEffect(() => {
    const onResize = (): void => redraw({});
    stdout.prependListener('resize', onResize);
    return () => void stdout.off('resize', onResize);
  }, [stdout]);
  return { columns: stdout.columns || 80, rows: (stdout.rows || 24) - 1 };
}

/** Where a list of this height starts, so that the cursor is in sight. */
export function scrollTop(cursor: number, length: number, height: number): number {
  return Math.max(0, Math.min(cursor - Math.floor(height / 2), length - height));
}
