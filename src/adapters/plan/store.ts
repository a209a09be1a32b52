import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';
import { LocusError } from '../../domain/errors.ts';
import { type Plan, planSchema } from '../../domain/plan/plan.ts';
import { checkFormat, formatVersion } from '../../domain/settings-layers.ts';
import { oneLine } from '../../domain/text.ts';
import { localFolder } from '../project/files.ts';
import { readJson } from '../project/json.ts';

const folder = '.locus/plans';

export function planIds(root: string): string[] {
  const names = existsSync(join(root, folder)) ? readdirSync(join(root, folder)) : [];
  return names.flatMap((name) => /^(p[0-9a-f]+)\.json$/.exec(name)?.[1] ?? []);
}

export function readPlan(root: string, id: string): Plan {
  const file = `${folder}/${id}.json`;
  const values = readJson(root, file);
  checkFormat({ file, values });
  const { data, error } = planSchema.safeParse(values);
  if (data) return data;
  throw new LocusError(`${file} is not a whole plan: ${oneLine(z.prettifyError(error))}. Mend or delete it.`);
}

export function savePlan(root: string, plan: Plan): void {
  const text = JSON.stringify({ formatVersion, ...plan }, undefined, 2);
  writeFileAtomic.sync(join(localFolder(root, 'plans'), `${plan.id}.json`), `${text}\n`);
}

/** Newest first. */
export function listPlans(root: string): Plan[] {
  return planIds(root)
    .map((id) => readPlan(root, id))
    .toSorted((a, b) => b.createdAt.localeCompare(a.createdAt));
}

/** A plan by the start of its id, or `last`. */
export function findPlan(root: string, reference: string): Plan {
  const [id, ...others] =
    reference === 'last'
      ? [listPlans(root)[0]?.id]
      : planIds(root).filter((known) => reference && known.startsWith(reference));
  if (!id) throw new LocusError(`There is no plan "${reference}". See them with \`locus plan list\`.`);
  if (others.length > 0)
    throw new LocusError(
      `"${reference}" fits several plans: ${[id, ...others].join(', ')}. Give more of the id.`,
    );
  return readPlan(root, id);
}
