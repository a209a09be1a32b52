// Writes schemas/ from the zod schemas of the settings and the teams. A test fails when it is out of date.
import { writeFileSync } from 'node:fs';
import { settingsJsonSchema } from '../src/domain/settings-keys.ts';
import { teamsJsonSchema } from '../src/domain/team/team.ts';

writeFileSync(new URL('../schemas/settings.schema.json', import.meta.url), settingsJsonSchema());
writeFileSync(new URL('../schemas/teams.schema.json', import.meta.url), teamsJsonSchema());
