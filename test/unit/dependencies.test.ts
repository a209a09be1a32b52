import fc from 'fast-check';
import { dependencyLine, parseDependencies } from '../../src/domain/dependencies.ts';
import { parseIssueReference } from '../../src/domain/issue.ts';

const repository = { host: 'github.com', owner: 'acme', name: 'app' };
const parse = (body) => parseDependencies(body, repository);
const url = (number) => `https://github.com/acme/app/issues/${number}`;

test.each([
  'Depends on: #3, #4',
  'depends on #3 and #4',
  'Blocked by: #3 #4',
  'DEPENDS-ON: 3, 4',
  '**Depends on:** #3, #4',
  '__Depends on__: `#3` & `#4`',
  '- [ ] Depends on #3\n- [x] Blocked by #4',
  '## Depends on\n\n- #3\n- #4\n\nSee #9',
  '### Dependencies\r\n\r\n1. The schema (#3)\r\n2. #4: the API\r\n\r\n## Notes\r\n- #9',
  'Depends on\n----------\n#3, #4',
  'Depends on:\n\n• The schema, #3\n\n• #4',
  '- Depends on:\n  - #3\n  - #4\n- Like #9',
  'Depends on #3,\n#4',
  `Depends on: ${url(3)}, [the API](${url(4)}#issuecomment-9)`,
  'Depends on Acme/App#3, GH-4, other/app#9, https://github.com/other/app/issues/9',
  '\uFEFF# Title\n\nThis work depends on #3 and #4. See #9 for why.',
  '| Field | Value |\n|---|---|\n| Depends on | #3, #4 |',
  '⛔ Blocked by #3, ~~#9~~, #4 (related to #8)',
  'Depends\u00A0on：＃3、＃4',
  'Depends on: #3<br>Blocked by: #4<br>Like #9',
  '<details>\n<summary>More</summary>\nDepends on: #3, #4\n</details>',
  '<!-- Depends on: #9 -->\nDepends on: #3, #4',
  '<!-- Depends on: #9 --> Depends on: #3, #4',
  'Depends on #3-#4',
])('%j depends on #3 and #4', (body) => {
  expect(parse(body)).toEqual([3, 4]);
});

test.each([
  'Depends on: none',
  '**Depends on:** None.',
  '## Blocked by\n\n_Nothing_',
  'Depends on: none (unlike #9)',
  'Dependencies: n/a',
])('%j depends on nothing', (body) => {
  expect(parse(body)).toEqual([]);
});

test('a body nested thousands deep is still read', () => {
  expect(parse(`${'> '.repeat(30_000)}\n\nDepends on #3`)).toEqual([3]);
});

test('a range names every issue in it', () => {
  expect(parse('Depends on #3–#5, #7 to #9')).toEqual([3, 4, 5, 7, 8, 9]);
});

test.each([
  '',
  '<pre>\nDepends on: #3\n</pre>',
  'Like #3',
  '```\nDepends on: #3\n```',
  '~~~md\nDepends on: none\n~~~',
  'Example:\n\n    Depends on: #3',
  'Write `Depends on: #3` in the body.',
  '<!--\nDepends on: #3\n-->',
  'This is not blocked by #3, and no longer depends on #4.',
  'The colour depends on the theme from #3.',
  'Requires: Node 20',
  '## Dependencies\n\n- lodash 4\n\n## Notes\n\n#3',
  '### Depends on\n\n_No response_',
  'Depends on: other/app#3',
])('%j declares nothing', (body) => {
  expect(parse(body)).toBeUndefined();
});

test('any list of issues reads back, however it is spelled and saved', () => {
  const spelling = fc.record({
    numbers: fc.uniqueArray(fc.integer({ min: 1, max: 99_999 }), { minLength: 1, maxLength: 6 }),
    keyword: fc.constantFrom(
      'Depends on:',
      'blocked by',
      '**Depends on**:',
      '*DEPENDS ON:*',
      '## Dependencies\n',
    ),
    write: fc.constantFrom(
      (n) => `#${n}`,
      (n) => `acme/app#${n}`,
      url,
      (n) => `[it](${url(n)})`,
    ),
    separator: fc.constantFrom(', ', ' and ', ' ', '; '),
    bullet: fc.constantFrom(undefined, '-', '*', '+', '1.', '- [ ]', '•'),
    newline: fc.constantFrom('\n', '\r\n', '\n\n'),
  });
  fc.assert(
    fc.property(spelling, ({ numbers, keyword, write, separator, bullet, newline }) => {
      const list = bullet
        ? numbers.map((n) => `\n${bullet} ${write(n)}`).join('')
        : ` ${numbers.map(write).join(separator)}`;
      const body = `# Title\n\n${keyword}${list}\n\nAs in #100000.`.replaceAll('\n', newline);
      expect(parse(body)).toEqual(numbers);
      expect(parse(dependencyLine(numbers))).toEqual(numbers);
      expect(parse(`\`\`\`\n${body}\n\`\`\``)).toBeUndefined();
    }),
    { seed: 1 },
  );
});

test.each([
  '42',
  '#42',
  ' 42 ',
  'acme/app#42',
  url(42),
  `${url(42)}/#top`,
  'github.com/ACME/app/issues/42?x=1',
])('%j names issue 42', (text) => {
  expect(parseIssueReference(text, repository)).toBe(42);
});

test.each(['', '0', '-1', '4.2', '42abc', '99999999999'])('%j names no issue', (text) => {
  expect(() => parseIssueReference(text, repository)).toThrow('is not an issue');
});
