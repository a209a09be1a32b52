// One run of a scenario, by a user who knows no more than to try again, or to do what Locus says.
import { setTimeout as sleep } from 'node:timers/promises';
import { startWorld, type World } from '../support/world.ts';
import { differences, type EndState, endStateOf } from './end-state.ts';
import { dealFaults, type Trouble } from './faults.ts';
import { type Scenario, type ScenarioName, scenarios } from './scenarios.ts';

const maxTries = 12;
const patienceMs = 10 * 60_000;

type Faults = ReturnType<typeof dealFaults>;

/** Gives the calls that were answered. */
function scriptAgent(world: World, scenario: Scenario, faults: Faults) {
  const finished: string[] = [];
  world.agent.script(async (call) => {
    faults.beat();
    const fate = faults.fateOf(call);
    const opening = world.agent.calls.find(({ session }) => session === call.session)!;
    const [name, finish] = scenario.errand(call, opening, world);
    // A call that goes on in its session does not do this part again, so the tree shows if it was lost.
    if (call === opening && call.access === 'write') call.write(`begun-${name}.txt`, 'The first half\n');
    call.say('Half-way.');
    await sleep(300);
    if (fate?.when === 'at work') {
      fate.kill();
      return call.ended;
    }
    const reply = finish() ?? {};
    finished.push(name);
    faults.beat();
    if (!fate) return reply;
    setImmediate(fate.kill);
    return { ...(reply as object), hang: 'after-result' };
  });
  return finished;
}

async function play(scenario: Scenario, trouble?: Trouble) {
  const world = await startWorld(scenario.world);
  scenario.prepare?.(world);
  let command: ReturnType<World['locus']> | undefined;
  const faults = dealFaults(world, () => command?.exitCode === null && command.kill('SIGKILL'), trouble);
  const finished = scriptAgent(world, scenario, faults);
  const transcript: string[] = [];
  const retries: string[] = [];
  const overdue = AbortSignal.timeout(patienceMs);
  overdue.addEventListener('abort', () => command?.kill('SIGKILL'));

  async function insist(first: string[], wanted: number) {
    for (let args = first, tries = 0; tries < maxTries && !overdue.aborted; tries++) {
      command = world.locus(...args);
      command.stderr.on('data', faults.beat);
      faults.beat();
      const { exitCode, signal, stdout, all } = await command;
      transcript.push(`$ locus ${args.join(' ')}\n${all}\n[${signal ?? exitCode}]`);
      if (/LOCUS_DEBUG|^\s+at /m.test(all)) throw new Error('a command failed with an unexpected error');
      const advice = /Go on: +locus ([^[\n]+)/.exec(stdout)?.[1].trim();
      if (exitCode === wanted && !advice) return;
      retries.push(advice ? 'resumed' : 'run again');
      args = advice?.split(' ') ?? first;
    }
    throw new Error(`\`locus ${first.join(' ')}\` ${overdue.aborted ? 'hangs' : 'keeps failing'}`);
  }

  /** A command with nothing left to do can return while its run still tidies up. */
  async function endedRuns() {
    const { runs } = JSON.parse((await world.locus('runs', '--json')).stdout);
    const open = runs.find((run) => run.open);
    if (!open) return runs;
    await insist(['runs', 'attach', open.id], 0);
    return endedRuns();
  }

  const account = { dealt: faults.dealt, retries, transcript };
  try {
    for (const [args, exitCode] of scenario.commands) await insist(args, exitCode);
    faults.stop();
    const { beats } = faults.counts;
    return { ...account, beats, state: await endStateOf(world, await endedRuns(), finished) };
  } catch (error) {
    return { ...account, problem: (error as Error).message };
  } finally {
    faults.stop();
    await world.close();
  }
}

const references = new Map<ScenarioName, Promise<{ beats: number; state: EndState }>>();

async function playCalmly(name: ScenarioName) {
  const calm = await play(scenarios[name]);
  if ('state' in calm && calm.retries.length === 0) return calm;
  const problem = 'problem' in calm ? calm.problem : 'it took a second try';
  throw new Error(`The ${name} scenario fails with no faults: ${problem}\n${calm.transcript.join('\n')}`);
}

/** The scenario's run with no faults. It is made once. */
function referenceOf(name: ScenarioName) {
  if (!references.has(name)) references.set(name, playCalmly(name));
  return references.get(name)!;
}

/** Plays a seed's scenario under its faults. `problems` is how it ended otherwise than with none. */
export async function playSeed(seed: number) {
  const names = Object.keys(scenarios) as ScenarioName[];
  const name = names[seed % names.length];
  const { beats, state } = await referenceOf(name);
  const played = await play(scenarios[name], { seed, beats });
  return {
    ...played,
    name,
    problems: 'state' in played ? differences(state, played.state) : [played.problem],
  };
}
