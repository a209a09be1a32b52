import { Box, type Key, render, useApp } from 'ink';
import { type ReactNode, useMemo, useState } from 'react';
import type { ListedRun } from '../../../activities/run-list.ts';
import type { Engines } from '../../runs/find.ts';
import { listRunRows } from '../../views/run-list.ts';
import { moveCursor, useKeys } from '../keys.ts';
import { scrollTop, Span, statusColors, useRoom } from '../terminal.tsx';
import type { Tab } from './details.ts';
import { Run } from './run.tsx';
import { usePolled } from './use-polled.ts';
import { layoutReady } from '../yoga.ts';

interface Source extends Pick<Engines, 'select'> {
  runs: ListedRun[];
  reload: () => Promise<ListedRun[]>;
}

const always = (): boolean => true;

function List({ runs, cursor, height }: { runs: ListedRun[]; cursor: number; height: number }): ReactNode {
  const top = scrollTop(cursor, runs.length, height);
  const shown = useMemo(() => runs.slice(top, top + height), [runs, top, height]);
  const [header, ...lines] = listRunRows(shown).split('\n');
  return (
    <>
      <Span dimColor>{`    ${header}`}</Span>
      <Box flexDirection="column" height={height}>
        {shown.map(({ id, status }, row) => (
          <Span key={id} bold={top + row === cursor}>
            {top + row === cursor ? '›' : ' '} <Span color={statusColors[status]}>●</Span> {lines[row]}
          </Span>
        ))}
      </Box>
      <Span dimColor>{`${cursor + 1} of ${runs.length}  ↑↓ move  enter look  a attach  q quit`}</Span>
    </>
  );
}

function Browser({ source, onAttach }: { source: Source; onAttach: (run: ListedRun) => void }): ReactNode {
  const { exit } = useApp();
  const height = Math.max(1, useRoom().rows - 2);
  const { value: runs = source.runs } = usePolled(source.reload, always);
  // By id, so that a run that starts meanwhile does not move the selection.
  const [selected, select] = useState(runs[0]?.id);
  const [looking, setLooking] = useState(false);
  const [tab, setTab] = useState<Tab>('Overview');
  const cursor = Math.max(
    0,
    runs.findIndex(({ id }) => id === selected),
  );
  const run = runs[cursor];

  const onKey = (input: string, key: Key): void => {
    if (input === 'a' && run) onAttach(run);
    if (input === 'a' || input === 'q') exit();
    else if (input === 'n' || input === 'b') select((runs[cursor + (input === 'n' ? 1 : -1)] ?? run)?.id);
    else if (key.escape) setLooking(false);
  };
  useKeys((input, key) => {
    if (looking) return;
    if (key.return || key.rightArrow) setLooking(true);
    select(runs[moveCursor(cursor, runs.length, height, input, key)]?.id);
    onKey(input, key);
  });

  return (
    <Box flexDirection="column">
      {looking && run ? (
        <Run key={run.id} {...source.select(run)} tab={tab} onTab={setTab} onKey={onKey} />
      ) : (
        <List runs={runs} cursor={cursor} height={height} />
      )}
    </Box>
  );
}

const alternateScreen = { enter: '\u001B[?1049h\u001B[H', leave: '\u001B[?1049l' };

/** Lets a person look through runs. Returns the one that they want on the live board, if any. */
export async function browseRuns(source: Source): Promise<ListedRun | undefined> {
  let chosen: ListedRun | undefined;
  await layoutReady;
  process.stdout.write(alternateScreen.enter);
  try {
    await render(<Browser source={source} onAttach={(run) => (chosen = run)} />).waitUntilExit();
  } finally {
    process.stdout.write(alternateScreen.leave);
  }
  return chosen;
}
