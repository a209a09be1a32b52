// A fake GitHub for the real `gh` and the real git. It holds one repository, acme/app, and the user is `dev`.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  addComment,
  addIssue,
  addLabel,
  addMilestone,
  closeIssue,
  deleteLabel,
  edit,
  relabel,
} from './issues.ts';
import { addPullRequest, closePullRequest, mergePullRequest } from './pull-requests.ts';
import { createRemote } from './remote.ts';
import { addCheck, addReview, replyTo } from './reviews.ts';
import { startServer } from './server.ts';
import { createState, itemOf, type State } from './state.ts';

const token = 'dummy-token-for-the-fake-github-1';

interface Options {
  /** Added to each request and to each git connection. */
  latencyMs?: number;
  /** The first commit of `main`. With `{}`, the repository is empty. */
  files?: Record<string, string>;
  /** Where gh's configuration goes, such as `~/.config/gh` of a scratch home. */
  configFolder?: string;
}

/** Everything is a file or a socket under `folder`, so it can be reached from any network namespace. */
export async function startGitHub(folder: string, options: Options = {}) {
  const {
    latencyMs = 0,
    files = { 'README.md': '# App\n' },
    configFolder = join(folder, 'gh-config'),
  } = options;
  for (const path of [folder, configFolder]) mkdirSync(path, { recursive: true });
  const remote = createRemote(folder, latencyMs);
  if (Object.keys(files).length > 0) remote.commit(files, { message: 'Start the project' });

  const state = createState(remote);
  const socket = join(folder, 'api.sock');
  const server = await startServer(state, socket, token, latencyMs);

  const hosts = join(configFolder, 'hosts.yml');
  const account = `oauth_token: ${token}`;
  const logIn = () =>
    writeFileSync(hosts, `github.com:\n  user: dev\n  ${account}\n  users:\n    dev:\n      ${account}\n`);
  writeFileSync(join(configFolder, 'config.yml'), `version: "1"\nhttp_unix_socket: ${socket}\n`);
  logIn();

  const bound =
    <A extends unknown[], R>(change: (state: State, ...args: A) => R) =>
    (...args: A) =>
      change(state, ...args);

  return Object.assign(state, server, {
    repository: { host: 'github.com', owner: state.owner, name: state.name },
    /** Leads `gh` and git here. Add PATH and HOME to it. */
    env: { GH_CONFIG_DIR: configFolder, GH_TELEMETRY: 'false', GIT_CONFIG_SYSTEM: remote.config },
    token,
    logIn,
    logOut: () => rmSync(hosts),
    item: bound(itemOf),
    addIssue: bound(addIssue),
    addMilestone: bound(addMilestone),
    addComment: bound(addComment),
    addLabel: bound(addLabel),
    deleteLabel: bound(deleteLabel),
    relabel: bound(relabel),
    edit: bound(edit),
    closeIssue: bound(closeIssue),
    addPullRequest: bound(addPullRequest),
    addReview: bound(addReview),
    replyTo: bound(replyTo),
    addCheck: bound(addCheck),
    closePullRequest: bound(closePullRequest),
    mergePullRequest: bound(mergePullRequest),
  });
}
