export { drawLessons } from './capture.ts';
export * from './job.ts';
export { closeRun, giveNotice, labelIssues, pushBranch, savePullRequest } from './run.ts';
export * from './plan.ts';
export * from './pull-requests.ts';
export * from './watch/watch.ts';
