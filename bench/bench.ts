// `npm run bench` runs the first three parts. `npm run bench -- all`, or the names of parts, runs others.
const parts: Record<string, () => Promise<unknown>> = {
  issues: async () => (await import('./issues.ts')).benchIssues(),
  sprints: async () => (await import('./sprints.ts')).benchSprints(),
  random: async () => (await import('./sprints.ts')).benchRandomGraphs(),
  startup: async () => (await import('./startup.ts')).benchStartUp(),
  peer: async () => (await import('./peer.ts')).benchPeer(),
  commands: async () => (await import('./commands.ts')).benchCommands('small'),
  large: async () => (await import('./commands.ts')).benchCommands('large'),
  runs: async () => (await import('./runs.ts')).benchRuns(),
  scale: async () => (await import('./scale.ts')).benchScale(),
  pool: async () => (await import('./pool.ts')).benchPool(),
};

const asked = process.argv.slice(2);
const names = asked.includes('all')
  ? Object.keys(parts)
  : asked.length > 0
    ? asked
    : ['issues', 'sprints', 'random'];
const unknown = names.find((name) => !(name in parts));
if (unknown)
  throw new Error(`There is no part "${unknown}". Choose from: ${Object.keys(parts).join(', ')}, all.`);

console.log('The agents are scripted, and GitHub is a stand-in that takes 100 ms a request.\n');
console.log('| Work | Measured | Target |\n| --- | --- | --- |');
for (const name of names) await parts[name]();
