// The two projects that every command is timed on.
export const sizes = {
  small: { files: 50, issues: 10, runs: 3, diffBytes: 1000, transcriptBytes: 10_000, lessons: 20 },
  large: { files: 50_000, issues: 500, runs: 1000, diffBytes: 5e6, transcriptBytes: 1e8, lessons: 1000 },
};
export type Size = (typeof sizes)['small'];

export const range = (amount: number) => Array.from({ length: amount }, (_, index) => index);

export const source = (bytes: number, seed: number) =>
  range(bytes / 50)
    .map((line) => `export const value${line} = ${seed * line};`.padEnd(49))
    .join('\n');

export function memoryOf({ lessons }: Size) {
  const lesson = (n: number) =>
    `- **[Area ${n % 37}]**: Module ${n} keeps its cache apart from module ${n * 7}.`;
  return { '.locus/memory/architecture.md': `# Architecture\n\n${range(lessons).map(lesson).join('\n')}\n` };
}

export function filesOf(size: Size) {
  const modules = range(size.files).map((n) => [
    `pkg${n % 40}/area${n % 37}/file${n}.js`,
    `export default ${n};\n`,
  ]);
  return { ...Object.fromEntries(modules), ...memoryOf(size) };
}
