export { runIssues } from './issues.ts';
export { runJob } from './job/job.ts';
