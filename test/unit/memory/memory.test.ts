import fc from 'fast-check';
import { withoutNearCopies } from '../../../src/domain/memory/duplicates.ts';
import { append, removeEntries } from '../../../src/domain/memory/edit.ts';
import { renderEntries, renderEntry, tidy } from '../../../src/domain/memory/entry.ts';
import { parseLearnings } from '../../../src/domain/memory/legacy.ts';
import { parseEntries } from '../../../src/domain/memory/parse.ts';
import { createRecall } from '../../../src/domain/memory/recall.ts';

const category = 'conventions';
const entry = (text: string) => ({ category, text });
const texts = (markdown: string) => parseEntries(category, markdown).map(({ text }) => text);

const edited = `---
tags:
- not an entry
---
# Conventions

Some prose.

* **[Naming]**: first
wrapped
+ **Tests:** second
  - nested

  more
## Extra
1. Run:

\`\`\`sh
- not an entry
\`\`\`
<!--
- nor this
-->
* * *
2) last`;

test.each(['\n', '\r\n', '\r', ' \n'])(
  'a file that people edited reads rightly with the line end %j',
  (end) => {
    expect(parseEntries(category, edited.replaceAll('\n', end))).toEqual([
      { category, title: 'Naming', text: 'first\nwrapped' },
      { category, title: 'Tests', text: 'second\n- nested\n\nmore' },
      entry('Run:\n\n```sh\n- not an entry\n```'),
      entry('last'),
    ]);
  },
);

test('removing an entry leaves every other byte', () => {
  const file = edited.replaceAll('\n', '\r\n');
  expect(removeEntries(category, file, ({ title }) => title === 'Naming')).toBe(
    file.replace('* **[Naming]**: first\r\nwrapped\r\n', ''),
  );
});

const pieces = [
  '- ',
  '* ',
  '1. ',
  '# ',
  '```',
  '~~~',
  '<!--',
  '-->',
  '---',
  '**[Packages]**: ',
  ':',
  ' ',
  '  ',
  '\t',
  '\n',
  '\n',
  '\r\n',
  'é',
  'word',
  'more',
];
const markdown = fc
  .array(fc.constantFrom(...pieces), { maxLength: 30, size: 'max' })
  .map((parts) => parts.join(''));
const seeded = { seed: 5, numRuns: 3000 };

test('any text added to any file reads back, and the file is kept', () => {
  fc.assert(
    fc.property(markdown, markdown, (file, text) => {
      const added = tidy(entry(text));
      // The next test has the text that could close what the file left open.
      const couldClose =
        (file.includes('<!--') && text.includes('-->')) || [file, text].every((part) => /```|~~~/.test(part));
      fc.pre(added.text !== '' && !couldClose);
      const result = append(file, renderEntry(added));
      expect(result.startsWith(file)).toBe(true);
      expect(texts(result)).toEqual([...texts(file), added.text]);
    }),
    seeded,
  );
});

test('an entry that would close a comment or code block left open is refused, not hidden', () => {
  expect(() => append('<!--\n- one\n', '- a --> b')).toThrow('never closes it');
  expect(() => append('  ~~~\n', '- a\n  ~~~')).toThrow('never closes it');
});

test('no word of any LEARNINGS.md is left out of what is migrated', () => {
  const words = (text: string) => (text.match(/é|word|more|Packages/g) ?? []).toSorted();
  fc.assert(
    fc.property(markdown, (file) => {
      const { entries, rest } = parseLearnings(file);
      expect(words(renderEntries(entries.map(tidy)) + rest.join())).toEqual(words(file));
    }),
    seeded,
  );
});

test.each([
  ['Always run the migrations before the tests.', 'Before testing, always run migrations', false],
  ['Never use moment for dates', "Don't use moment for dates.", false],
  ['Use moment for dates in reports', 'Never use moment for dates in reports', true],
  ['Prefer tabs over spaces in source files', 'Prefer spaces over tabs in source files', true],
  [
    'The dev server of the web app listens on port 3000',
    'The dev server of the web app listens on port 4000',
    true,
  ],
])('beside "%s", "%s" is new: %s', (known, lesson, isNew) => {
  expect(withoutNearCopies([entry(lesson)], [entry(known)])).toHaveLength(isNew ? 1 : 0);
});

test('recall finds the last of many entries by other forms of its words, within its budget', () => {
  const filler = Array.from({ length: 500 }, (_, at) =>
    entry(`The page number ${at} is shown in the footer`),
  );
  const wanted = entry('`parseInvoice` rounds totals');
  const recalled = createRecall([...filler, wanted])('Rounding is wrong on the invoices page', 300);
  expect(recalled[0]).toBe(wanted);
  expect(renderEntries(recalled).length).toBeLessThanOrEqual(300);
});

test('a small memory is recalled whole, past an entry that is too long', () => {
  expect(createRecall([entry('long '.repeat(100)), entry('Use tabs')])('Anything', 100)).toEqual([
    entry('Use tabs'),
  ]);
});
