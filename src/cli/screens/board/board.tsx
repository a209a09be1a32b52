import { Box } from 'ink';
import { type ReactNode, useState } from 'react';
import { messageOf } from '../../../domain/errors.ts';
import { renderProposal } from '../../views/team.ts';
import { moveCursor, useKeys } from '../keys.ts';
import { Pager, wrapped } from '../pager.tsx';
import { safeLine, Span, useRoom } from '../terminal.tsx';
import { Phases, Title, Totals } from './header.tsx';
import { inBoardOrder, Jobs } from './jobs.tsx';
import { type Binding, bindingsFor } from './keys.ts';
import type { Seat } from './seat.ts';

const maxOtherRuns = 3;

interface RunProps {
  seat: Seat;
  height: number;
  /** The keys that are not about this run. */
  moreKeys: string[];
}

function Run({ seat, height, moreKeys }: RunProps): ReactNode {
  const { columns } = useRoom();
  const [selected, select] = useState<string>();
  const [asked, ask] = useState<Binding>();
  const [refusal, setRefusal] = useState<string>();
  const { view, live } = seat;
  const jobs = inBoardOrder(view.jobs);
  const cursor = Math.max(
    0,
    jobs.findIndex(({ id }) => id === selected),
  );
  const bindings = bindingsFor(view, jobs[cursor]);

  useKeys((input, key) => {
    const obey = ({ order }: Binding): void =>
      void seat.obey(order).catch((error: unknown) => setRefusal(messageOf(error)));
    const binding = key.ctrl ? undefined : bindings.find((candidate) => candidate.key === input);
    ask(undefined);
    setRefusal(undefined);
    if (asked) return input === 'y' ? obey(asked) : undefined;
    select(jobs[moveCursor(cursor, jobs.length, Math.floor(height / 3), input, key)]?.id);
    if (binding) (binding.question ? ask : obey)(binding);
  });

  const retrying = live.find(({ job }) => job === undefined)?.retrying;
  const notice = refusal ?? view.reason ?? (retrying && `Waiting to try again: ${retrying}`);
  const room = Math.max(2, height - 5 - Number(view.phases.length > 0));
  const keys = [...bindings.map(({ key, label }) => `${key} ${label}`), '↑↓ move', ...moreKeys];
  return (
    <>
      <Title view={view} bold />
      <Phases view={view} />
      <Totals view={view} />
      <Span color="yellow">{safeLine(notice ?? '') || ' '}</Span>
      {view.status === 'approval' ? (
        <Pager items={wrapped(renderProposal(view), columns - 2)} height={room} />
      ) : (
        <Jobs seat={seat} jobs={jobs} cursor={cursor} columns={columns} height={room} />
      )}
      <Box marginTop={1}>
        {asked ? <Span color="yellow">{asked.question} y/n</Span> : <Span dimColor>{keys.join('  ')}</Span>}
      </Box>
    </>
  );
}

/** One run in full, under a line for each of the next that the command attends. */
export function Board({ seats }: { seats: Seat[] }): ReactNode {
  const { rows } = useRoom();
  const [shown, show] = useState<Seat>();
  const index = shown && seats.includes(shown) ? seats.indexOf(shown) : 0;
  const [seat, ...others] = [...seats.slice(index), ...seats.slice(0, index)];

  useKeys((input, key) => {
    // In raw mode the terminal sends no signal of its own.
    if (key.ctrl && input === 'c') process.kill(process.pid, 'SIGINT');
    else if (key.tab) show(others[0]);
    else if (input === 'd' || input === 'q') for (const { leave } of seats) leave();
  });

  if (!seat) return undefined;
  const listed = others.slice(0, maxOtherRuns);
  const moreKeys = [...(others.length > 0 ? [`tab ${seats.length} runs`] : []), 'd detach'];
  return (
    <Box flexDirection="column">
      {listed.map(({ view }) => (
        <Title key={view.id} view={view} />
      ))}
      <Run key={seat.view.id} seat={seat} height={rows - listed.length} moreKeys={moreKeys} />
    </Box>
  );
}
