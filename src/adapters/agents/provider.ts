import type { Access, AgentEvent, CallEnd, Session, Usage } from '../../domain/agent.ts';
import type { Environment } from '../../domain/repository.ts';
import type { Confinement, Policy } from '../sandbox/confinement.ts';

/** One agent CLI. To add one, implement this and list it in `providers.ts`. */
export interface Provider {
  /** Also the name of its program. */
  name: string;
  /** The command that installs it. */
  install: string;
  /** Model names that can only be this provider's. */
  models: RegExp;
  smallModel: string;
  /** The model that the user has chosen in its own settings. */
  chosenModel(env: Environment): string | undefined;
  /** Its logins, settings and past sessions, which no sandbox may read. */
  privatePaths(env: Environment): string[];
  /** The files that a container needs to be logged in, by their place in its home. */
  loginFiles(env: Environment): Record<string, string>;
  /** The variables that it needs to reach its model, from the shell or from the user's own settings. */
  loginEnv(env: Environment): Environment;
  /** Says what a call is billed to. Throws a `LocusError` when logged out. */
  checkLogin(env: Environment): Promise<string>;
  /** Throws a `LocusError` when its own sandbox, if it has one beside Locus's, cannot start. */
  probeSandbox?(env: Environment): Promise<void>;
  invoke(call: Call): Promise<Invocation>;
  /** Makes the function that turns each JSON line of one call's output into events, and fills `report`. */
  createReader(report: Report): (line: unknown) => AgentEvent[];
  /** Why it exited with no final event, if its stderr says. */
  diagnose(stderr: string): CallEnd | undefined;
}

export interface Call {
  confinement: Confinement;
  /** What the provider's own sandbox must enforce. Absent when that is off. */
  policy?: Policy;
  /** Variables that the provider has, and that the commands it runs must not see. */
  hiddenVariables: string[];
  access: Access;
  model?: string;
  prompt: string;
  session?: Session;
  schema?: object;
  images: string[];
  untrusted: boolean;
  /** Saves a file where the provider can read it and its commands cannot, and gives the path. */
  saveFile(name: string, content: string | Buffer): string;
}

export interface Invocation {
  args: string[];
  stdin: string;
  env?: Environment;
}

/** What only the provider's own events can say about a call. */
export interface Report {
  /** Set by its final event. */
  end?: CallEnd;
  text?: string;
  structured?: unknown;
  /** For the whole session so far. */
  totals?: Usage;
  denials: string[];
}
