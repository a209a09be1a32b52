import type { Reply, ScriptedCall } from './scripted-agent.ts';
import type { World } from './world.ts';

export const pixel = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==',
  'base64',
);

export const teamJob = (id: string, member: string, access: string, dependsOn: string[] = []) => ({
  id,
  title: `Do ${id}`,
  member,
  access,
  dependsOn,
  task: `The task of ${id}.`,
});

export const dispatched = (...jobs: object[]) => ({ structured: { summary: 'A plan.', jobs } });

export const reviewed = (...problems: string[]) => ({
  structured: { summary: 'Looked at it.', findings: problems.map((problem) => ({ file: 'a.txt', problem })) },
});

/** Scripts a team by job: a planned job's id, `dispatch`, `review` or `fix`. Gives the calls of a job. */
export function scriptTeam(
  { agent }: World,
  jobs: Record<string, (call: ScriptedCall) => Reply | Promise<Reply>>,
) {
  function jobOf({ session }: ScriptedCall) {
    const { prompt, schema } = agent.calls.find((call) => call.session === session);
    if (schema) return schema.properties.jobs ? 'dispatch' : 'review';
    return prompt.includes('Mend these findings')
      ? 'fix'
      : (/The task of ([\w-]+)/.exec(prompt)?.[1] ?? 'work');
  }
  agent.script((call) => jobs[jobOf(call)](call));
  return (job: string) => agent.calls.filter((call) => jobOf(call) === job);
}
