import { readFileSync } from 'node:fs';
import { commandsPage } from '../../scripts/commands-page.ts';

test('the page of commands is current (`npm run docs` writes it)', () => {
  expect(readFileSync(new URL('../../docs/commands.md', import.meta.url), 'utf8')).toBe(commandsPage());
});

test("every command's help has examples", () => {
  const sections = commandsPage().split(/^##+ /m).slice(1);
  expect(sections.filter((section) => !section.includes('\nExamples:\n'))).toEqual([]);
});
