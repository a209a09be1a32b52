import { useEffect, useState } from 'react';
import { messageOf } from '../../../domain/errors.ts';

const refreshMs = 3000;

/** Loads a value, and loads it again for as long as it may change. A new `load` starts over. */
export function usePolled<Value>(
  load: () => Promise<Value>,
  mayChange: (value: Value) => boolean,
): { value?: Value; fault?: string } {
  const [state, setState] = useState<{ value?: Value; fault?: string }>({});
  useEffect(() => {
    let timer: NodeJS.Timeout | undefined;
    let wanted = true;
    const poll = async (): Promise<void> => {
      const next: typeof state = await load().then(
        (value) => ({ value }),
        (error: unknown) => ({ fault: messageOf(error) }),
      );
      if (!wanted) return;
      setState(({ value }) => ({ value, ...next }));
      if (next.value === undefined || mayChange(next.value)) timer = setTimeout(() => void poll(), refreshMs);
    };
    void poll();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [load, mayChange]);
  return state;
}
