import { Mutex } from 'async-mutex';
import * as z from 'zod';
import {
  type IssueStatus,
  issueStatuses,
  managedLabel,
  standardLabels,
  statusLabel,
} from '../../domain/labels.ts';
import { fullName } from '../../domain/repository.ts';
import { readWithFacts } from './facts.ts';
import type { GitHub } from './gh.ts';
import { literal, mutate, type Mutation } from './graphql.ts';
import { batches } from './pages.ts';
import { isRefusal, parseData } from './request.ts';

export interface LabelChange {
  /** The id of an issue or a pull request. */
  id: string;
  add: string[];
  remove: string[];
}

/** GitHub runs them one by one, and ends a request after ten seconds. */
const mutationsPerRequest = 20;

const labelSchema = z.object({ id: z.string() }).nullable();
const createdSchema = z.object({ label: labelSchema }).nullable();

// GraphQL takes labels by id. Keeping the ids makes a change of labels one request.
const knownIds = new Map<string, string>();
const lookingUp = new Mutex();

function keyOf({ repository }: GitHub, name: string): string {
  return `${repository.host}/${fullName(repository)}/${name}`.toLowerCase();
}

async function lookUp(github: GitHub, names: string[]): Promise<{ repositoryId: string; missing: string[] }> {
  const fields = names.map((name, i) => `l${i}: label(name: ${literal(name)}) { id }`);
  const { facts, data } = await readWithFacts(github, fields.join(' '));
  for (const [i, name] of names.entries()) {
    const label = parseData(data[`l${i}`], labelSchema);
    if (label) knownIds.set(keyOf(github, name), label.id);
    else knownIds.delete(keyOf(github, name));
  }
  return { repositoryId: facts.id, missing: names.filter((name) => !knownIds.has(keyOf(github, name))) };
}

async function create(github: GitHub, repositoryId: string, names: string[]): Promise<void> {
  for (const batch of batches(names, mutationsPerRequest)) {
    const mutations = batch.map((name) => ({
      name: 'createLabel',
      input: { repositoryId, name, color: 'ededed', ...standardLabels[name] },
      select: 'label { id }',
    }));
    const results = await mutate(github, mutations, createdSchema, ({ message }) => /already/i.test(message));
    for (const [i, name] of batch.entries()) {
      const id = results[i]?.label?.id;
      if (id) knownIds.set(keyOf(github, name), id);
    }
    // Someone else made one of them at the same moment.
    if (results.some((result) => !result?.label)) await lookUp(github, batch);
  }
}

/** Creates those of the labels that are missing, and gives their names. Existing ones keep their colour. */
export async function ensureLabels(github: GitHub, names = Object.keys(standardLabels)): Promise<string[]> {
  const { repositoryId, missing } = await lookUp(github, names);
  await create(github, repositoryId, missing);
  return missing;
}

async function learnIds(github: GitHub, changes: readonly LabelChange[]): Promise<void> {
  const added = new Set(changes.flatMap(({ add }) => add));
  const names = [...new Set([...added, ...changes.flatMap(({ remove }) => remove)])];
  if (names.every((name) => knownIds.has(keyOf(github, name)))) return;
  const { repositoryId, missing } = await lookUp(github, [...new Set([...names, managedLabel])]);
  // Locus's own are made before they are needed, so that the next change finds every id known.
  const wanted = missing.filter((name) => added.has(name) || Object.hasOwn(standardLabels, name));
  await create(github, repositoryId, wanted);
}

async function apply(github: GitHub, changes: readonly LabelChange[]): Promise<void> {
  await lookingUp.runExclusive(() => learnIds(github, changes));
  const mutation = (name: string, labelableId: string, labels: string[]): Mutation[] => {
    const labelIds = labels.flatMap((label) => knownIds.get(keyOf(github, label)) ?? []);
    return labelIds.length > 0 ? [{ name, input: { labelableId, labelIds } }] : [];
  };
  for (const batch of batches(changes, mutationsPerRequest / 2)) {
    const mutations = batch.flatMap(({ id, add, remove }) => [
      ...mutation('removeLabelsFromLabelable', id, remove),
      ...mutation('addLabelsToLabelable', id, add),
    ]);
    // An issue that was deleted needs no label, and must not hold up the others.
    await mutate(
      github,
      mutations,
      z.unknown(),
      ({ type, message }) => type === 'NOT_FOUND' && batch.some(({ id }) => message.includes(`'${id}'`)),
    );
  }
}

/** Adds and removes labels, in one request for each 10 issues. Makes missing labels, and touches no others. */
export async function changeLabels(github: GitHub, changes: readonly LabelChange[]): Promise<void> {
  try {
    await apply(github, changes);
  } catch (error) {
    if (!isRefusal(error, 404)) throw error;
    // A label was deleted since its id was read.
    knownIds.clear();
    await apply(github, changes);
  }
}

/** Gives each issue the `locus:` label of its state, or none. */
export function setIssueStates(
  github: GitHub,
  changes: readonly { id: string; state: IssueStatus | undefined }[],
): Promise<void> {
  return changeLabels(
    github,
    changes.map(({ id, state }) => ({
      id,
      add: state ? [statusLabel(state)] : [],
      remove: issueStatuses.filter((other) => other !== state).map(statusLabel),
    })),
  );
}
