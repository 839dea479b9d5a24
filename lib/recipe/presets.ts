import { InputError } from "../base/errors.ts";
import { suggest } from "../base/phrases.ts";
import { splitDirection } from "../image/direction.ts";
import { listTerms, type Term, termNamed, termSaying, VOCABULARY } from "../puppet/vocabulary.ts";

/** The options of the preset that an animation's name means, whichever way it faces. */
export function presetNamed(name: string): Term["options"] | undefined {
  return termNamed(splitDirection(name)?.action ?? name)?.options;
}

/** The options that still have the value which the preset of their sentence gave them. */
export function setByPreset(options: ReadonlyMap<string, unknown>): string[] {
  const preset: Record<string, unknown> = termSaying(options.get("action"))?.options ?? {};
  return Object.keys(preset).filter((key) => options.get(key) === preset[key]);
}

/**
 * Replaces `preset` by the options it stands for; the others beside it win. A stored recipe
 * therefore never depends on what a preset means in a later release.
 */
export function expandPreset({ preset, ...own }: Record<string, unknown>): Record<string, unknown> {
  if (preset === undefined) return own;
  const term = termNamed(String(preset));
  if (term) return { ...term.options, ...own };
  const hint = suggest(String(preset), VOCABULARY.flatMap(({ names }) => names));
  throw new InputError(`"${preset}" is not a preset${hint}. The presets are ${listTerms()}.`);
}
