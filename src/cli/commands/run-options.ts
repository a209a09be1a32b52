import { type Command, InvalidArgumentError, Option } from 'commander';
import type { RunFlags } from '../../domain/run-plan.ts';
import { positiveInteger } from '../define.ts';
import type { JsonOption } from '../output.ts';

export interface RunOptions extends RunFlags, JsonOption {
  detach?: boolean;
}

export interface IssueRunOptions extends RunOptions {
  sprint?: string;
  resume?: boolean;
  note?: string;
  takeOver?: boolean;
  dryRun?: boolean;
}

export interface PlanOptions extends RunOptions {
  sprint?: string;
  fromIssues?: boolean;
  yes?: boolean;
  dryRun?: boolean;
}

export interface TeamRunOptions extends RunOptions {
  team?: string;
  image?: string[];
  issue?: string;
  yes?: boolean;
}

function budgetLimit(text: string, earlier: Record<string, number> = {}): Record<string, number> {
  const [, name, amount] = /^(jobs|rounds|calls|tokens|costUsd|minutes)=(\d+(?:\.\d+)?)$/.exec(text) ?? [];
  const value = Number(amount);
  if (name && value > 0 && (Number.isInteger(value) || name === 'costUsd' || name === 'minutes'))
    return { ...earlier, [name]: value };
  throw new InvalidArgumentError(
    'Expected jobs, rounds, calls, tokens, costUsd or minutes and an amount above 0, as in calls=20.',
  );
}

/** The flags of every command that starts or resumes a run. */
export function withRunOptions(command: Command): Command {
  return command
    .option('--provider <name>', 'the agent CLI: claude or codex')
    .option('--model <name>', 'the model')
    .option('--max-parallel <jobs>', 'how many jobs run at once', positiveInteger)
    .option('--budget <limit=amount>', 'a limit for this run, such as costUsd=10 (repeatable)', budgetLimit)
    .addOption(new Option('--sandbox <kind>', 'the sandbox').choices(['os', 'docker']))
    .option('--no-sandbox', 'run agents, setup, verify and hooks unconfined')
    .option('--detach', 'leave the run to go on in the background')
    .option('--json', 'print the result as JSON');
}

export function flagsOf({
  provider,
  model,
  maxParallel,
  sequential,
  sandbox,
  budget,
  review,
}: RunOptions): RunFlags {
  return { provider, model, maxParallel, sequential, sandbox, budget, review };
}
