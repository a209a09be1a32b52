import {
  addSprint,
  chains,
  inWorld,
  median,
  repeat,
  report,
  runNewIssue,
  scriptDurations,
  seconds,
  timed,
} from './measure.ts';

export async function benchIssues() {
  await inWorld({}, async (world) => {
    scriptDurations(world, () => 2000);
    await runNewIssue(world);
    const warm = await repeat(7, () => runNewIssue(world));
    report('One issue, engine warm: overhead', seconds(median(warm.map((run) => run.overheadMs))), '1.1 s');
    const cold = await repeat(3, () => world.locus('server', 'stop').then(() => runNewIssue(world)));
    report('One issue, engine cold: overhead', seconds(median(cold.map((run) => run.overheadMs))), '2.2 s');
    report('One issue: GitHub requests, warm and cold', `${warm[0].requests} and ${cold[0].requests}`, '8');

    const sprints = await repeat(3, (round) => {
      addSprint(world, `Six ${round}`, chains(1, 6));
      return timed(world, 'run', '--sprint', `Six ${round}`);
    });
    report(
      'Sequential sprint of 6: overhead for each task',
      seconds(median(sprints.map((run) => run.overheadMs)) / 6),
      '0.5 s',
    );
    report(
      'Sequential sprint of 6: requests for each task',
      (median(sprints.map((run) => run.requests)) / 6).toFixed(1),
      '5',
    );

    const durations = [9, 3, 3, 6, 3, 3];
    const numbers = durations.map(() => world.github.addIssue({ title: 'Standalone' }).number);
    scriptDurations(world, (issue) => durations[numbers.indexOf(issue)] * 1000);
    const standalone = await timed(world, 'run', ...numbers.map(String));
    report('6 standalone issues of 9, 3, 3, 6, 3 and 3 s', seconds(standalone.wallMs), '11.4 s');

    addSprint(world, 'Large', chains(3, 40));
    const dry = await repeat(3, () => timed(world, 'run', '--sprint', 'Large', '--dry-run'));
    report(
      '`run --dry-run` on 120 issues',
      `${seconds(median(dry.map((run) => run.wallMs)))}, ${dry[0].requests} requests`,
      '2 s, 10',
    );
  });
}
