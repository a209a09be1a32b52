import { fenced, inert, keepEnd, keepStart } from '../../src/domain/text.ts';

test('a cut says how much is missing', () => {
  expect(keepStart('abcdef', 2)).toBe('ab\n[… 4 more characters cut]');
  expect(keepEnd('abcdef', 2)).toBe('[… 4 earlier characters cut]\nef');
});

test('text cannot close its own code block', () => {
  expect(fenced('a\n```\nb')).toBe('````\na\n```\nb\n````');
});

test('escape codes are removed and line breaks stay', () => {
  expect(inert('\u001B[31mred\u001B]0;title\u0007\r\n日本\u009B')).toBe('red]0;title\n日本');
});
