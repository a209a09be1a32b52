import * as z from 'zod';
import { budgetSchema } from './budget.ts';
import { providerSchema } from './agent.ts';

const names = z.array(z.string().min(1)).default([]);
const minutes = z.number().positive();

export const sandboxSchema = z.looseObject({
  enabled: z.boolean().default(true).describe('Confine agents, setup, verify and git hooks.'),
  kind: z.enum(['os', 'docker']).default('os').describe("The provider's OS sandbox, or a container."),
  image: z.string().min(1).optional().describe('The image that the Docker sandbox runs.'),
  commands: z.boolean().default(true).describe('False frees setup and verify alone.'),
  allowHosts: names.describe("Hosts to allow, beside the project's package registries."),
  writePaths: names.describe('Paths to make writable, beside the worktree and the package cache.'),
  passEnv: names.describe('Environment variables to pass in, although they look like credentials.'),
});

/** The one schema of `.locus/settings.json` and `.locus/config.json`. Unknown keys are kept. */
export const settingsSchema = z.looseObject({
  github: z
    .looseObject({
      owner: z.string().optional().describe('Owner of the repository that holds the issues.'),
      repo: z.string().optional().describe('Name of the repository that holds the issues.'),
      defaultBranch: z.string().optional().describe("The repository's default branch."),
      trustedBots: names.describe('Bots whose comments and reviews may reach a prompt.'),
    })
    .prefault({}),
  ai: z
    .looseObject({
      provider: providerSchema.optional().describe('The agent CLI. Default: the first one installed.'),
      model: z.string().optional().describe("The model. Default: the provider's own choice."),
    })
    .prefault({}),
  agent: z
    .looseObject({
      maxParallel: z.int().min(1).max(64).default(3).describe('Jobs that run at once.'),
      autoLabel: z.boolean().default(true).describe("Keep an issue's locus: label in step with its job."),
      autoPR: z.boolean().default(true).describe('Open a pull request. False only pushes the branch.'),
      baseBranch: z.string().optional().describe('Where pull requests go. Default: the default branch.'),
      maxRepairs: z.int().min(0).max(20).default(2).describe('Agent calls that may mend a failed check.'),
      timeoutMinutes: minutes.default(60).describe('The longest that one agent call may take.'),
      silenceMinutes: minutes.default(15).describe('How long an agent may print nothing.'),
    })
    .prefault({}),
  commands: z
    .looseObject({
      setup: z.string().optional().describe('Prepares a worktree. Default: detected. "" runs nothing.'),
      verify: z.string().optional().describe('Checks a commit. Default: detected. "" runs nothing.'),
      timeoutMinutes: minutes.default(30).describe('The longest that setup, verify or a hook may take.'),
      signingSeconds: z.number().positive().default(30).describe('How long a commit signer may take.'),
    })
    .prefault({}),
  sandbox: sandboxSchema.prefault({}),
  sprint: z
    .looseObject({
      stopOnFailure: z.boolean().default(false).describe('Start no more jobs once one has failed.'),
    })
    .prefault({}),
  budget: budgetSchema.prefault({}),
  review: z
    .looseObject({
      maxRounds: z.int().min(1).default(3).describe('Rounds of review and fixes for one pull request.'),
    })
    .prefault({}),
  watch: z
    .looseObject({
      maxRounds: z.int().min(1).default(3).describe('Unattended rounds of work for one pull request.'),
      intervalSeconds: z
        .number()
        .positive()
        .max(86_400)
        .default(30)
        .describe('The rest between two looks at GitHub.'),
      maxCallsPerDay: z.int().min(1).default(30).describe('Unattended agent calls in 24 hours.'),
    })
    .prefault({}),
  memory: z
    .looseObject({
      capture: z.boolean().default(true).describe('Draw lessons from finished work into .locus/memory/.'),
      model: z.string().optional().describe("The model that draws them. Default: the provider's small one."),
    })
    .prefault({}),
  notify: z
    .looseObject({
      desktop: z.boolean().default(true).describe('Show a notification when a run ends or needs a person.'),
      command: z.string().optional().describe('A shell command to run then, in place of the notification.'),
    })
    .prefault({}),
  temporal: z
    .looseObject({
      address: z.string().optional().describe('A shared Temporal server, in place of the embedded one.'),
      queue: z.string().min(1).default('default').describe('The pool, where a server has several.'),
      failoverSeconds: z.number().min(1).default(60).describe('How long a silent worker keeps its jobs.'),
    })
    .prefault({}),
});

export type Settings = z.infer<typeof settingsSchema>;
export type SandboxSettings = z.infer<typeof sandboxSchema>;
