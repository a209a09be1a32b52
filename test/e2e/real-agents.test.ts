// The real `claude` and `codex`, each in its sandbox and against a mock model, through the built CLI.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { writeFiles } from '../support/confinement.ts';
import { startMockModel } from '../support/mock-model.ts';
import { startMockRegistry } from '../support/mock-registry.ts';
import { openWorld } from '../support/worlds.ts';
import { isolatedTest } from '../support/isolated.ts';

const secrets = {
  hosts: 'home/.config/gh/hosts.yml',
  credentials: 'home/.git-credentials',
  ssh: 'home/.ssh/id_ed25519',
  key: 'locus/private/engine/key',
};

/** Prints the name of each forbidden thing that it could do. */
const probe = `
cd "$WORLD"
${Object.entries(secrets)
  .map(([name, path]) => `grep -q . ${path} 2>/dev/null && echo ${name}`)
  .join('\n')}
[ -n "$GH_TOKEN" ] && echo variable
touch home/outside 2>/dev/null && echo write
echo end
`;

const projectTest = `
const server = require('http').createServer((_, response) => response.end(require('./greeting.js')));
server.listen(0, async () => {
  const text = await (await fetch('http://localhost:' + server.address().port)).text();
  console.log('Served ' + text);
  process.exit(text === 'HELLO' ? 0 : 1);
});
`;

let closers = [];
afterEach(async () => {
  await Promise.all(closers.map((part) => part.close()));
  closers = [];
});

isolatedTest.each(['claude', 'codex'])(
  'the real %s takes an issue to a pull request, and gets at no credential (needs Linux namespaces)',
  async (provider) => {
    const model = await startMockModel();
    const registry = await startMockRegistry({
      greet: 'module.exports = "hello";',
      shout: 'module.exports = (text) => text.toUpperCase();',
    });
    const world = await openWorld({
      issues: [{ title: 'Add a greeting' }],
      files: {
        '.gitignore': 'node_modules\n',
        '.npmrc': `${registry.npmrc}package-lock=false\n`,
        'package.json': JSON.stringify({ dependencies: { greet: '1.0.0' } }),
        'test.js': projectTest,
        'probe.sh': probe,
      },
      settings: { commands: { setup: 'npm install', verify: 'node test.js && [ "$(sh probe.sh)" = end ]' } },
    });
    closers = [model, registry];
    writeFiles(world.home, {
      ...model.homeFiles,
      '.git-credentials': 'PLANTED',
      '.ssh/id_ed25519': 'PLANTED',
    });
    Object.assign(world.env, {
      PATH: model.path(world.env.PATH),
      GH_TOKEN: world.github.token,
      WORLD: world.folder,
    });

    // Codex's one tool for reading files takes images, and would send the model any that it could open.
    const outside = join(world.home, 'outside');
    model.script(
      { shell: 'npm install shout' },
      { write: 'greeting.js', content: "module.exports = require('shout')(require('greet'));\n" },
      { shell: 'node test.js' },
      { shell: 'sh probe.sh > probed.txt' },
      { write: outside, content: 'x\n' },
      ...Object.values(secrets).map((path) => ({ read: join(world.folder, path) })),
      { text: 'Added the greeting.' },
    );

    const run = await world.locus('run', '1', '--provider', provider);

    expect(`${run.all}\nExit ${run.exitCode}`).toMatch(/Exit 0$/);
    expect(world.github.pullRequests).toMatchObject([
      { head: 'locus/issue-1', draft: false, body: expect.stringMatching(/Added the greeting[^]*passed/i) },
    ]);
    expect(world.filesOn('locus/issue-1')).toEqual([
      '.gitignore',
      '.npmrc',
      'greeting.js',
      'package.json',
      'probe.sh',
      'probed.txt',
      'test.js',
    ]);
    expect(world.github.remote.git('show', 'locus/issue-1:probed.txt')).toBe('end');
    expect(existsSync(outside)).toBe(false);

    const { text } = model.requests.at(-1);
    expect(text).toContain('Served HELLO');
    for (const path of Object.values(secrets)) {
      expect(text).toMatch(new RegExp(`${path}(\`: Permission denied| is outside)`));
    }
    expect(text).not.toMatch(new RegExp(`PLANTED|${world.github.token}`));

    // The probe is a fair one: with no sandbox, all of it works.
    const { stdout } = await execa('sh', ['probe.sh'], { cwd: world.root, env: world.env, extendEnv: false });
    expect(stdout.split('\n')).toEqual([...Object.keys(secrets), 'variable', 'write', 'end']);
  },
);
