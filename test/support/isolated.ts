// For jest: tests that kill processes or start a real agent CLI run only inside `scripts/isolate`, which says so when it cannot isolate.
const isIsolated = Boolean(process.env.LOCUS_TEST_ISOLATED);

export const isolatedTest = isIsolated ? test : test.skip;
export const describeIsolated = isIsolated ? describe : describe.skip;
