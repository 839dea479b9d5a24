import { InputError } from "../../base/errors.ts";
import { knownSpelling } from "../../base/options/parse.ts";
import { suggest } from "../../base/phrases.ts";
import { type Direction, DIRECTIONS, mirrorOf } from "../../image/direction.ts";
import type { RecipeInput } from "../../recipe/schema.ts";

/** Stands for a direction that is the opposite-hand one, flipped. */
export const MIRROR = "mirror";

/** The options of each direction, in the order of the manifest. */
export type Facings = ReadonlyMap<Direction, RecipeInput | typeof MIRROR>;

/** How each direction is described to Wan and to the puppet. */
export const VIEWS: Readonly<Record<Direction, string>> = {
  "north": "back view facing away from the viewer",
  "north-east": "three-quarter back view facing right",
  "east": "side view facing right",
  "south-east": "three-quarter front view facing right",
  "south": "front view facing the viewer",
  "south-west": "three-quarter front view facing left",
  "west": "side view facing left",
  "north-west": "three-quarter back view facing left",
};

/** The direction that a manifest's key names, however it is spelled. */
export function directionNamed(name: string, where: string): Direction {
  const spelled = knownSpelling(name, DIRECTIONS);
  const direction = DIRECTIONS.find((known) => known === spelled);
  if (direction) return direction;
  throw new InputError(
    `In ${where}: "${name}" is no direction${suggest(name, [...DIRECTIONS])}. ` +
      `The directions are ${DIRECTIONS.join(", ")}.`,
  );
}

/** A character's directions with an action's own on top. Refuses a set that cannot be made. */
export function mergeFacings(all: readonly Facings[]): Facings {
  const merged = new Map<Direction, RecipeInput | typeof MIRROR>();
  for (const [direction, own] of all.flatMap((facings) => [...facings])) {
    const below = merged.get(direction);
    merged.set(direction, own === MIRROR || below === MIRROR ? own : { ...below, ...own });
  }
  if (![2, 4, 8].includes(merged.size)) {
    throw new InputError(`directions must name 2, 4 or 8, but names ${merged.size}.`);
  }
  for (const [direction, own] of merged) {
    const other = mirrorOf(direction);
    if (own !== MIRROR || (merged.get(other) ?? MIRROR) !== MIRROR) continue;
    throw new InputError(
      other === direction
        ? `${direction} cannot be a mirror, since no other direction flips into it. Give it a file.`
        : `${direction} is a mirror of ${other}, which has no file. Give one of them a file.`,
    );
  }
  return merged;
}
