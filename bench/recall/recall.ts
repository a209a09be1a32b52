// How many of the entries that a task needs reach its prompt. docs/memory.md says how the data was made.
import { readFileSync } from 'node:fs';
import { categoryNames, renderEntry } from '../../src/domain/memory/entry.ts';
import { createRecall } from '../../src/domain/memory/recall.ts';
import { promptBudget } from '../../src/domain/prompt.ts';

const read = (name) => readFileSync(new URL(name, import.meta.url), 'utf8').trim();
const categoryOf = { a: 'architecture', c: 'conventions', d: 'decisions', p: 'preferences', g: 'debugging' };

const { parts, patterns } = JSON.parse(read('routine.json'));
const routine = parts.flatMap((part, row) =>
  patterns.map((pattern, column) =>
    pattern
      .replaceAll('{Part}', `T${part.slice(1)}`)
      .replaceAll('{part}', part)
      .replaceAll('{slug}', part.split(' ')[1].toLowerCase())
      .replaceAll('{n}', String(3 + ((row * 7 + column) % 17))),
  ),
);

// Entries arrive in no order of topic. 389 shares no factor with 1,000, so this visits each once.
const lines = [...read('lessons.txt').split('\n'), ...routine];
const shuffled = lines.map((_, at) => lines[(at * 389) % lines.length].split('|'));
const entries = categoryNames.flatMap((category) =>
  shuffled
    .filter(([key]) => categoryOf[key] === category)
    .map(([, title, text]) => ({ category, title, text })),
);

const tasks = read('tasks.txt')
  .split('\n')
  .map((line) => line.split('|'))
  .map(([title, body, relevant]) => ({ text: `${title}\n\n${body}`, relevant: relevant.split(';') }));

const titles = new Set(entries.map(({ title }) => title));
const unknown = tasks.flatMap(({ relevant }) => relevant).filter((title) => !titles.has(title));
if (unknown.length > 0 || titles.size !== lines.length)
  throw new Error(`Titles repeat or are unknown: ${unknown.join()}`);

function firstCharacters(budget) {
  let used = 0;
  return entries.filter((entry) => (used += renderEntry(entry).length + 1) <= budget);
}

function score(name, pick) {
  const hits = tasks.map(({ text, relevant }) => {
    const picked = new Set(pick(text).map(({ title }) => title));
    return relevant.filter((title) => picked.has(title)).length;
  });
  const found = hits.reduce((sum, amount) => sum + amount);
  const wanted = tasks.flatMap(({ relevant }) => relevant).length;
  const share = `${((100 * found) / wanted).toFixed(1)}% (${found}/${wanted})`;
  console.log(
    `${name.padEnd(32)}${share.padEnd(18)}${hits.filter(Boolean).length}/${tasks.length} tasks got one or more`,
  );
}

const started = performance.now();
const recall = createRecall(entries);
const indexed = performance.now();
for (const { text } of tasks) recall(text);
const each = (performance.now() - indexed) / tasks.length;

console.log(
  `${entries.length} entries, indexed in ${(indexed - started).toFixed(0)} ms; ${each.toFixed(1)} ms a task`,
);
for (const budget of [4000, promptBudget.memory]) {
  score(`The first ${budget} characters`, () => firstCharacters(budget));
  score(`Recall, ${budget} characters`, (task) => recall(task, budget));
}
