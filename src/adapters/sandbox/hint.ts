const unconfine = 'set sandbox.commands to false to run setup and verify outside it';

const signs: [RegExp, string][] = [
  [
    /unable to access '.{0,500}config': (?:Permission denied|Operation not permitted)/,
    `The sandbox hides git's config, as it holds a credential. Move that to a credential helper (\`gh auth setup-git\`), or ${unconfine}.`,
  ],
  [
    /docker\.sock|Docker daemon|(?:listen|connect) EPERM|ECONNREFUSED (?:127\.0\.0\.1|::1)|(?:localhost|127\.0\.0\.1).{0,60}(?:refused|connect)/i,
    `The sandbox blocks Unix sockets and this machine's own services. If the command needs one, ${unconfine}.`,
  ],
  [
    /blocked by network allowlist|blocked-by-allowlist|tunnel.{0,40}(?:403|failed)|403 Forbidden|ENOTFOUND|EAI_AGAIN|ENETUNREACH|Could not resolve|Network is unreachable|name resolution/i,
    "The sandbox reaches only the project's package registries. If the command needs another host, add it to sandbox.allowHosts.",
  ],
  [
    /EROFS|Read-only file system|Operation not permitted/i,
    'The sandbox writes only to the worktree. If the command needs another folder, add it to sandbox.writePaths.',
  ],
];

/** Names the setting to change, when a confined command's failure looks like the sandbox's doing. */
export function sandboxHint(output: string, hiddenVariables: string[]): string | undefined {
  const named = new Set(output.match(/\w+/g));
  const variable = hiddenVariables.find((name) => named.has(name));
  if (variable) return `The sandbox hides ${variable}. If the command needs it, add it to sandbox.passEnv.`;
  return signs.find(([sign]) => sign.test(output))?.[1];
}
