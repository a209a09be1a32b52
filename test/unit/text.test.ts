import { commitMessage } from '../../src/domain/commit-text.ts';
import { fenced, inert, keepEnd, keepStart, oneLine } from '../../src/domain/text.ts';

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

test('a cut never splits an emoji', () => {
  expect(keepStart('🎉🎉🎉', 3)).toMatch(/^🎉\n/u);
  expect(keepEnd('🎉🎉🎉', 3)).toMatch(/\n🎉$/u);
  expect(oneLine('🎉🎉🎉', 4)).toBe('🎉…');
});

test.each([
  ['Fixes #7', 'Fixes issue #7'],
  ['Fix GH-7', 'Fix issue GH-7'],
  ['closes:acme/app#7', 'closes:issue acme/app#7'],
  ['Paint it \u001B[31mred\0', 'Paint it red'],
])('the commit subject %j neither closes an issue nor acts on a terminal', (title, subject) => {
  expect(commitMessage({ id: 'work', title }, undefined).split('\n')[0]).toBe(subject);
});
