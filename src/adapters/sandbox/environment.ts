import type { Environment } from '../../domain/repository.ts';
import { createRedactor, isSecretName } from '../../domain/secrets.ts';

/** Not secret themselves, but each leads to a credential, or to a service that holds one. */
const leadsToCredential =
  /^(?:SSH_|GPG_|GIT_ASKPASS|GIT_CONFIG_(?:COUNT|KEY_|VALUE_|PARAMETERS)|DBUS_SESSION|AWS_(?!(?:DEFAULT_)?REGION$)|AZURE_|ARM_CLIENT|GOOGLE_APPLICATION|CLOUDSDK_|KUBECONFIG|DOCKER_|VAULT_|OP_SESSION|BW_SESSION|ACTIONS_|TEMPORAL_)|_HEADERS$/;

const hideTokens = createRedactor({});

/** The names of the variables that a confined command must not see. */
export function credentialNames(env: Environment, passEnv: string[]): string[] {
  const isCredential = (name: string, value = ''): boolean =>
    isSecretName(name) || leadsToCredential.test(name) || hideTokens(value) !== value;
  // A sandbox needs the way out to the network, and gives its commands its own proxy in place of this one.
  const isProxy = (name: string): boolean => /^(?:https?|all)_proxy$/i.test(name);
  return Object.keys(env).filter(
    (name) => isCredential(name, env[name]) && !isProxy(name) && !passEnv.includes(name),
  );
}

export function withoutCredentials(env: Environment, passEnv: string[]): Environment {
  const hidden = credentialNames(env, passEnv);
  return pickVariables(withoutGitLocation(env), (name) => !hidden.includes(name));
}

/** Git sets these for its hooks and aliases. Handed on, they would point git in a worktree at the user's checkout. */
export function withoutGitLocation(env: Environment): Environment {
  return pickVariables(env, (name) => !/^GIT_(?:DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|PREFIX)$/.test(name));
}

export function pickVariables(env: Environment, isWanted: (name: string) => boolean): Environment {
  return Object.fromEntries(
    Object.entries(env).filter(([name, value]) => value !== undefined && isWanted(name)),
  );
}
