export default {
  roots: ['<rootDir>/test'],
  modulePathIgnorePatterns: ['<rootDir>/test/agent-clis'],
  testMatch: ['**/*.test.ts', '**/*.test.tsx'],
  extensionsToTreatAsEsm: ['.ts', '.tsx'],
  transform: {
    '\\.tsx?$': ['@swc/jest', { jsc: { target: 'es2023', transform: { react: { runtime: 'automatic' } } } }],
  },
  globalSetup: '<rootDir>/scripts/build-for-tests.js',
  // End-to-end tests mostly wait for other processes, so there are more workers than a small machine has cores.
  maxWorkers: 3,
  testEnvironmentOptions: { globalsCleanup: 'off' },
  testTimeout: 120_000,
};
