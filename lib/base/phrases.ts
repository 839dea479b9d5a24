import { closest, distance } from "fastest-levenshtein";

/** A number with its noun: "1 frame", "2 frames". */
export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

/** ` (did you mean "x"?)` when one of `known` is close to `word`, else nothing. */
export function suggest(word: string, known: readonly string[]): string {
  if (!known.length) return "";
  const lower = word.toLowerCase();
  const nearest = closest(lower, known);
  const close = distance(lower, nearest) <= Math.max(2, nearest.length / 3)
    ? nearest
    : known.find((name) => lower.length > 2 && (name.includes(lower) || lower.includes(name)));
  return close ? ` (did you mean "${close}"?)` : "";
}
