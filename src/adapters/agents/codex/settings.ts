import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import * as z from 'zod';
import { LocusError, messageOf } from '../../../domain/errors.ts';
import type { Environment } from '../../../domain/repository.ts';
import { oneLine } from '../../../domain/text.ts';
import { askProgram } from '../../process/program.ts';
import { userPath } from '../../sandbox/confinement.ts';
import { pickVariables } from '../../sandbox/environment.ts';

/** The user's own settings that stay in force. `--ignore-user-config` drops them all, with MCP servers. */
const kept =
  /^(?:model(?:_\w+)?|(?:openai|chatgpt)_base_url|service_tier|cli_auth_credentials_store|forced_\w+|project_doc_\w+|developer_instructions)$/;

const names = z.record(z.string(), z.string()).default({});
const configSchema = z.looseObject({
  model_provider: z.string().optional(),
  model_providers: z
    .record(
      z.string(),
      z.looseObject({
        env_key: z.string().optional(),
        experimental_bearer_token: z.string().optional(),
        requires_openai_auth: z.boolean().optional(),
        http_headers: names,
        env_http_headers: names,
      }),
    )
    .default({}),
});

export const loginFix = 'Run `codex login`, or set CODEX_API_KEY.';

export function configPath(env: Environment, name: string): string {
  return join(userPath(env.CODEX_HOME || '~/.codex', env), name);
}

function readConfig(env: Environment): z.infer<typeof configSchema> {
  const path = configPath(env, 'config.toml');
  try {
    return configSchema.parse(existsSync(path) ? parse(readFileSync(path, 'utf8').trim()) : {});
  } catch (error) {
    const [cause = ''] = (error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error)).split(
      '\n',
    );
    throw new LocusError(
      `${path} cannot be read (${oneLine(cause)}), so Codex's model and login are unknown. Mend that file.`,
    );
  }
}

/** The settings to pass on the command line, and the variables that they name. */
export function userSettings(env: Environment): { config: Record<string, unknown>; env: Environment } {
  const { model_providers: all, ...rest } = readConfig(env);
  const config = Object.fromEntries(Object.entries(rest).filter(([key]) => kept.test(key)));
  const login = pickVariables(env, (name) =>
    /^(?:CODEX_|OPENAI_(?:BASE_URL|ORGANIZATION|PROJECT)$)/.test(name),
  );
  const name = rest.model_provider ?? '';
  if (!all[name]) return { config, env: login };

  // Anyone on the machine can read a command line, so secrets in the file move to variables.
  const { experimental_bearer_token: token, http_headers: headers, ...provider } = all[name];
  const moved: Record<string, string> = {};
  if (token) moved[(provider.env_key = 'LOCUS_MODEL_TOKEN')] = token;
  for (const [index, [header, value]] of Object.entries(headers).entries()) {
    moved[(provider.env_http_headers[header] = `LOCUS_MODEL_SECRET_${index}`)] = value;
  }
  const named = [provider.env_key, ...Object.values(provider.env_http_headers)];
  return {
    config: { ...config, model_providers: { [name]: provider } },
    env: { ...login, ...pickVariables(env, (variable) => named.includes(variable)), ...moved },
  };
}

export async function checkLogin(env: Environment): Promise<string> {
  const { model_provider: name = 'openai', model_providers: all } = readConfig(env);
  if (name !== 'openai' && !all[name]?.requires_openai_auth) {
    const key = all[name]?.env_key;
    if (key && !env[key]) throw new LocusError(`codex's model provider "${name}" has no key. Set ${key}.`);
    return key ? `an API key (${key})` : `the model provider "${name}"`;
  }
  // `codex login status` does not know of this variable, which wins over a stored login.
  if (env.CODEX_API_KEY) return 'an API key (CODEX_API_KEY)';

  const { ok, stderr } = await askProgram('codex', ['login', 'status'], env);
  if (!ok) throw new LocusError(`codex is not logged in. ${loginFix}`);
  return stderr.includes('API key') ? "an API key (Codex's login)" : 'your ChatGPT subscription';
}

/** A value as TOML on one line, which is what `-c` takes. */
export function inlineToml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inlineToml).join(',')}]`;
  // JSON's strings are TOML's, but for the delete character.
  if (typeof value !== 'object' || value === null)
    return JSON.stringify(value).replaceAll('\u007F', '\\u007F');
  const pairs = Object.entries(value).map(([key, inner]) => `${inlineToml(key)}=${inlineToml(inner)}`);
  return `{${pairs.join(',')}}`;
}
