import * as z from 'zod';
import { routeSchema, sessionSchema } from './agent.ts';
import { promptBudget } from './prompt.ts';
import { keepEnd, paragraphs } from './text.ts';

export const conversationSchema = z.object({
  id: z.string(),
  updatedAt: z.iso.datetime(),
  route: routeSchema,
  /** The provider's own session. Without one, the next turn is told what was said. */
  session: sessionSchema.optional(),
  turns: z.array(z.object({ prompt: z.string(), answer: z.string() })),
});

export type Conversation = z.infer<typeof conversationSchema>;
export type Turn = Conversation['turns'][number];

export function describeTurns(turns: Turn[]): string {
  return paragraphs(...turns.map(({ prompt, answer }) => `User: ${prompt}\n\nAgent: ${answer}`));
}

/** What the first call of a provider's session is told before the user's words. */
export function openingPrompt(project: string, earlier: Turn[]): string {
  return paragraphs(
    'You work with the user in their own checkout of the project. Edit files if they ask, and leave commits to them. ' +
      'End every turn with a written answer.',
    project,
    earlier.length > 0 &&
      `# The conversation so far\n\n${keepEnd(describeTurns(earlier), promptBudget.evidence)}`,
  );
}

export const answerPrompt = 'Use no more tools. Tell the user what you did and what you found.';
