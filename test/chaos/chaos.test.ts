import { playSeed } from './play.ts';

// The short form of `npm run chaos`: three seeds in a row are one of each scenario.
(process.env.LOCUS_TEST_ISOLATED ? test.concurrent : test.skip).each([1, 2, 3])(
  'under the faults of seed %i, a run ends as it does with none (needs Linux namespaces)',
  async (seed) => {
    const { problems, dealt, transcript } = await playSeed(seed);

    expect(problems.length === 0 ? '' : [...problems, ...transcript].join('\n')).toBe('');
    expect(dealt).toContainEqual(expect.stringContaining('killed'));
  },
  1_260_000,
);
