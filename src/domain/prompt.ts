import type { Access } from './agent.ts';
import type { Fault } from './job.ts';
import { count, fenced, keepStart, paragraphs } from './text.ts';

/** Characters that each part of a prompt may take. A part that is cut says so. */
export const promptBudget = {
  instructions: 40_000,
  memory: 8000,
  tree: 12_000,
  diff: 30_000,
  evidence: 40_000,
  task: 300_000,
} as const;

function section(title: string, text: string | undefined, limit: number): string | undefined {
  return text?.trim() ? `# ${title}\n\n${keepStart(text.trim(), limit)}` : undefined;
}

/** Lists files, folding the deepest folders into counts until the list fits. */
export function fileTree(files: string[]): string {
  const whole = files.join('\n');
  if (whole.length <= promptBudget.tree) return whole;
  const paths = files.map((file) => file.split('/'));
  for (let depth = 4; ; depth--) {
    const sizes = new Map<string, number>();
    for (const parts of paths) {
      const name = parts.slice(0, depth).join('/') + (parts.length > depth ? '/' : '');
      sizes.set(name, (sizes.get(name) ?? 0) + 1);
    }
    const lines = [...sizes].map(([name, size]) =>
      name.endsWith('/') ? `${name} (${count(size, 'file')})` : name,
    );
    const tree = [`[… ${files.length} files; deeper folders are cut to a count]`, ...lines].join('\n');
    if (tree.length <= promptBudget.tree || depth === 1) return tree;
  }
}

export interface ProjectContext {
  instructions: string;
  memory: string;
  /** From `fileTree`. */
  tree: string;
}

/** What every agent is told about the project. */
export function describeProject({ instructions, memory, tree }: ProjectContext): string {
  return paragraphs(
    section('Project instructions', instructions, promptBudget.instructions),
    section('Lessons from earlier work', memory, promptBudget.memory),
    section('Files', tree, promptBudget.tree),
  );
}

export interface JobContext extends ProjectContext {
  access: Access;
  role?: string;
  task: string;
  evidence?: string;
  /** What has landed on the branch so far. */
  diff?: string;
  verify?: string;
}

function rules({ access, verify }: JobContext): string {
  const unattended =
    'You work unattended in a checkout of the project: nobody can answer you before you end.';
  if (access === 'read') return `${unattended} Read what you need, change nothing, and end with your answer.`;
  return paragraphs(
    `${unattended} Make the change that the task asks for, with tests, and nothing beside it.`,
    'Edit files only. Locus commits and pushes for you, so leave git history, branches and GitHub alone.',
    verify && `Your work must pass this command:\n${fenced(verify, 'sh')}`,
    'End with a short summary for the reviewer. If the task cannot be done without an answer from a person, ' +
      'change nothing and end with your question.',
  );
}

export function jobPrompt(job: JobContext): string {
  return paragraphs(
    rules(job),
    section('Your role', job.role, promptBudget.instructions),
    describeProject(job),
    job.diff && `# Already on this branch\n\n${fenced(keepStart(job.diff, promptBudget.diff), 'diff')}`,
    section('Reports from the jobs before this one', job.evidence, promptBudget.evidence),
    section('Your task', job.task, promptBudget.task),
  );
}

export const continuePrompt =
  'You were interrupted. Your edits so far are in the checkout: look at them, and go on with the task.';

const subjectLine = /^Commit subject: *(.+)$/im;

/** `others` describes the landed work that the job's own has met. */
export function repairPrompt(fault: Fault, others: string): string {
  const advice: Record<Fault['kind'], string> = {
    verify: 'Fix the cause. Do not weaken or delete a test to get past it.',
    hook: 'Fix the cause. If the commit message is at fault, end with a line `Commit subject: <a better one>`.',
    conflict: 'Resolve the conflicts so that both sides keep their purpose, and remove every marker.',
    secret: 'Take the value out of the files; read it from the environment in its place.',
  };
  return paragraphs(
    `Your change cannot land yet: ${fault.summary}.`,
    fenced(fault.output),
    section('Work that landed while you worked, and is now in your checkout', others, promptBudget.evidence),
    advice[fault.kind],
  );
}

export function proposedSubject(answer: string): string | undefined {
  return subjectLine.exec(answer)?.[1]?.trim();
}

/** What a job is told after the user resumed it. */
export function guidancePrompt(note: string | undefined, newTask: string | undefined): string {
  return paragraphs(
    section('The task has been edited or answered, and now reads', newTask, promptBudget.task),
    section('A note from the user', note, promptBudget.task),
  );
}
