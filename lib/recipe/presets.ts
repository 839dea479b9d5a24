import book from "../../recipes/presets.json" with { type: "json" };
import { InputError } from "../base/errors.ts";
import { knownSpelling } from "../base/options/parse.ts";
import { suggest } from "../base/phrases.ts";
import { splitDirection } from "../image/direction.ts";

/** The recipe book: the options of each preset, by its name. */
export const PRESETS: Readonly<Record<string, Readonly<Record<string, unknown>>>> = book;

/** The preset that an animation's name means, however it is spelled and whichever way it faces. */
export function presetNamed(name: string): Readonly<Record<string, unknown>> | undefined {
  const known = knownSpelling(splitDirection(name)?.action ?? name, Object.keys(PRESETS));
  return Object.hasOwn(PRESETS, known) ? PRESETS[known] : undefined;
}

/** The options that still have the value which the preset of their sentence gave them. */
export function setByPreset(options: ReadonlyMap<string, unknown>): string[] {
  const preset = Object.values(PRESETS).find(({ action }) => action === options.get("action")) ??
    {};
  return Object.keys(preset).filter((key) => options.get(key) === preset[key]);
}

/**
 * Replaces `preset` by the options it stands for; the others beside it win. A stored recipe
 * therefore never depends on what a preset means in a later release.
 */
export function expandPreset({ preset, ...own }: Record<string, unknown>): Record<string, unknown> {
  if (preset === undefined) return own;
  const names = Object.keys(PRESETS), name = knownSpelling(String(preset), names);
  if (names.includes(name)) return { ...PRESETS[name], ...own };
  throw new InputError(
    `"${preset}" is not a preset${suggest(name, names)}. The presets are ${names.join(", ")}.`,
  );
}
