import * as z from 'zod';
import { accessSchema, providerSchema, routeSchema } from '../agent.ts';
import { type Budget, budgetSchema } from '../budget.ts';
import { editorSchema } from '../editor-schema.ts';
import { LocusError } from '../errors.ts';

export const teamsFile = '.locus/teams.yaml';

/** High enough that only a run which has gone astray should reach one. */
const defaultBudget: Budget = {
  jobs: 30,
  rounds: 3,
  calls: 80,
  tokens: 200_000_000,
  costUsd: 100,
  minutes: 600,
};

/** Names and the values from a fixed list are read in any letter case. */
const lowerCase = z.string().normalize('NFKC').trim().toLowerCase();
const nameSchema = lowerCase.regex(/^[a-z][\w-]{0,39}$/, 'expected a name of letters, digits and hyphens');

const memberSchema = z.strictObject({
  role: z.string().min(1).describe('What the member is for. The dispatcher assigns jobs by it.'),
  provider: lowerCase
    .pipe(providerSchema)
    .optional()
    .describe("The agent CLI. Default: the model's, or the run's."),
  model: z
    .string()
    .min(1)
    .optional()
    .describe("The model. Default: the run's, or the provider's own choice."),
  instructions: z.string().default('').describe('Added to the prompt of each of its jobs.'),
  access: z
    .preprocess((value) => lowerCase.safeParse(value).data ?? value, accessSchema)
    .default('read')
    .describe('The most that one of its jobs may do.'),
});

const teamFields = z.strictObject({
  description: z.string().default(''),
  members: z.record(nameSchema, memberSchema),
  dispatcher: nameSchema.describe('The member that splits a request into jobs.'),
  fallbackDispatcher: nameSchema.optional().describe('Asked when the dispatcher gives no valid plan.'),
  leadWriter: nameSchema.describe('The member that mends what a review finds.'),
  reviewer: nameSchema
    .optional()
    .describe('The member that reviews the result. Without one, there is no review.'),
  policy: z
    .strictObject({
      parallelWriters: z.boolean().default(false).describe('Let coding jobs run at the same time.'),
      leadWriterFallback: z
        .boolean()
        .default(true)
        .describe('With no valid plan, let the Lead Writer work alone.'),
    })
    .prefault({}),
  budget: z.strictObject(budgetSchema.shape).prefault({}),
});

const teamSchema = teamFields.superRefine((team, context) => {
  const members = new Map(Object.entries(team.members));
  const fault = (key: string, message: string): void =>
    context.addIssue({ code: 'custom', path: [key], message });
  for (const post of ['dispatcher', 'fallbackDispatcher', 'leadWriter', 'reviewer'] as const) {
    const name = team[post];
    if (name && !members.has(name))
      fault(post, `"${name}" is not one of the members (${[...members.keys()].join(', ')})`);
  }
  if (members.get(team.leadWriter)?.access === 'read')
    fault('leadWriter', `"${team.leadWriter}" needs \`access: write\``);
});

export const teamsFileSchema = z
  .strictObject({
    formatVersion: z.literal(1).optional(),
    default: nameSchema.optional().describe('The team of a request that names none. Default: the first.'),
    teams: z.record(nameSchema, teamSchema).default({}),
  })
  .refine((file) => !file.default || file.default === 'default' || Object.hasOwn(file.teams, file.default), {
    path: ['default'],
    error: 'no team in this file has that name',
  });

/** A team as a run holds it: each member with the provider and model that answer for it. */
export const staffSchema = teamFields.omit({ budget: true }).extend({
  name: z.string(),
  members: z.array(
    memberSchema.omit({ provider: true, model: true }).extend({ name: z.string(), route: routeSchema }),
  ),
});

export type Team = z.infer<typeof teamSchema> & { name: string };
export type Staff = z.infer<typeof staffSchema>;
export type Member = Staff['members'][number];

/** Of teams that are listed with the default first. */
export function findTeam(teams: Team[], name?: string): Team {
  const team =
    name === undefined ? teams[0] : teams.find((one) => one.name === name.replace(/^@/, '').toLowerCase());
  if (team) return team;
  throw new LocusError(`There is no team "${name}". Choose from ${teams.map((one) => one.name).join(', ')}.`);
}

export function budgetOf(team: Team, ofProject: Budget): Budget {
  return { ...defaultBudget, ...ofProject, ...team.budget };
}

export function findMember({ members }: Staff, name: string): Member | undefined {
  return members.find((member) => member.name === name);
}

/** For a name that has been checked. */
export function memberNamed(team: Staff, name: string): Member {
  const member = findMember(team, name);
  if (!member) throw new Error(`The team ${team.name} has no member ${name}.`);
  return member;
}

/** A dispatcher with no other post only plans. */
export function takesJobs(team: Team | Staff, name: string): boolean {
  return name !== team.dispatcher || name === team.leadWriter || name === team.reviewer;
}

/** What a job needs to be a member's. */
export function assignee({ name, role, instructions, route }: Member): {
  member: string;
  route: Member['route'];
  role: string;
} {
  return { member: name, route, role: `You are ${name}, on a team of agents. ${role}\n\n${instructions}` };
}

/** The JSON Schema of the teams file, for editors. */
export function teamsJsonSchema(): string {
  return editorSchema(teamsFileSchema, 'Locus teams');
}
