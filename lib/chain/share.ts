import type { Recipe } from "../recipe/schema.ts";
import { STEP_OPTIONS } from "./inherit.ts";

/** Runs `make` once for each key, and gives later callers the same result. */
export type Share = <T>(key: string, make: () => Promise<T>) => Promise<T>;

/** A `Share` that remembers for as long as it is kept. */
export function createShare(): Share {
  const made = new Map<string, Promise<unknown>>();
  return <T>(key: string, make: () => Promise<T>): Promise<T> => {
    if (!made.has(key)) made.set(key, make());
    return made.get(key) as Promise<T>;
  };
}

const AFTER_REDRAW = ["raster", "palette", "fps", "export", "name"];
// `size` also decides how a picture of a sprite is pixelated, which comes before the clip.
const PICKING = STEP_OPTIONS.pick.filter((key) => key !== "size");

/** Recipes with equal keys for a step share that step's work. */
export function keyOf(recipe: Recipe, step: "clip" | "pick" | "frames" | "redraw"): string {
  const ignored: readonly string[] = {
    // Which seed is best depends on how the frames are picked.
    clip: [...recipe.best_of > 1 ? [] : PICKING, ...STEP_OPTIONS.redraw, ...AFTER_REDRAW],
    pick: [...STEP_OPTIONS.redraw, ...AFTER_REDRAW],
    // These draw the same clip in the same way, so any frame that both pick is drawn once.
    frames: [...PICKING, ...AFTER_REDRAW],
    redraw: AFTER_REDRAW,
  }[step];
  return JSON.stringify([step, Object.entries(recipe).filter(([key]) => !ignored.includes(key))]);
}
