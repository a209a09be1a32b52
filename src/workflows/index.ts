export { askHost } from './ask-host.ts';
export { capture } from './capture.ts';
export { runIssues } from './issues.ts';
export { runJob } from './job/job.ts';
export { planSprint } from './plan.ts';
export { runTeam } from './team.ts';
export { runIterations } from './pull-requests/iterate.ts';
export { runReviews } from './pull-requests/review.ts';
