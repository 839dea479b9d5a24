import { InputError } from "../base/errors.ts";

/** The formats that animations can be exported to. */
export const TARGETS = ["unity", "godot", "godot3", "sheet", "aseprite", "apng", "gif"] as const;

/** One of the formats. `godot` is Godot 4, and `sheet` is for Phaser and PixiJS. */
export type Target = typeof TARGETS[number];

/** The targets in a list, or in text with commas, each once. */
export function parseTargets(list: string | readonly string[]): Target[] {
  const words = [list ?? []].flat().join().toLowerCase().split(/[\s,]+/).filter(Boolean);
  return [...new Set(words)].map((word) => {
    const target = TARGETS.find((known) => known === word);
    if (target) return target;
    throw new InputError(`Cannot export to "${word}". Choose from ${TARGETS.join(", ")}.`);
  });
}
