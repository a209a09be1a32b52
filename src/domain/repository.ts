import * as z from 'zod';

export const repositorySchema = z.object({ host: z.string(), owner: z.string(), name: z.string() });
export type Repository = z.infer<typeof repositorySchema>;

/** The variables of the shell that started a run. Adapters take them as an argument, never from the process. */
export type Environment = Readonly<Record<string, string | undefined>>;

export function fullName({ owner, name }: Repository): string {
  return `${owner}/${name}`;
}
