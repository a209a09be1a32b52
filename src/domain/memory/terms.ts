import { stemmer } from 'stemmer';

const stopWords = new Set(
  `a about after all also an and any are as at be been before being both but by can could did do does each for from
  had has have he here how i if in into is it its just me more most must my of on one only or other our out s same she
  should so some such than that the their them then there these they this those to too up us very was we were what
  when where which while who why will with would you your`.split(/\s+/),
);

/** The stems of the words that carry meaning, in order. `parseHttpDate` and `parse_http_date` give the same three. */
export function terms(text: string): string[] {
  const spaced = text
    .normalize()
    .replaceAll(/(?<=\p{Ll})(?=\p{Lu})|n['’]t\b/gu, (found) => (found ? ' not' : ' '));
  // Chinese and Japanese put no space between words, so each character stands alone.
  const words =
    spaced
      .toLowerCase()
      .match(
        /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]|(?:(?![\p{sc=Han}\p{sc=Hira}\p{sc=Kana}])[\p{L}\p{M}\p{N}]){1,64}/gu,
      ) ?? [];
  return words.filter((word) => !stopWords.has(word)).map((word) => stemmer(word));
}
