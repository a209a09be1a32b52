import { execaNode } from 'execa';
import type { Chat } from '../../adapters/chat/turn.ts';
import { readTeams } from '../../adapters/team/teams.ts';
import { mentionable, mentionsIn } from '../../domain/team/mentions.ts';

/** A message that opens with a mention is for a team even when the name is wrong, so that the near names are shown. */
export function isForTeam({ project }: Chat, message: string): boolean {
  const names = mentionsIn(message);
  if (names.length === 0) return false;
  const known = mentionable(readTeams(project.root));
  return message.toLowerCase().startsWith(`@${names[0]}`) || names.some((name) => known.includes(name));
}

/** Runs `locus team run` in a process of its own, which has the terminal and Ctrl-C for as long as it lasts. */
export async function askTeam({ conversation: { route }, settings }: Chat, message: string): Promise<void> {
  const flags = [
    `--provider=${route.provider}`,
    ...(route.model ? [`--model=${route.model}`] : []),
    ...(settings.sandbox.enabled ? [] : ['--no-sandbox']),
  ];
  const listeners = process.listeners('SIGINT');
  process.removeAllListeners('SIGINT').on('SIGINT', () => {});
  const [, locus = ''] = process.argv;
  await execaNode(locus, ['team', 'run', ...flags, '--', message], {
    stdio: 'inherit',
    ipc: false,
    reject: false,
  });
  process.removeAllListeners('SIGINT');
  for (const listener of listeners) process.on('SIGINT', listener);
}
