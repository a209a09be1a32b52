import { execa } from 'execa';
import { inWorld, median, repeat, report } from './measure.ts';
import { filesOf, sizes } from './project.ts';

export async function benchStartUp() {
  await inWorld({ files: filesOf(sizes.small) }, async (world) => {
    const rounds = await repeat(41, async () => ({
      node: (await execa(process.execPath, ['-e', '0'], { env: world.env, extendEnv: false, input: '' }))
        .durationMs,
      '--help': (await world.locus('--help')).durationMs,
      'memory list': (await world.locus('memory', 'list')).durationMs,
      'memory search': (await world.locus('memory', 'search', 'cache')).durationMs,
    }));
    const node = median(rounds.map((round) => round.node));
    for (const name of ['--help', 'memory list', 'memory search'] as const) {
      const ms = median(rounds.map((round) => round[name]));
      report(
        `\`${name}\`, against \`node -e 0\``,
        `${(ms / node).toFixed(2)}x (${Math.round(ms)} ms)`,
        name === '--help' ? '2x' : '2.5x',
      );
    }
  });
}
