import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseEnv } from 'node:util';
import type { Environment } from '../../domain/repository.ts';
import {
  createRedactor,
  isDistinctive,
  type Redact,
  type Secret,
  secretValues,
  urlPasswords,
} from '../../domain/secrets.ts';
import { providers } from '../agents/providers.ts';
import { readNotes } from '../git/changes.ts';
import { homeFolder } from '../home.ts';
import { askProgram } from '../process/program.ts';
import { type Confinement, isInside, userPath } from './confinement.ts';

const inHome = `
  .ssh .gnupg .netrc .git-credential-cache .cache/git/credential .password-store .local/share/keyrings
  .aws .azure .kube .oci .docker/config.json .vault-token .terraform.d/credentials.tfrc.json .pgpass .my.cnf
  .pypirc .cargo/credentials .cargo/credentials.toml .gem/credentials .bash_history .zsh_history
  .mozilla Library/Keychains Library/Cookies`;
const inConfig = 'gh hub glab-cli github-copilot gcloud doctl op rclone temporalio google-chrome chromium';
const namedByVariable = `
  GH_CONFIG_DIR GNUPGHOME NETRC KUBECONFIG CLOUDSDK_CONFIG GOOGLE_APPLICATION_CREDENTIALS AZURE_CONFIG_DIR
  AWS_SHARED_CREDENTIALS_FILE AWS_CONFIG_FILE AWS_WEB_IDENTITY_TOKEN_FILE TEMPORAL_TLS_CLIENT_KEY_PATH`;

/** Tools need these, so each is hidden only when it holds a credential. */
const mixedInHome = `
  .gitconfig .config/git/config .yarnrc .yarnrc.yml .bunfig.toml .config/pnpm/rc .config/pip/pip.conf .pip/pip.conf
  .config/uv/uv.toml .m2/settings.xml .gradle/gradle.properties
  .profile .bash_profile .bashrc .zshenv .zprofile .zshrc .config/fish/config.fish`;
const credentialLine =
  /(?:token|secret|password|api_?key|_auth|extraheader)\w{0,20}["']?[ \t]{0,8}[=:>][ \t]{0,8}["']?[^\s"'$]|https?:\/\/[^\s/@]{16,500}@|:\/\/[^\s/:@]{0,100}:[^\s/@]{1,500}@/i;
const secretFileName =
  /^\.env|\.env$|^\.(?:npmrc|dev\.vars)$|secret|credential|\.(?:pem|key|p12|pfx|tfvars|tfstate)$/i;

const words = (list: string): string[] => list.trim().split(/\s+/);
const configFolder = (env: Environment): string => userPath(env.XDG_CONFIG_HOME || '~/.config', env);
const gitCredentialFiles = (env: Environment): string[] => [
  userPath('~/.git-credentials', env),
  join(configFolder(env), 'git/credentials'),
];

export function userNpmrc(env: Environment): string {
  return userPath(env.npm_config_userconfig || env.NPM_CONFIG_USERCONFIG || '~/.npmrc', env);
}

export function userGitConfig(env: Environment): string {
  const classic = userPath(env.GIT_CONFIG_GLOBAL || '~/.gitconfig', env);
  return existsSync(classic) ? classic : join(configFolder(env), 'git/config');
}

/** The text of a file that may be missing, a folder, or closed to the user. */
export function readIfPossible(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

export function holdsCredential(text: string): boolean {
  return credentialLine.test(text) || createRedactor({})(text) !== text;
}

/** Every file and folder, of those that exist, that no confined program may read. */
export async function credentialPaths({ env, root, gitDir }: Confinement): Promise<string[]> {
  const mixed = [
    ...words(mixedInHome).map((path) => userPath(`~/${path}`, env)),
    userNpmrc(env),
    join(gitDir, 'config'),
    userGitConfig(env),
  ];
  const paths = [
    homeFolder('private'),
    join(root, '.locus/config.json'),
    ...words(inHome).map((path) => userPath(`~/${path}`, env)),
    ...words(inConfig).flatMap((name) => [join(configFolder(env), name), userPath(`~/.config/${name}`, env)]),
    ...words(namedByVariable).flatMap((name) => env[name]?.split(':').filter(Boolean) ?? []),
    ...gitCredentialFiles(env),
    ...providers.flatMap((provider) => provider.privatePaths(env)),
    ...mixed.filter((path) => holdsCredential(readIfPossible(path))),
    ...(await ignoredSecrets(root, env)),
  ];
  const real = [...new Set(paths.filter(existsSync).map((path) => realpathSync(path)))];
  return real.filter((path) => !real.some((other) => other !== path && isInside(path, other)));
}

async function ignoredSecrets(root: string, env: Environment): Promise<string[]> {
  const ignored = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const { stdout } = await askProgram('git', ignored, env, root);
  return (
    stdout
      .split('\0')
      // A folder named .env is a Python environment.
      .filter((path) => secretFileName.test(basename(path)) && !/env\/$|\.pyc$/.test(path))
      .map((path) => join(root, path))
  );
}

type Place = Pick<Confinement, 'env' | 'root' | 'gitDir'> & { worktree?: string };

/** The checkout's usual dotenv files, and all of that kind that the worktree has a copy of. */
function dotenvFiles({ root, gitDir, worktree }: Place): string[] {
  const notes = worktree ? readNotes({ gitDir: join(gitDir, 'worktrees', basename(worktree)) }) : undefined;
  const copies = notes?.copies.filter((path) => /(?:env[^/]*|\.dev\.vars)$/.test(path)) ?? [];
  return [...new Set(['.env', '.env.local', ...copies])].map((path) => join(root, path));
}

/** The user's secrets: those in the environment, gh's and git's stored logins, and in dotenv files. */
export function userSecrets(place: Place): Secret[] {
  const { env } = place;
  const hosts = join(env.GH_CONFIG_DIR || join(configFolder(env), 'gh'), 'hosts.yml');
  const tokens = readIfPossible(hosts).matchAll(/oauth_token: *["']?([^\s"']+)/g);
  const stored = [
    ...Array.from(tokens, ([, value = '']) => ({ name: "gh's login", value })),
    ...gitCredentialFiles(env)
      .flatMap((file) => urlPasswords(readIfPossible(file)))
      .map((value) => ({ name: "git's stored credentials", value })),
  ];
  const inFiles = dotenvFiles(place).flatMap((file) =>
    secretValues({ ...parseEnv(readIfPossible(file).trimStart()) }).map(({ name, value }) => ({
      name: `${name} in ${basename(file)}`,
      value,
    })),
  );
  return [...secretValues(env), ...stored.filter(({ value }) => isDistinctive(value)), ...inFiles];
}

export function redactorFor(place: Place, moreEnv: Environment = {}): Redact {
  const secrets = [...userSecrets(place), ...secretValues(moreEnv)];
  return createRedactor(
    {},
    secrets.map(({ value }) => value),
  );
}
