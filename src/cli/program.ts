import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { examples } from './define.ts';
import { addIssue } from './commands/issue.ts';
import { addClean } from './commands/clean.ts';
import { addStatus } from './commands/status.ts';
import { addUi } from './commands/ui.ts';
import { addLogs } from './commands/logs.ts';
import { addMemory } from './commands/memory.ts';
import { addPlan } from './commands/plan.ts';
import { addIterate, addReview } from './commands/review.ts';
import { addWatch } from './commands/watch.ts';
import { addRun } from './commands/run.ts';
import { addRuns } from './commands/runs.ts';
import { addServer } from './commands/server.ts';
import { addSprint } from './commands/sprint.ts';
import { addExec } from './commands/exec.ts';
import { addInit } from './commands/init.ts';
import { addConfig } from './commands/config.ts';
import { addDoctor } from './commands/doctor.ts';
import { addCompletion } from './commands/completion.ts';
import { addTeam } from './commands/team.ts';
import { addWorker } from './commands/worker.ts';

export function createProgram(): Command {
  const program = new Command('locus')
    .description(manifest.description)
    .version(manifest.version)
    .addHelpText('after', examples(['locus run 42', 'locus plan "Add sign-in with e-mail"', 'locus status']))
    .showSuggestionAfterError()
    .exitOverride();
  addPlan(program);
  addRun(program);
  addReview(program);
  addIterate(program);
  addWatch(program);
  addTeam(program);
  addIssue(program);
  addSprint(program);
  addRuns(program);
  addLogs(program);
  addStatus(program);
  addUi(program);
  addClean(program);
  addMemory(program);
  addServer(program);
  addWorker(program);
  addExec(program);
  addInit(program);
  addConfig(program);
  addDoctor(program);
  addCompletion(program);
  return program;
}
