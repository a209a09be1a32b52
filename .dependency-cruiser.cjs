const layers = ['cli', 'worker', 'activities', 'adapters', 'domain'];

module.exports = {
  forbidden: [
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    ...layers.slice(1).map((layer, index) => ({
      name: `${layer}-imports-downwards`,
      severity: 'error',
      from: { path: `^src/${layer}/` },
      to: { path: `^src/(${layers.slice(0, index + 1).join('|')})/` },
    })),
    {
      name: 'workflows-import-only-domain',
      comment: 'The one exception is the file that takes the types of the activities.',
      severity: 'error',
      from: { path: '^src/workflows/', pathNot: '^src/workflows/activities\\.ts$' },
      to: { path: '^src/(cli|worker|activities|adapters)/' },
    },
    {
      name: 'workflows-are-started-by-name',
      severity: 'error',
      from: { path: '^src/', pathNot: '^src/workflows/' },
      to: { path: '^src/workflows/' },
    },
    {
      name: 'no-temporal-below-activities',
      severity: 'error',
      from: { path: '^src/(adapters|domain)/' },
      to: { path: '@temporalio' },
    },
    {
      name: 'no-io-in-domain-or-workflows',
      severity: 'error',
      from: { path: '^src/(domain|workflows)/' },
      to: { dependencyTypes: ['core'] },
    },
  ],
  // Its swc parser cannot read JSX. Only the top layer has any.
  options: { parser: 'swc', doNotFollow: { path: 'node_modules|^src/cli/.*\\.tsx$' } },
};
