import type { Command } from 'commander';
import { define } from '../define.ts';

export function addExec(program: Command): void {
  const exec = define(
    program,
    'exec [prompt...]',
    'Ask the agent one thing, or talk with it, in your checkout',
    ['locus exec', 'locus exec "Why does the login test fail?"', 'locus exec -s 3fa9 "Now fix it"'],
  )
    .alias('e')
    .option('-s, --session <id>', 'go on with a saved conversation')
    .option('--provider <name>', 'the agent CLI: claude or codex')
    .option('--model <name>', 'the model')
    .option('--no-sandbox', 'run the agent unconfined')
    .option('--json-stream', "print one turn's events as lines of JSON")
    .action(async (prompt, options) => (await import('../actions/exec.ts')).exec(prompt.join(' '), options));

  const sessions = define(exec, 'sessions', 'Manage saved conversations', ['locus exec sessions list']);

  define(sessions, 'list', 'List them, newest first', ['locus exec sessions list'])
    .option('--json', 'print JSON')
    .action(async (options) => (await import('../actions/exec-sessions.ts')).list(options));

  define(sessions, 'show <id>', 'Print one', ['locus exec sessions show 3fa9'])
    .option('--json', 'print JSON')
    .action(async (id, options) => (await import('../actions/exec-sessions.ts')).showOne(id, options));

  define(sessions, 'delete <id>', 'Delete one', ['locus exec sessions delete 3fa9']).action(async (id) =>
    (await import('../actions/exec-sessions.ts')).remove(id),
  );
}
