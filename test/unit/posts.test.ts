import fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { fitBody, hasMarker, quoteModelText, withMarker, withoutMarker } from '../../src/domain/posts.ts';

test.each([
  ['This fixes #3 and Closes: acme/app#4.', 'This fixes issue #3 and Closes: issue acme/app#4.'],
  ['Resolves https://github.com/a/b/issues/3', 'Resolves issue https://github.com/a/b/issues/3'],
  ['Ask @octocat or @acme/team', 'Ask `@octocat` or `@acme/team`'],
  ['Returns Array<string> <!-- locus:key -->', 'Returns Array\\<string> \\<!-- locus:key -->'],
  ['```ts\n@Injectable()', '```ts\n@Injectable()\n```'],
])("a model's %j is posted as %j", (text, posted) => {
  expect(quoteModelText(text)).toBe(posted);
});

test.each([
  'Mail dev@example.com about #3.',
  'Add `@types/node` and `a < b`.',
  '- **Prefixes** #3\n\n```py\n@cache\n```\nDone',
])('%j is left as it is', (text) => {
  expect(quoteModelText(text)).toBe(text);
});

test('no text mentions anyone, holds a marker, or swallows what follows it', () => {
  const pieces = [
    '@octocat',
    '`',
    '``',
    '```',
    '~~~',
    '\n',
    '\n\n',
    ' ',
    '    ',
    '- ',
    '> ',
    '\\',
    '<!--',
    '<pre>',
    'fixes ',
    '#3',
    'a',
    '\n<!-- locus:key -->',
  ];
  const prose = (node) =>
    node.type === 'text' || node.type === 'html' ? [node.value] : (node.children ?? []).flatMap(prose);
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 20, size: 'max' }), (parts) => {
      const quoted = quoteModelText(parts.join(''));
      const tree = fromMarkdown(`${quoted}\n\nThe end`);
      expect(prose(tree).filter((text) => /(?<!\w)@octocat|\bfixes +#3/.test(text))).toEqual([]);
      expect(tree.children.at(-1)).toMatchObject({ type: 'paragraph', children: [{ value: 'The end' }] });
      expect(hasMarker(quoted)).toBe(false);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a marker survives any key, a cut and an edit on the web, and a quoted one is none', () => {
  const key = 'a --> b';
  expect(hasMarker(fitBody(withMarker('x'.repeat(70_000), key)), key)).toBe(true);
  expect(withoutMarker(`${withMarker('Hello', key)}\n`.replaceAll('\n', '\r\n'))).toBe('Hello');
  expect(hasMarker(withMarker('Hello', key), 'a')).toBe(false);
  expect(hasMarker(`${withMarker('Hello', key)}\n\nI disagree.`)).toBe(false);
});
