import { noSpend } from '../../src/domain/budget.ts';
import { describePullRequest } from '../../src/domain/pull-request-text.ts';

test("a sprint's pull request says in whole characters how much of a failing verify is cut", () => {
  const check = { result: 'base-fails', fault: { output: 'x'.repeat(20_000) } };
  const jobs = ['1', '2', '3'].map((id) => ({
    spec: { id, title: 'Work', dependsOn: [] },
    spend: noSpend,
    outcome: { status: 'landed', progress: { summary: '' }, check },
  }));
  const { body, draft } = describePullRequest(jobs, { earlier: [] }, 'npm test');
  expect(body).toMatch(/\[… \d+ earlier characters cut/);
  expect(draft).toBe(true);
});
