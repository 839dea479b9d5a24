import { InputError } from "../base/errors.ts";
import { minBy } from "../base/numbers.ts";
import { ACTIONS } from "./actions/mod.ts";
import type { Action } from "./pose.ts";
import { listTerms, termNamed, termSaying, VOCABULARY } from "./vocabulary.ts";

/** How an action is done. The plain manner is 1, 1 and 0. */
export interface Manner {
  /** Above 1 is fast. It sets the playing speed, and an action may also lean into it. */
  readonly speed: number;
  /** Scales strides, heights and swings: from 0.6 to 1.4. */
  readonly size: number;
  /** From -1, light, to 1, heavy: deeper squashes, lower lifts and longer landings. */
  readonly weight: number;
  /** The way that the sentence asks the sprite to face. */
  readonly direction?: "left" | "right";
}

export const PLAIN: Manner = { speed: 1, size: 1, weight: 0 };

const MODIFIERS: readonly (readonly [RegExp, Partial<Manner>])[] = [
  [/^(fast(er)?|(quick|rapid|swift|brisk)(ly)?|frantic(ally)?|hurriedly|sprint(s|ing)?)$/, {
    speed: 1.5,
  }],
  [/^(slow(ly|er)?|laz(y|ily)|calm(ly)?|leisurely|tired(ly)?|sleep(y|ily))$/, { speed: 0.65 }],
  [
    /^(big(ger)?|large|huge|high(er)?|long|(wide|deep|wild|strong|violent|vigorous)(ly)?|energetic(ally)?|powerful(ly)?|hard)$/,
    { size: 1.35 },
  ],
  [/^(small|little|tiny|short|low|(slight|soft)(ly)?|gentl[ey]|subtl[ey])$/, { size: 0.65 }],
  [/^(heav(y|ily)|(stomp|lumber)(s|ing)?|trudg(es?|ing)|plod(s|ding)?|ponderous(ly)?)$/, {
    weight: 1,
  }],
  [/^(lightly|nimbl[ey]|springy|bouncy)$/, { weight: -1 }],
  [/^left(wards?)?$/, { direction: "left" }],
  [/^right(wards?)?$/, { direction: "right" }],
];

/** What one lower-case word says of the manner, if anything. */
function modifierOf(word: string): Partial<Manner> | undefined {
  return MODIFIERS.find(([words]) => words.test(word))?.[1];
}

/** A manner in the words of a report, such as `["fast", "big"]`. */
function describeManner({ speed, size, weight, direction }: Manner): string[] {
  const word = (change: number, more: string, less: string): string[] =>
    change ? [change > 0 ? more : less] : [];
  return [
    ...word(speed - 1, "fast", "slow"),
    ...word(size - 1, "big", "small"),
    ...word(weight, "heavy", "light"),
    ...direction ? [`facing ${direction}`] : [],
  ];
}

/** What the puppet makes of a sentence. */
export interface ParsedSentence {
  readonly action: Action;
  /** Its name in the table of actions: the one that the sentence uses, if it has several. */
  readonly called: string;
  readonly manner: Manner;
  /** The phrases that it cannot act. */
  readonly ignored: readonly string[];
}

/** Phrases that mean one thing, as the single word that an action matches. */
const PHRASES: readonly (readonly [RegExp, string])[] = [
  [/\b(blow(s|n|ing)?|blew) (up|apart)\b/g, "blowup"],
  [
    /\b(takes?|taking|took|gets?|getting|got|is|being) (a |an )?(\w+ )?(hit|struck|damage|blow)\b/g,
    "$3 hurt",
  ],
  [/\b(fall(s|ing)?|fell|keels?|drops?) (down|over|dead|flat)\b/g, "collapse"],
  [/\bfad(es?|ing) (away|out)\b/g, "vanish"],
  [/\bbacks? (away|up)\b/g, "backpedal"],
  [
    /\bbreath(es?|ing)( (a|an|out|long|big|roaring|jet|stream|of))* (fire|flames?|ice|frost)\b/g,
    "breathes-$5",
  ],
  [/\b(left|right) (hand|arm|foot|leg|wing|eye|fist)\b/g, "$1-$2"],
  [/\b(jump(?:'s)? (rise|apex|fall)|(rise|apex|fall) of (a|its|his|her|the) jump)\b/g, "$2$3"],
  [/\bburst of\b/g, "of"],
];
/** Words that every action covers, or that only join others. */
const FILLER = new RegExp(
  `^(${
    "a an the and then as while with in on of to at it its his her their is up down very one off " +
    "place spot forwards? along around again ground floor air still steady steadily clear smoothly " +
    "steps? strides? lands? landing squash(es|ing)? rising falling chest shoulders legs feet body " +
    "wings? beats? sword weapon side facing"
  })$`.replaceAll(" ", "|"),
);
const USE_WAN =
  "For any other motion use Wan: give --url or set COMFY_URL (see docs/comfyui.md), " +
  "and --motion wan if a recipe names the puppet.";
const BACKWARD = /^(backwards?|back|reverse)$/;

/**
 * Reads a sentence as one of the puppet's actions, or throws an `InputError` if it names none.
 * That error ends with the advice `otherwise`.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * const { action, manner, ignored } = readSentence("runs fast while juggling");
 * assert.deepEqual([action.name, manner.speed > 1, ignored], ["run", true, ["juggling"]]);
 * ```
 */
export function readSentence(sentence: string, otherwise = USE_WAN): ParsedSentence {
  const plain = sentence.toLowerCase().replace(
    /(\b(without|not|never|no)|\w+n['’]t) +(\w+ly +)?\w+/g,
    ",",
  );
  const words: string[] =
    PHRASES.reduce((text, [phrase, word]) => text.replace(phrase, word), plain)
      .match(/[\p{L}\d][\p{L}\d'’-]*|[,;.]/gu) ?? [];
  const byName = termNamed(sentence.trim()), term = byName ?? termSaying(sentence);
  const named = term
    ? ACTIONS.filter(({ name }) => name === term.puppet)
    : words.flatMap((word) => ACTIONS.filter((one) => one.words.test(word)));
  if (!named.length) throw refusal(sentence, otherwise);
  const main = minBy(named, rankOf);
  const backward = /^(run|walk)\b/.test(main.name) && words.some((word) => BACKWARD.test(word));
  const action = backward && ACTIONS.find(({ name }) => name === "run backward") || main;
  const covered = (word: string): boolean =>
    main.words.test(word) || FILLER.test(word) || !!modifierOf(word) ||
    backward && BACKWARD.test(word) ||
    !!main.covers?.test(word);
  const manner = Object.assign({ ...PLAIN }, ...words.map(modifierOf));
  const names = VOCABULARY.filter(({ puppet }) => puppet === action.name).flatMap((one) =>
    one.names
  );
  const called = words.flatMap((word) => names.filter((name) => word.startsWith(name)))[0];
  const ignored = byName ? [] : phrasesOf(withoutSubject(words, main), covered);
  return { action, called: called ?? action.name, manner, ignored };
}

/** Stored recipes name these, so words beside them do not take over: "jumps and lands" is a hop. */
const FOREMOST = /^(idle|walk|run|run backward|hop|fly|wobble|attack|hit|collapse|vanish|explode)$/;

/** The lowest is acted. A one-shot wins ("runs and explodes"); idle loses ("stands, then walks"). */
function rankOf({ name, mode }: Action): number {
  return (FOREMOST.test(name) ? 0 : 3) + (mode === "once" ? 0 : name === "idle" ? 2 : 1);
}

/** Drops "the little knight" from the start: it is no action. */
function withoutSubject(words: readonly string[], action: Action): readonly string[] {
  const verb = words.findIndex((word) => action.words.test(word)), before = words.slice(0, verb);
  return before.some((word) => /^(and|then|while|[,;.])$/.test(word)) ? words : words.slice(verb);
}

/** Each clause from its first word that is not covered to its last. */
function phrasesOf(words: readonly string[], covered: (word: string) => boolean): string[] {
  return words.join(" ").split(/[,;.]|\b(?:and|then|while)\b/).flatMap((clause) => {
    const own = clause.split(" ").filter(Boolean), open = (word: string): boolean => !covered(word);
    const first = own.findIndex(open);
    return first < 0
      ? []
      : [own.slice(first, own.findLastIndex(open) + 1).join(" ").replaceAll("-", " ")];
  });
}

function refusal(sentence: string, otherwise: string): InputError {
  const names = listTerms(VOCABULARY.filter(({ puppet }) => puppet));
  return new InputError(
    `The built-in puppet cannot act ${JSON.stringify(sentence)}. It can do ${names}. ${otherwise}`,
  );
}

/** The notes that say what was acted and what was ignored. */
export function describeAct({ called, manner, ignored }: ParsedSentence): string[] {
  const how = describeManner(manner).join(", "),
    left = ignored.map((phrase) => `"${phrase}"`).join(", ");
  return [
    `The built-in puppet acted "${called}"${how && ` (${how})`}.`,
    ...left ? [`It could not act ${left}; that needs Wan.`] : [],
  ];
}
