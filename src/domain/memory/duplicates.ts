import { type Entry, fold } from './entry.ts';
import { terms } from './terms.ts';

interface Gist {
  words: Set<string>;
  /** Its numbers and what it rules out. Two entries that differ here say different things, however alike they look. */
  claims: string;
}

const negations = new Set(terms('no not never avoid without instead rather over'));
const nearness = 0.8;

function gistOf({ text }: Entry): Gist {
  const all = terms(text);
  const claims = all.filter((word, at) => /\d/.test(word) || negations.has(all[at - 1] ?? ''));
  return { words: new Set(all.filter((word) => !negations.has(word))), claims: claims.toSorted().join(' ') };
}

/** Whether the earlier entry already has nearly all the words of the new one. */
function repeats(fresh: Gist, earlier: Gist): boolean {
  if (fresh.claims !== earlier.claims) return false;
  const shared = [...fresh.words].filter((word) => earlier.words.has(word)).length;
  // A few words can be found in a long entry by chance.
  return shared > 0 && shared >= nearness * fresh.words.size && shared >= earlier.words.size / 2;
}

/** The entries that are neither among the known ones nor earlier in the list. */
export function withoutCopies(entries: Entry[], known: Entry[]): Entry[] {
  const keyOf = ({ category, title = category, text }: Entry): string =>
    `${category} ${fold(title)}: ${text.replaceAll(/\s+/g, ' ')}`;
  const seen = new Set(known.map(keyOf));
  return entries.filter((entry) => !seen.has(keyOf(entry)) && seen.add(keyOf(entry)));
}

/** Likewise, but an entry that says a known thing in nearly the same words, in any category, is a copy too. */
export function withoutNearCopies(entries: Entry[], known: Entry[]): Entry[] {
  const seen = known.map(gistOf);
  return withoutCopies(entries, known).filter((entry) => {
    const gist = gistOf(entry);
    return !seen.some((earlier) => repeats(gist, earlier)) && seen.push(gist);
  });
}
