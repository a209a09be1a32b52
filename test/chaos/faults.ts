// Deals the faults of one chaos run. The seed decides each fault and its moment; the machine's timing does the rest.
import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { isAlive } from '../../src/adapters/process/identity.ts';
import type { ScriptedCall } from '../support/scripted-agent.ts';
import type { World } from '../support/world.ts';

export interface Trouble {
  seed: number;
  /** How many beats the scenario has with no faults. */
  beats: number;
}

const victims = ['CLI', 'worker', 'server'] as const;
const githubFaultRate = 0.2;
const agentFaultRate = 0.2;

/**
 * A beat is a sign of progress: a command, a line of its output, a request to GitHub or an agent call. Kills follow
 * beats and not the clock, so they spread over the whole run on a machine of any speed.
 */
export function dealFaults(world: World, killCli: () => boolean, trouble?: Trouble) {
  /** A number in [0, 1) that depends only on the seed and on what it is for. */
  const draw = (purpose: string) =>
    createHash('sha256').update(`${trouble?.seed} ${purpose}`).digest().readUInt32BE() / 2 ** 32;
  const below = (limit: number, purpose: string) => Math.floor(draw(purpose) * limit);
  const dealt: string[] = [];
  const counts = { beats: 0, requests: 0, calls: 0 };
  let isOn = trouble !== undefined;

  const kills = Array.from({ length: 2 + below(3, 'kills') }, (_, index) => ({
    victim: victims[below(victims.length, `victim ${index}`)],
    beat: 1 + below(trouble?.beats ?? 0, `beat ${index}`),
    delayMs: draw(`delay ${index}`) ** 2 * 1000,
  }));

  function killEngine(role: 'worker' | 'server') {
    try {
      return isAlive(world.engine()[role]) && world.kill(role);
    } catch {
      return false; // The engine has not started yet.
    }
  }

  async function strike(kill: (typeof kills)[number]) {
    const { victim, delayMs } = kill;
    await sleep(delayMs);
    if (!isOn) return;
    if (victim === 'CLI' ? killCli() : killEngine(victim)) dealt.push(`${victim} killed`);
    else kill.beat = counts.beats + 1;
  }

  function beat() {
    counts.beats++;
    for (const kill of kills) if (kill.beat === counts.beats) void strike(kill);
  }

  world.github.intercept(
    '',
    (apply) => {
      beat();
      const request = `request ${++counts.requests}`;
      if (!isOn || draw(request) >= githubFaultRate) return apply();
      const badGateway = { status: 502, body: { message: 'Server Error' } };
      const limit = {
        status: 403,
        headers: { 'Retry-After': '1' },
        body: { message: 'A secondary rate limit' },
      };
      const [name, reply] = Object.entries({
        'GitHub 502': () => badGateway,
        'GitHub 502 after applying': () => (apply(), badGateway),
        'GitHub reply lost': () => void apply(),
        'GitHub rate limit': () => limit,
      })[below(4, `${request} fault`)];
      dealt.push(name);
      return reply();
    },
    Infinity,
  );

  return {
    beat,
    dealt,
    counts,
    stop: () => void (isOn = false),
    /** When this call's agent is to be killed, if at all, and what kills it: with or without its process group. */
    fateOf({ shell }: ScriptedCall) {
      const call = `call ${++counts.calls}`;
      if (!isOn || draw(call) >= agentFaultRate) return undefined;
      const when = draw(`${call} moment`) < 0.7 ? 'at work' : 'after its answer';
      dealt.push(`agent killed ${when}`);
      return { when, kill: () => shell(`kill -KILL ${draw(`${call} group`) < 0.5 ? '$$' : '0'}`) };
    },
  };
}
