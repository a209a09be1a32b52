// Writes schemas/ from the zod schema of the settings. A test fails when it is out of date.
import { writeFileSync } from 'node:fs';
import { settingsJsonSchema } from '../src/domain/settings-keys.ts';

writeFileSync(new URL('../schemas/settings.schema.json', import.meta.url), settingsJsonSchema());
