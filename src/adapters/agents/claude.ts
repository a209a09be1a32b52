import { readFileSync, realpathSync } from 'node:fs';
import { extname, join } from 'node:path';
import { userPath } from '../sandbox/confinement.ts';
import { runtimeSettings } from '../sandbox/runtime.ts';
import { createReader, diagnose } from './claude/events.ts';
import { instructionsFor } from './claude/instructions.ts';
import { checkLogin, configPath, loginEnv, userSettings } from './claude/settings.ts';
import type { Call, Invocation, Provider } from './provider.ts';

const always = [
  ['--print', '--verbose', '--input-format', 'stream-json', '--output-format', 'stream-json'],
  ['--include-partial-messages', '--permission-prompts', 'none'],
  // No hooks, MCP servers or plugins, and file tools that stay in the worktree.
  ['--restricted', '--strict-mcp-config', '--disable-slash-commands'],
].flat();

const toolsFor = {
  read: ['--tools', 'Read,Glob,Grep', '--permission-mode', 'dontAsk'],
  write: [
    '--tools',
    'Bash,Read,Edit,Write,Glob,Grep,Task',
    '--allowedTools',
    'Bash',
    '--permission-mode',
    'acceptEdits',
  ],
};

export const claude: Provider = {
  name: 'claude',
  install: 'npm install -g @anthropic-ai/claude-code',
  models: /^(?:claude-|(?:fable|opus|sonnet|haiku|opusplan)\b)/,
  smallModel: 'haiku',
  chosenModel: (env) => loginEnv(env).ANTHROPIC_MODEL ?? userSettings(env).model,
  privatePaths: (env) => [
    userPath('~/.claude.json', env),
    ...['.claude.json', '.credentials.json', 'settings.json', 'history.jsonl', 'backups'].map((name) =>
      configPath(env, name),
    ),
  ],
  loginFiles: (env) => ({ '.claude/.credentials.json': configPath(env, '.credentials.json') }),
  loginEnv,
  checkLogin,
  invoke,
  createReader,
  diagnose,
};

async function invoke(call: Call): Promise<Invocation> {
  const { model, session, schema, confinement } = call;
  const options = {
    '--settings': call.saveFile('settings.json', JSON.stringify(settingsFor(call))),
    '--append-system-prompt-file': call.saveFile('instructions.md', instructionsFor(call)),
    '--model': model,
    '--resume': session?.id,
    '--json-schema': schema && JSON.stringify(schema),
  };
  return {
    args: [
      ...always,
      ...toolsFor[call.access],
      ...Object.entries(options).flatMap(([flag, value]) => (value ? [flag, value] : [])),
    ],
    stdin: `${JSON.stringify({ type: 'user', message: { role: 'user', content: contentOf(call) } })}\n`,
    env: {
      // Else it prints several results, and stays alive for what runs in the background.
      CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
      // By itself it retries a refused key for three minutes. Longer waits are the run's to make, and to show.
      CLAUDE_CODE_MAX_RETRIES: loginEnv(confinement.env).CLAUDE_CODE_MAX_RETRIES ?? '4',
    },
  };
}

/** Claude looks for `/commands` and `@files` in the last block only, so the prompt is never that one. */
function contentOf({ prompt, images }: Call): object[] {
  const attached = images.map((path) => ({
    type: 'image',
    source: {
      type: 'base64',
      media_type: `image/${extname(path).slice(1).toLowerCase().replace('jpg', 'jpeg')}`,
      data: readFileSync(path, 'base64'),
    },
  }));
  return [{ type: 'text', text: prompt }, ...attached, { type: 'text', text: '(End of message.)' }];
}

function settingsFor({ confinement, policy, hiddenVariables }: Call): object {
  const { env: _, ...own } = userSettings(confinement.env);
  if (!policy) return own;

  // File tools run outside the sandbox. In the user's own checkout, the policy also covers files within their reach.
  const rules = (tool: string, paths: string[]): string[] =>
    paths
      .filter((path) => path.startsWith(join(realpathSync(confinement.worktree), '/')))
      .map((path) => `${tool}(/${path.replaceAll(/[()[\]*?\\]/g, '\\$&')})`);
  return {
    ...own,
    permissions: {
      deny: [...rules('Read', policy.denyRead), ...rules('Edit', [...policy.denyRead, ...policy.denyWrite])],
    },
    sandbox: {
      enabled: policy.allowWrite.length > 0,
      failIfUnavailable: true,
      allowUnsandboxedCommands: false,
      credentials: { envVars: hiddenVariables.map((name) => ({ name, mode: 'deny' })) },
      ...runtimeSettings(policy),
    },
  };
}
