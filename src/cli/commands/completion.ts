import { Argument, type Command } from 'commander';
import { define } from '../define.ts';

export function addCompletion(program: Command): void {
  define(program, 'completion', 'Print a script that completes commands and flags in your shell', [
    'source <(locus completion bash)    # in ~/.bashrc',
    'source <(locus completion zsh)     # in ~/.zshrc, after compinit',
    'locus completion fish > ~/.config/fish/completions/locus.fish',
  ])
    .addArgument(new Argument('<shell>').choices(['bash', 'zsh', 'fish']))
    .action(async (shell) => (await import('../actions/completion.ts')).completion(program, shell));
}
