// The sample project, and what the scripted agent does in it.
export const files = {
  'package.json': '{ "name": "greeter", "type": "module", "scripts": { "test": "node --test" } }\n',
  'README.md': '# Greeter\n\nIt can: nothing yet.\n',
  'LOCUS.md': 'Each function has a file of its own, and a test beside it.\n',
};

/** A function and its test. */
export function feature(name: string, expression: string, expected: string) {
  return {
    [`${name}.js`]: `export const ${name} = (name) => ${expression};\n`,
    [`${name}.test.js`]: [
      "import assert from 'node:assert';",
      `import { ${name} } from './${name}.js';`,
      `assert.equal(${name}('World'), '${expected}');\n`,
    ].join('\n'),
  };
}

const planned = (id: string, title: string, dependsOn: string[] = []) => ({
  id,
  title,
  description: `Add \`${id}(name)\`.`,
  acceptanceCriteria: [`${id} has a test`],
  type: 'feature',
  priority: 'medium',
  files: [`${id}.js`],
  dependsOn,
});

export const plan = {
  sprint: 'Voices',
  issues: [
    planned('shout', 'Shout a name'),
    planned('whisper', 'Whisper a name'),
    planned('echo', 'Echo a name', ['shout', 'whisper']),
  ],
};

export const readme = (abilities: string) => `# Greeter\n\nIt can: ${abilities}.\n`;
