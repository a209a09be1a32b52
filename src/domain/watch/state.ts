import * as z from 'zod';
import { runContextSchema, runFlagsSchema } from '../run-plan.ts';

export const autoLabel = 'locus:auto';

/** What a watch made of an issue or a pull request when it last looked. */
const seenSchema = z.object({
  number: z.int(),
  kind: z.enum(['issue', 'pull-request']),
  /** Changes whenever there may be something new to do. */
  stamp: z.string(),
  note: z.string().optional(),
  /** Set while it waits for something local. It is looked at again once the circumstances are other than these. */
  circumstances: z.string().optional(),
});

/** Kept in the workflow's memo, so that it can be read with no worker. */
export const watchStatusSchema = z.object({
  since: z.number(),
  seen: z.array(seenSchema),
  /** Why it no longer runs. */
  ended: z.string().optional(),
});

export const watchSchema = watchStatusSchema.extend({
  workflowId: z.string(),
  /** Taken once, so that a branch which the user checks out later cannot change what runs unattended. */
  context: runContextSchema,
  flags: runFlagsSchema,
});

export type Seen = z.infer<typeof seenSchema>;
export type WatchStatus = z.infer<typeof watchStatusSchema>;
export type Watch = z.infer<typeof watchSchema>;

/** The open issues with the label, and the user's open pull requests that Locus made. */
export interface Survey {
  /** `abandoned` says that every issue which a pull request closes is closed already. */
  items: (Pick<Seen, 'number' | 'kind' | 'stamp'> & { abandoned?: boolean })[];
  /** Of the whole repository. It falls when a dependency is closed. */
  openIssues: number;
}

export function watchWorkflowId(project: string): string {
  return `locus/${project}/watch`;
}

/** What needs a look: the items that are new, have changed or may go on now, and those that are gone. */
export function newsIn(
  { items }: Survey,
  seen: Seen[],
  circumstances: string | undefined,
): { due: Survey['items']; gone: Seen[] } {
  const before = new Map(seen.map((one) => [one.number, one]));
  const due = items.filter(({ number, stamp }) => {
    const known = before.get(number);
    before.delete(number);
    return known?.stamp !== stamp || (known.circumstances ?? circumstances) !== circumstances;
  });
  return { due, gone: [...before.values()] };
}
