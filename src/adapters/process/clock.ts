import { writeFileSync } from 'node:fs';
import { fileIn, readText } from './folder.ts';

export const tickMs = 100;

export interface Clock {
  /** The time that the process has run while the machine was awake. */
  tick(): number;
  save(): void;
}

export function openClock(folder: string): Clock {
  let spent = Number(readText(folder, 'clock')) || 0;
  let last = performance.now();
  return {
    tick() {
      const now = performance.now();
      // A long gap between ticks is a sleep or a SIGSTOP, in which the process could do no work.
      spent += now - last > 10 * tickMs ? tickMs : now - last;
      last = now;
      return spent;
    },
    save() {
      // Written over the last value, which is never longer, so a kill cannot leave the file empty.
      writeFileSync(fileIn(folder, 'clock'), String(Math.round(spent)), { flag: 'r+' });
    },
  };
}
