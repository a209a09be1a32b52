import * as z from 'zod';

export const providerSchema = z.string().regex(/^[a-z][a-z0-9-]*$/, 'expected a provider such as "claude"');
export const accessSchema = z.enum(['read', 'write']);

/** Who answers a call. With no model, the provider's own choice holds. */
export const routeSchema = z.object({ provider: providerSchema, model: z.string().optional() });

/** `inputTokens` includes the cached ones. `costUsd` is null when the provider reports none: unknown is never shown as zero. */
export const usageSchema = z.object({
  inputTokens: z.number(),
  cachedTokens: z.number(),
  outputTokens: z.number(),
  costUsd: z.number().nullable(),
});

/** One thing that an agent did, from any provider. Its text is already redacted. */
export const agentEventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('session'), id: z.string(), model: z.string().optional() }),
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('reasoning'), text: z.string() }),
  z.object({ type: z.literal('tool'), name: z.string(), detail: z.string() }),
  z.object({ type: z.literal('tool-result'), ok: z.boolean(), output: z.string() }),
  z.object({ type: z.literal('subagent'), description: z.string() }),
  z.object({ type: z.literal('turn'), inputTokens: z.number(), outputTokens: z.number() }),
]);

/** What the next call needs to go on in the provider's own session. Providers report `totals` cumulatively. */
export const sessionSchema = z.object({ id: z.string(), totals: usageSchema });

export const callEndSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('answered') }),
  // Locus stopped it, or it died with the machine. It can go on in its session.
  z.object({ kind: z.literal('interrupted') }),
  // The provider no longer knows the session, and did nothing: start afresh, with the full prompt.
  z.object({ kind: z.literal('session-lost') }),
  // A usage limit; `resetsAt` is in epoch milliseconds.
  z.object({ kind: z.literal('limited'), resetsAt: z.number().nullable(), message: z.string() }),
  // Offline or overloaded: worth a wait, and no fault of the job.
  z.object({ kind: z.literal('unreachable'), message: z.string() }),
  // Logged out, no credit, no sandbox: the message names the fix.
  z.object({ kind: z.literal('blocked'), message: z.string() }),
  // It crashed, was killed or fell silent: worth a bounded retry.
  z.object({ kind: z.literal('crashed'), message: z.string() }),
  z.object({ kind: z.literal('timed-out'), message: z.string() }),
]);

export const callResultSchema = z.object({
  end: callEndSchema,
  /** The agent's last words. */
  text: z.string(),
  /** The answer to a JSON schema, not yet validated. */
  structured: z.unknown().optional(),
  /** Absent when there is nothing to go on in: a new session in which the model had not begun. */
  session: sessionSchema.optional(),
  model: z.string().optional(),
  /** This call alone, also when it went on in an earlier session. */
  usage: usageSchema,
  denials: z.array(z.string()),
  subagents: z.number(),
  /** A bounded sample of the call's events; the log holds them all. */
  digest: z.array(agentEventSchema),
});

export type Access = z.infer<typeof accessSchema>;
export type Route = z.infer<typeof routeSchema>;
export type Usage = z.infer<typeof usageSchema>;
export type AgentEvent = z.infer<typeof agentEventSchema>;
export type Session = z.infer<typeof sessionSchema>;
export type CallEnd = z.infer<typeof callEndSchema>;
export type CallResult = z.infer<typeof callResultSchema>;

/** `model` is the one that answered, where that is known. */
export function describeRoute(route: Route, model = route.model): string {
  return model ? `${route.provider}/${model}` : route.provider;
}
