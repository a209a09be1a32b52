import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { LocusError } from '../../../domain/errors.ts';
import { parseJson } from '../../../domain/json.ts';
import type { Environment } from '../../../domain/repository.ts';
import { askProgram } from '../../process/program.ts';
import { userPath } from '../../sandbox/confinement.ts';
import { pickVariables } from '../../sandbox/environment.ts';

const text = z.string().optional().catch(undefined);

/** The user's own settings that stay in force. `--restricted` drops them all, with hooks and plugins. */
const settingsSchema = z.object({
  model: text,
  effortLevel: z.enum(['low', 'medium', 'high', 'xhigh']).optional().catch(undefined),
  modelOverrides: z.record(z.string(), z.string()).optional().catch(undefined),
  apiKeyHelper: text,
  awsAuthRefresh: text,
  awsCredentialExport: text,
  env: z.record(z.string(), z.coerce.string()).catch({}),
});

const statusSchema = z.object({ authMethod: z.string() });

/** A cloud's credentials are kept only when Claude runs on that cloud. */
const clouds = [
  { variable: 'CLAUDE_CODE_USE_BEDROCK', name: 'Amazon Bedrock', credentials: /^AWS_/ },
  {
    variable: 'CLAUDE_CODE_USE_VERTEX',
    name: 'Google Vertex AI',
    credentials: /^(?:GOOGLE_|CLOUDSDK_|CLOUD_ML_)/,
  },
  { variable: 'CLAUDE_CODE_USE_FOUNDRY', name: 'Microsoft Foundry', credentials: /^AZURE_/ },
];

export const loginFix = 'Run `claude auth login`, or set ANTHROPIC_API_KEY.';

export function configPath(env: Environment, name = ''): string {
  return join(userPath(env.CLAUDE_CONFIG_DIR || '~/.claude', env), name);
}

export function userSettings(env: Environment): z.infer<typeof settingsSchema> {
  const path = configPath(env, 'settings.json');
  const json = existsSync(path) ? readFileSync(path, 'utf8').trim() : '';
  const settings = settingsSchema.safeParse(parseJson(json || '{}'));
  if (settings.success) return settings.data;
  throw new LocusError(
    `${path} is not a JSON object, so Claude's model and login are unknown. Mend that file.`,
  );
}

function cloudOf(env: Environment): (typeof clouds)[number] | undefined {
  return clouds.find(({ variable }) => /^(?:1|true)$/i.test(env[variable] ?? ''));
}

export function loginEnv(env: Environment): Environment {
  const { env: configured, apiKeyHelper } = userSettings(env);
  const cloud = cloudOf({ ...env, ...configured });
  const isNeeded = (name: string): boolean =>
    /^(?:ANTHROPIC|CLAUDE)_/.test(name) ||
    Boolean(cloud?.credentials.test(name) || apiKeyHelper?.match(/(?<=\$\{?)\w+/g)?.includes(name));
  return { ...pickVariables(env, isNeeded), ...configured };
}

export async function checkLogin(env: Environment): Promise<string> {
  const login = loginEnv(env);
  const cloud = cloudOf(login);
  const key = ['ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_API_KEY'].find((name) => login[name]);
  if (cloud) return `your ${cloud.name} account`;
  if (key) return `an API key (${key})`;
  if (userSettings(env).apiKeyHelper) return 'an API key (apiKeyHelper)';

  const { ok, stdout } = await askProgram('claude', ['auth', 'status'], env);
  if (!ok) throw new LocusError(`claude is not logged in. ${loginFix}`);
  const method = statusSchema.safeParse(parseJson(stdout)).data?.authMethod ?? '';
  return /api_?key/i.test(method) ? "an API key (Claude's login)" : 'your Claude subscription';
}
