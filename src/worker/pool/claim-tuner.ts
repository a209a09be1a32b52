import type { WorkerTuner } from '@temporalio/worker';
import { Slots } from '../../adapters/pool/slots.ts';

const unused = { type: 'fixed-size', numSlots: 2 } as const;

/** Asks Temporal for one job at a time, and only while a slot is free, so that a job waits for whoever is free first. */
export function claimTuner(slots: Slots): WorkerTuner {
  const asking = new Slots(1);
  let permits = 0;
  return {
    workflowTaskSlotSupplier: unused,
    localActivityTaskSlotSupplier: unused,
    nexusTaskSlotSupplier: unused,
    activityTaskSlotSupplier: {
      type: 'custom',
      async reserveSlot(_, signal) {
        const id = String(++permits);
        await asking.take(id, signal);
        await slots.vacancy(signal).catch((error: unknown) => {
          asking.release(id);
          throw error;
        });
        return { id };
      },
      tryReserveSlot: () => null,
      markSlotUsed() {},
      releaseSlot: ({ permit }) => asking.release((permit as { id: string }).id),
    },
  };
}
