import * as z from 'zod';
import { strictJsonSchema } from '../answer-schema.ts';
import type { JobSpec } from '../run-plan.ts';
import { paragraphs } from '../text.ts';
import { dispatchSchema, roomForJobs, type Rules, type TeamPlan, type TeamRun } from './dispatch.ts';
import { assignee, memberNamed, takesJobs } from './team.ts';

export const teamPhases = [
  'Planning',
  'Approval',
  'Specialists',
  'Coding Jobs',
  'Review',
  'Complete',
] as const;
export type TeamPhase = (typeof teamPhases)[number];

export const teamLane = 'team';

export const verdictSchema = z.object({
  summary: z.string(),
  findings: z.array(z.object({ file: z.string(), problem: z.string() })),
});
export type Verdict = z.infer<typeof verdictSchema>;

type Work = Omit<JobSpec, 'lane' | 'memory'> & { member: string; phase: TeamPhase };

/** Every job is told the whole request, after its own part of it. */
function teamJob({ team, memory, request }: TeamRun, work: Work): JobSpec {
  const task = paragraphs(work.task, `## The user's request to the team\n\n${request}`);
  return { ...work, ...assignee(memberNamed(team, work.member)), task, memory, lane: teamLane };
}

function dispatchTask(rules: Rules): string {
  const { team, forced } = rules;
  const members = team.members.filter(({ name }) => takesJobs(team, name));
  const demands = [
    `Use as few jobs as the request needs, and at most ${roomForJobs(rules)}. An id is a word or two in small letters, such as \`find-callers\`.`,
    'A job with `read` access reports in text to the jobs that depend on it. It may depend only on other such jobs, and they run at the same time.',
    'A job with `write` access changes files, and needs a member with write access. It sees the work of the jobs that it depends on.',
    team.policy.parallelWriters
      ? 'Writing jobs that do not depend on each other run at the same time, so they must change different files.'
      : 'Each writing job must depend on the one before it.',
    team.reviewer && 'Add no job to review the result: that follows by itself.',
    forced.length > 0 && `The user asked for these members, so each must have a job: ${forced.join(', ')}.`,
    'Only you and the first writing job see attached images, so put into words what other jobs need from them.',
  ];
  return paragraphs(
    'Study the repository, and split the request below into jobs for these members:',
    members.map(({ name, access, role }) => `- ${name} (${access} access): ${role}`).join('\n'),
    demands.flatMap((demand) => (demand ? `- ${demand}` : [])).join('\n'),
  );
}

export function dispatchJob(start: TeamRun, id: string, member: string, rules: Rules): JobSpec {
  return teamJob(start, {
    id,
    member,
    title: 'Plan the jobs',
    phase: 'Planning',
    access: 'read',
    dependsOn: [],
    task: dispatchTask(rules),
    images: start.images,
    schema: strictJsonSchema(dispatchSchema),
    tolerates: ['failed'],
  });
}

export function plannedJobs(start: TeamRun, { jobs }: TeamPlan): JobSpec[] {
  const firstWriter = jobs.find(({ access }) => access === 'write');
  const needed = new Set(jobs.flatMap(({ dependsOn }) => dependsOn));
  return jobs.map((job) =>
    teamJob(start, {
      ...job,
      task: paragraphs(
        `## ${job.title}`,
        job.task,
        jobs.length > 1 && 'Other jobs do the rest of the request.',
      ),
      phase: job.access === 'read' ? 'Specialists' : 'Coding Jobs',
      images: job === firstWriter ? start.images : undefined,
      // A writer that changes nothing may have a question, and no other should build on that.
      tolerates: needed.has(job.id) ? undefined : ['no-changes'],
    }),
  );
}

export function reviewJob(start: TeamRun, member: string, round: number, dependsOn: string[]): JobSpec {
  return teamJob(start, {
    id: `review-${round}`,
    member,
    title: 'Review the work',
    phase: 'Review',
    access: 'read',
    dependsOn,
    task:
      "Review the team's change, which is in your checkout, against the request. Report as findings only what must " +
      'be mended: a defect, or a part of the request that is missing. Leave out matters of taste. Sound work has no findings.',
    schema: strictJsonSchema(verdictSchema),
  });
}

export function listFindings({ findings }: Verdict): string {
  return findings.map(({ file, problem }) => `- ${file}: ${problem}`).join('\n');
}

export function fixJob(start: TeamRun, round: number, verdict: Verdict): JobSpec {
  return teamJob(start, {
    id: `fix-${round}`,
    member: start.team.leadWriter,
    title: 'Mend what the review found',
    phase: 'Review',
    access: 'write',
    dependsOn: [`review-${round}`],
    task: paragraphs(
      'Mend these findings. Where one is mistaken, leave the code and say why.',
      listFindings(verdict),
    ),
    tolerates: ['no-changes'],
  });
}
