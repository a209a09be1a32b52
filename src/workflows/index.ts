export { capture } from './capture.ts';
export { runIssues } from './issues.ts';
export { runJob } from './job/job.ts';
export { planSprint } from './plan.ts';
export { runTeam } from './team.ts';
