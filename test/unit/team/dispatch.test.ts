import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readTeams } from '../../../src/adapters/team/teams.ts';
import { builtInTeams } from '../../../src/domain/team/built-in.ts';
import { checkDispatch } from '../../../src/domain/team/dispatch.ts';
import { chooseTeam } from '../../../src/domain/team/mentions.ts';
import { teamsJsonSchema } from '../../../src/domain/team/team.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { teamJob } from '../../support/team.ts';
import { writeFile } from '../../support/world.ts';

const root = scratchFolder();
afterAll(() => rmSync(root, { recursive: true }));

function teamsIn(text: string) {
  writeFile(join(root, '.locus/teams.yaml'), text);
  return readTeams(root);
}

const api = `teams:
  api:
    dispatcher: solo
    leadWriter: solo
    members:
      solo:
        role: Does it all.
        access: write
`;

describe("a dispatcher's plan", () => {
  const [builtIn] = teamsIn('');
  const members = Object.entries(builtIn.members).map(([name, member]) => ({
    ...member,
    name,
    route: { provider: 'claude' },
  }));
  const check = (jobs: object[], rules = {}) =>
    checkDispatch({ jobs }, { team: { ...builtIn, members }, forced: [], budget: {}, ...rules });
  const writer = (id: string, ...needs: string[]) => teamJob(id, 'lead', 'write', needs);
  const reader = (id: string, ...needs: string[]) => teamJob(id, 'tester', 'read', needs);

  test.each([
    ['at least one job', []],
    ['"a" is given to "nobody"', [teamJob('a', 'nobody', 'read')]],
    ['"a" is given to "dispatcher"', [teamJob('a', 'dispatcher', 'read')]],
    ['"a" is used more than once', [reader('a'), reader('a')]],
    ['no job has that id', [reader('a', 'b')]],
    ['cycle: a → b → a', [reader('a', 'b'), reader('b', 'a')]],
    ['tester may only read', [teamJob('a', 'tester', 'write')]],
    ['may depend only on read-only jobs', [writer('a'), reader('b', 'a')]],
    ['"b" and "c" both write', [writer('a'), writer('b', 'a'), writer('c', 'a')]],
    ['must start with a letter', [reader('../a')]],
    ['kept for a job that Locus adds', [reader('review-1')]],
    ['researcher, which has no job', [writer('a')], { forced: ['researcher'] }],
    ['room for 1 job, and the plan has 2', [reader('a'), reader('b')], { budget: { jobs: 3 } }],
  ])('is refused with: %s', (...[problem, jobs, rules]) => {
    expect(() => check(jobs, rules)).toThrow(problem);
  });

  test('keeps its order, except that a job goes behind what it needs', () => {
    const { jobs } = check([writer('b', 'a'), reader('c'), writer('a')], { forced: ['reviewer'] });
    expect(jobs.map(({ id }) => id)).toEqual(['a', 'b', 'c']);
  });
});

describe('a mention', () => {
  const teams = teamsIn(api);
  const choose = (request: string, flag?: string) => {
    const { team, ...rest } = chooseTeam(teams, request, flag);
    return { team: team.name, ...rest };
  };

  test.each([
    'a@b.com',
    '@scope/package',
    'react@latest',
    '`@param`',
    '```\n@Override\n```',
    '@file.ts',
    '@Input()',
  ])('is not %j', (text) =>
    expect(choose(`Use ${text} here`)).toEqual({ team: 'api', forced: [], notes: [] }),
  );

  test('picks a team, or the team that has the member', () => {
    expect(choose('Go, @Default.').team).toBe('default');
    expect(choose('@team go').team).toBe('api');
    expect(choose('(@lead) go')).toMatchObject({ team: 'default', forced: ['lead'] });
  });

  test('that the rules do not allow says why', () => {
    expect(choose('@dispatcher go')).toMatchObject({
      forced: [],
      notes: [expect.stringContaining('takes none')],
    });
    expect(() => choose('@lead go', 'api')).toThrow('@lead is not in the team api');
    expect(() => choose('@default go', 'api')).toThrow('A run has one team');
    expect(() => choose('@zzzzzz go')).toThrow('There are @api, @solo, @default');
  });
});

describe('teams.yaml', () => {
  test('reads the same as people save it', () => {
    const saved = `\uFEFF# Ours\n---\n${api.replace('write', 'Write\n        model:').replace(': solo', ': Solo')}\n\n`;
    expect(teamsIn(saved.replaceAll('\n', '\r\n'))).toEqual(teamsIn(api));
    expect(teamsIn(`\`\`\`yaml\n${api.replaceAll(' ', '\u00A0')}\`\`\`\n`)).toEqual(teamsIn(api));
    expect(teamsIn(builtInTeams)).toEqual(teamsIn(''));
  });

  test('has a JSON Schema that is up to date (npm run schema)', () => {
    expect(readFileSync('schemas/teams.schema.json', 'utf8')).toBe(teamsJsonSchema());
  });

  test.each([
    ['line 8: teams.api.members.solo.acess: there is no such key', api.replace('access', 'acess')],
    ['line 8: teams.api.members.solo.access: expected one of "read"|"write"', api.replace('write', 'all')],
    ['line 6: teams.api.members.solo.role: it is missing', api.replace(/role.*/, '')],
    ['line 3: teams.api.dispatcher: "boss" is not one of the members (solo)', api.replace('solo', 'boss')],
    ['line 2: teams.my api: expected a name', api.replace('api', 'my api')],
    ['line 4: Tabs are not allowed', api.replace('    leadWriter', '\tleadWriter')],
    ['line 9: Map keys must be unique', `${api}      solo: {}\n`],
    ['line 9: default: no team in this file', `${api}default: web\n`],
    ['Upgrade Locus', `formatVersion: 2\n${api}`],
  ])('is refused with: %s', (message, text) => {
    expect(() => teamsIn(text)).toThrow(message);
  });
});
