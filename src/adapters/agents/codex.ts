import { readFileSync } from 'node:fs';
import { extname } from 'node:path';
import * as z from 'zod';
import type { Environment } from '../../domain/repository.ts';
import { oneLine } from '../../domain/text.ts';
import { askProgram } from '../process/program.ts';
import { isInside, patternFor, type Policy } from '../sandbox/confinement.ts';
import { withoutPort } from '../sandbox/hosts.ts';
import { namespacesFix, sandboxError } from '../sandbox/runtime.ts';
import { createReader, diagnose } from './codex/events.ts';
import { checkLogin, configPath, inlineToml, userSettings } from './codex/settings.ts';
import type { Call, Invocation, Provider } from './provider.ts';

const always = [
  ['exec', '--json', '--skip-git-repo-check'],
  // No MCP servers, hooks, plugins or rules that let a command out of the sandbox.
  [
    '--ignore-user-config',
    '--ignore-rules',
    '--disable',
    'plugins',
    '--disable',
    'apps',
    '--disable',
    'hooks',
  ],
  // A snapshot of the user's shell would bring back the variables that its start-up files export.
  ['--disable', 'shell_snapshot', '--disable', 'unbounded_connection_retries'],
].flat();

export const codex: Provider = {
  name: 'codex',
  install: 'npm install -g @openai/codex',
  models: /^(?:gpt-|codex-|o\d)/,
  smallModel: 'gpt-6-luna',
  chosenModel: (env) => z.string().safeParse(userSettings(env).config.model).data,
  privatePaths: (env) =>
    [
      'auth.json',
      '.credentials.json',
      '.env',
      'config.toml',
      'history.jsonl',
      'sessions',
      'shell_snapshots',
    ].map((name) => configPath(env, name)),
  loginFiles: (env) => ({ '.codex/auth.json': configPath(env, 'auth.json') }),
  loginEnv: (env) => userSettings(env).env,
  checkLogin,
  probeSandbox,
  invoke,
  createReader,
  diagnose,
};

async function trySandbox(env: Environment): ReturnType<typeof askProgram> {
  return askProgram('codex', ['sandbox', '-P', ':read-only', '--', 'true'], env);
}

async function probeSandbox(env: Environment): Promise<void> {
  const { ok, stderr } = await trySandbox(env);
  if (!ok) throw sandboxError(oneLine(stderr), namespacesFix);
}

async function invoke(call: Call): Promise<Invocation> {
  const { confinement, model, schema, session } = call;
  const config = {
    ...userSettings(confinement.env).config,
    approval_policy: 'never',
    web_search: 'disabled',
    allow_login_shell: false,
    'analytics.enabled': false,
    'shell_environment_policy.exclude': call.hiddenVariables,
    ...(call.untrusted && { project_doc_max_bytes: 0, 'skills.include_instructions': false }),
    ...(call.policy ? permissions(call.policy) : { default_permissions: await unconfinedProfile(call) }),
  };
  const images = call.images.map((path, index) =>
    call.saveFile(`${index}${extname(path)}`, readFileSync(path)),
  );
  const args = [
    ...always,
    ...Object.entries(config).flatMap(([key, value]) => ['-c', `${key}=${inlineToml(value)}`]),
    ...(model ? [`--model=${model}`] : []),
    ...(schema ? ['--output-schema', call.saveFile('schema.json', JSON.stringify(schema))] : []),
    ...(session ? ['resume', session.id] : []),
    ...images.map((path) => `--image=${path}`),
  ];
  return { args: [...args, '-'], stdin: call.prompt };
}

function permissions({ denyRead, allowWrite, denyWrite, allowHosts, scratch }: Policy): object {
  const grant = (keys: string[], value: string): object =>
    Object.fromEntries(keys.map((key) => [key, value]));
  const exceptions = denyWrite.filter((path) => allowWrite.some((folder) => isInside(path, folder)));
  return {
    'features.network_proxy': true,
    'shell_environment_policy.set.TMPDIR': scratch,
    default_permissions: 'locus',
    'permissions.locus': {
      extends: ':read-only',
      filesystem: {
        ...grant(allowWrite, 'write'),
        ...grant(exceptions, 'read'),
        ...grant(denyRead.map(patternFor), 'deny'),
      },
      // With the network off, a test could not listen on a port. The proxy lets only the listed hosts through.
      network: {
        enabled: true,
        allow_local_binding: true,
        domains: grant(allowHosts.map(withoutPort), 'allow'),
      },
    },
  };
}

/** Codex reads through its shell, so only its sandbox can take writing away. A container does that by itself. */
async function unconfinedProfile({ access, confinement: { settings, env } }: Call): Promise<string> {
  const isReadOnly = access === 'read' && !settings.enabled && (await trySandbox(env)).ok;
  return isReadOnly ? ':read-only' : ':danger-full-access';
}
