import * as z from 'zod';
import { LocusError } from '../../domain/errors.ts';
import { hasLabel } from '../../domain/labels.ts';
import { autoLabel } from '../../domain/watch/state.ts';
import { readWithFacts } from './facts.ts';
import { actorFields, actorSchema, labelFields, labelsSchema } from './fields.ts';
import type { GitHub } from './gh.ts';
import { nodesOf } from './pages.ts';
import { parseData } from './request.ts';
import { trustedAmong } from './trust.ts';

const act = `createdAt actor { ${actorFields} }`;
const actSchema = z.object({ createdAt: z.string(), actor: actorSchema });
const issueSchema = z.object({
  labels: labelsSchema,
  labelled: nodesOf(actSchema.extend({ label: z.object({ name: z.string() }) })),
  renamed: nodesOf(actSchema),
  userContentEdits: nodesOf(actSchema).nullable(),
});

/**
 * When a person with write access asked for an issue to be run, and its labels. It throws if nobody did, or if a
 * stranger has changed its words since: the label vouches only for the text that was there.
 */
export async function readAutoLabel(
  github: GitHub,
  number: number,
): Promise<{ at: string; labels: string[] }> {
  const { facts, data } = await readWithFacts(
    github,
    `issue(number: ${number}) { ${labelFields}
      labelled: timelineItems(itemTypes: LABELED_EVENT, last: 100) { nodes { ... on LabeledEvent { ${act} label { name } } } }
      renamed: timelineItems(itemTypes: RENAMED_TITLE_EVENT, last: 100) { nodes { ... on RenamedTitleEvent { ${act} } } }
      userContentEdits(first: 100) { nodes { createdAt: editedAt actor: editor { ${actorFields} } } } }`,
  );
  const issue = parseData(data.issue, issueSchema.nullable());
  const labelled = issue?.labelled.findLast(({ label }) => hasLabel([label.name], autoLabel));
  const again = `To run it, someone with write access must set ${autoLabel} again.`;
  if (!issue || !labelled) throw new LocusError(`It is not known who labelled it. ${again}`);

  const edits = [...issue.renamed, ...(issue.userContentEdits ?? [])].filter(
    ({ createdAt }) => createdAt >= labelled.createdAt,
  );
  const people = [labelled, ...edits].map(({ actor }) => actor);
  const writers = await trustedAmong(github, facts, people, []);
  if (!writers.has(labelled.actor))
    throw new LocusError(`${labelled.actor} labelled it, and has no write access. ${again}`);
  const stranger = people.find((person) => !writers.has(person));
  if (stranger) throw new LocusError(`${stranger} has edited it since it was labelled. ${again}`);
  return { at: labelled.createdAt, labels: issue.labels };
}
