import type { AgentEvent, CallEnd, CallResult } from '../../domain/agent.ts';
import { describeDuration, paragraphs } from '../../domain/text.ts';
import { readTail } from '../process/folder.ts';
import { type ProcessOutcome, runProcess } from '../process/run.ts';
import { redactorFor } from '../sandbox/credentials.ts';
import { dockerFaults } from '../sandbox/docker.ts';
import { type AgentRequest, prepareLaunch } from './launch.ts';
import type { Provider } from './provider.ts';
import { providerNamed } from './route.ts';
import { openTranscript } from './transcript.ts';

interface CallOptions {
  /** Stops the agent. The call then resolves as `interrupted`. */
  signal: AbortSignal;
  /** A call that is found again gives its events from the first, each with the same `index` as before. */
  onEvent?: (event: AgentEvent, index: number) => void;
}

/** Makes an agent call, once: with the same folder again, it reads on or gives the finished result. */
export async function callAgent(
  request: AgentRequest,
  { signal, onEvent = () => {} }: CallOptions,
): Promise<CallResult & { agentMs: number }> {
  const { folder, confinement, timeoutMs, silenceMs } = request;
  const provider = providerNamed(request.route.provider);
  const redact = redactorFor(confinement, provider.loginEnv(confinement.env));
  const transcript = openTranscript(provider, request, redact, onEvent);

  const outcome = await runProcess({
    folder,
    signal,
    timeoutMs,
    silenceMs,
    prepare: () => prepareLaunch(provider, request),
    onLine: (line) => transcript.read(line),
    isFinished: () => transcript.report.end !== undefined,
  });
  const end = await judge(provider, request, outcome, transcript.report.end);
  return { ...transcript.result(end), agentMs: outcome.awakeMs };
}

async function judge(
  provider: Provider,
  { folder, confinement: { settings }, timeoutMs, silenceMs }: AgentRequest,
  { stoppedAs, exitCode, rebooted }: ProcessOutcome,
  reported: CallEnd | undefined,
): Promise<CallEnd> {
  // Its own last word holds, however it exited. But a stop makes a provider report a fault.
  if (reported && reported.kind !== 'crashed') return reported;

  const { name } = provider;
  if (stoppedAs === 'timed-out') {
    const message = `${name} was stopped after ${describeDuration(timeoutMs)}. To allow longer, raise agent.timeoutMinutes.`;
    return { kind: 'timed-out', message };
  }
  if (stoppedAs === 'silent') {
    const message = `${name} printed nothing for ${describeDuration(silenceMs)} (agent.silenceMinutes), and was stopped.`;
    return { kind: 'crashed', message };
  }
  if (stoppedAs === 'stopped' || rebooted) return { kind: 'interrupted' };

  const stderr = (await readTail(folder, 'stderr', 16_000)).trim();
  if (settings.enabled && settings.kind === 'docker' && dockerFaults.some((code) => code === exitCode)) {
    return {
      kind: 'blocked',
      message: paragraphs(
        `Docker could not run ${name}. Check that it is started, and that sandbox.image holds ${name}.`,
        stderr,
      ),
    };
  }
  const how = exitCode === undefined ? 'was killed' : `exited with code ${exitCode}`;
  return (
    provider.diagnose(stderr) ??
    reported ?? { kind: 'crashed', message: paragraphs(`${name} ${how} before it answered.`, stderr) }
  );
}
