import { Box } from 'ink';
import { type ReactNode, useCallback, useMemo, useState } from 'react';
import { messageOf } from '../../../domain/errors.ts';
import type { Selection } from '../../runs/find.ts';
import { openOutput } from '../../runs/outputs.ts';
import { type KeyHandler, useKeys } from '../keys.ts';
import { Pager } from '../pager.tsx';
import { safeLine, Span, useRoom } from '../terminal.tsx';
import { type Details, itemsOf, readDetails, type Tab, tabs } from './details.ts';
import { usePolled } from './use-polled.ts';

interface Props extends Selection {
  tab: Tab;
  onTab: (tab: Tab) => void;
  /** Gets the keys that are not about this run. */
  onKey: KeyHandler;
}

const isOpen = ({ view }: Details): boolean => view.endedAt === undefined;

/** One run, from its own events alone. It is keyed by the run, so nothing of it outlasts the selection. */
export function Run({ tab, onTab, onKey, ...selection }: Props): ReactNode {
  const { rows } = useRoom();
  const [first] = useState(selection);
  const { value: details, fault } = usePolled(
    useCallback(() => readDetails(first), [first]),
    isOpen,
  );
  const [query, setQuery] = useState('');
  const [typing, setTyping] = useState(false);
  const [message, setMessage] = useState<string>();
  const items = useMemo(() => (details ? itemsOf(tab, details, query) : ['Reading…']), [tab, details, query]);

  useKeys((input, key) => {
    setMessage(undefined);
    if (typing) {
      if (key.return || key.escape) setTyping(false);
      if (key.escape) setQuery('');
      else if (key.backspace || key.delete) setQuery((text) => text.replace(/.$/u, ''));
      else if (!key.return && !key.ctrl) setQuery((text) => text + input);
      return;
    }
    const step = Number(key.rightArrow || key.tab) - Number(key.leftArrow);
    const next = step === 0 ? tabs[Number(input) - 1] : tabs.at((tabs.indexOf(tab) + step) % tabs.length);
    if (next) return onTab(next);
    if (input !== '/') return onKey(input, key);
    onTab('Activity');
    setTyping(true);
  });

  const open = (index: number): void => {
    const output = typeof details?.outputs === 'object' && details.outputs[index];
    if (output)
      void openOutput(details.repository, output)
        .then((opened) => opened.message, messageOf)
        .then(setMessage);
  };

  const search = tab === 'Activity' && (typing || query) && `Search: ${query}${typing ? '▏' : ''}`;
  const enter = tab === 'Outputs' ? 'open' : 'more';
  return (
    <>
      <Span bold>
        {selection.run.id} {safeLine(selection.run.title)}
      </Span>
      <Box gap={2}>
        {tabs.map((name, index) => (
          <Span key={name} color={name === tab ? 'cyan' : 'gray'}>
            {name === tab ? `[${index + 1} ${name}]` : ` ${index + 1} ${name} `}
          </Span>
        ))}
      </Box>
      <Span color="yellow">{safeLine(message ?? fault ?? (search || '')) || ' '}</Span>
      <Pager
        key={`${tab} ${query}`}
        items={items}
        height={Math.max(1, rows - 4)}
        isActive={!typing}
        onChoose={tab === 'Outputs' ? open : undefined}
      />
      <Span dimColor>{`←→ tab  ↑↓ move  enter ${enter}  / search  n/b run  a attach  esc list  q quit`}</Span>
    </>
  );
}
