import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { findCycle, withDependents } from '../../src/domain/graph.ts';
import {
  findSprint,
  inSprintOrder,
  isSprint,
  nextOrder,
  sprintBranch,
  sprintGraph,
} from '../../src/domain/sprint.ts';

const issue = (number, labels = [], dependsOn?) => ({ number, labels, dependsOn, state: 'open' });

test('a milestone is a sprint once an issue is queued or ordered', () => {
  expect(isSprint([issue(1, ['p:high', 'order:soon'])])).toBe(false);
  expect(isSprint([issue(1), issue(2, ['Order: 2'])])).toBe(true);
  expect(isSprint([issue(1, ['locus:queued'])])).toBe(true);
});

test('a missing or repeated order falls back to priority, then number', () => {
  const issues = [
    issue(1, ['p:low']),
    issue(2),
    issue(3, ['order:10']),
    issue(4, ['order:10', 'p:high']),
    issue(5, ['order:9']),
    issue(6),
  ];
  expect(inSprintOrder(issues).map(({ number }) => number)).toEqual([5, 4, 3, 2, 6, 1]);
  expect(nextOrder(issues)).toBeUndefined();
  expect(nextOrder(issues.slice(2, 5))).toBe(11);
});

test.each([
  ['Sprint 1: Auth & Login!', 'sprint-1-auth-login'],
  ['用户 登录', '用户-登录'],
  ['../v1.lock', 'v1-lock'],
  ['🚀', '1f680'],
])('the branch of %j is locus/sprint-%s', (title, slug) => {
  expect(sprintBranch(title)).toBe(`locus/sprint-${slug}`);
});

test('git takes the branch of any title', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary', maxLength: 256, size: 'max' }), (title) => {
      const branch = sprintBranch(title);
      expect(spawnSync('git', ['check-ref-format', `refs/heads/${branch}`]).status).toBe(0);
      expect(Buffer.byteLength(`${branch.split('/')[1]}.lock`)).toBeLessThanOrEqual(255);
    }),
    { seed: 1, numRuns: 30, examples: [[''], ['𠀀'.repeat(100)]] },
  );
});

test('a sprint is found by its title or by whole words of it, and never guessed', () => {
  const sprints = ['Sprint 1', 'Sprint 10', 'Sprint 1: Auth'].map((title) => ({ title }));
  expect(findSprint('sprint-1', sprints)).toBe(sprints[0]);
  expect(findSprint('AUTH', sprints)).toBe(sprints[2]);
  expect(() => findSprint('1', sprints)).toThrow('Choose from "Sprint 1", "Sprint 1: Auth".');
  expect(() => findSprint('Aut', sprints)).toThrow(
    'No sprint is named "Aut". Choose from "Sprint 1", "Sprint 10",',
  );
  expect(() => findSprint('Auth', [])).toThrow('locus sprint create');
});

test('an issue that declares nothing waits for the ends of all chains before it', () => {
  expect(sprintGraph([issue(1), issue(2), issue(3, [], []), issue(4, [], [3, 99]), issue(5)])).toEqual([
    { id: '1', dependsOn: [] },
    { id: '2', dependsOn: ['1'] },
    { id: '3', dependsOn: [] },
    { id: '4', dependsOn: ['3'] },
    { id: '5', dependsOn: ['2', '4'] },
  ]);
});

test('order alone makes no cycle, and implied edges stay few yet reach all before', () => {
  const drafts = fc.array(
    fc.record({
      order: fc.nat(9),
      needs: fc.option(fc.array(fc.nat(), { maxLength: 3 }), { nil: undefined, freq: 2 }),
    }),
    { maxLength: 25 },
  );
  fc.assert(
    fc.property(drafts, (list) => {
      // Each names only lower numbers, so what is declared has no cycle, though it often goes against the order.
      const issues = list.map(({ order, needs }, i) =>
        issue(i + 1, [`order:${order}`], i === 0 ? [] : needs?.map((n) => (n % i) + 1)),
      );
      const graph = sprintGraph(issues);
      const silent = graph.filter(({ id }) => !issues[Number(id) - 1].dependsOn);
      expect(graph).toHaveLength(issues.length);
      expect(findCycle(graph)).toBeUndefined();
      expect(silent.flatMap(({ dependsOn }) => dependsOn).length).toBeLessThanOrEqual(issues.length);
      for (const node of silent) {
        for (const { id } of graph.slice(0, graph.indexOf(node)))
          expect(withDependents(graph, [id]).has(node.id)).toBe(true);
      }
    }),
    { seed: 1 },
  );
});
