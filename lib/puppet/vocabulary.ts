// The one table of actions. Each name works as a preset, in a sentence, in a manifest and as a row
// of a sheet, whatever makes the motion.

import book from "../../recipes/presets.json" with { type: "json" };
import { knownSpelling } from "../base/options/parse.ts";

/** A row of recipes/presets.json. */
export interface Term {
  /** Its name, then the other names that it goes by. */
  readonly names: readonly string[];
  /**
   * The names that may mean other things too, and so say nothing about a user's own sentence: not
   * every "attack" is a slash, nor every "wave" a flag's.
   */
  readonly general: readonly string[];
  /** The puppet's action for it, unless it needs a video model. */
  readonly puppet?: string;
  /** Its sentence, and the settings that suit it. */
  readonly options: Readonly<
    { action: string; mode: "loop" | "once" } & Record<string, unknown>
  >;
}

type Written = Term["options"] & { also?: string[]; general?: boolean; puppet?: string | false };

export const VOCABULARY: readonly Term[] = Object.entries(book as Record<string, Written>).map((
  [name, { also = [], general, puppet = name, ...options }],
) => ({
  names: [name, ...also],
  general: general ? [name, ...also] : also,
  puppet: puppet || undefined,
  options,
}));

/** The row that a name means, however it is spelled. */
export function termNamed(name: string): Term | undefined {
  return VOCABULARY.find(({ names }) => names.includes(knownSpelling(name, names)));
}

/** Whether an animation of this name starts from its row's settings, whatever its sentence. */
export function lendsSettings(name: string): boolean {
  const general = termNamed(name)?.general;
  return !!general && !general.includes(knownSpelling(name, general));
}

/** The row whose own sentence this is. */
export function termSaying(sentence: unknown): Term | undefined {
  return VOCABULARY.find(({ options }) => options.action === sentence);
}

/** Rows for a message, such as "run, jump or hop, fly". */
export function listTerms(terms: readonly Term[] = VOCABULARY): string {
  return terms.map(({ names }) => names.join(" or ")).join(", ");
}
