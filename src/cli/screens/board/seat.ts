import type { RunView } from '../../../domain/run-view.ts';
import type { Live } from '../../runs/live.ts';

export type Order =
  | { action: 'pause' }
  | { action: 'resume' }
  | { action: 'approve' }
  | { action: 'stop'; job?: string }
  | { action: 'retry'; job: string };

/** A run on the board. */
export interface Seat {
  view: RunView;
  live: Live[];
  /** Rejects with words for the user. */
  obey: (order: Order) => Promise<void>;
  leave: () => void;
}
