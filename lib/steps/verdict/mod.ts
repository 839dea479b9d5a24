import type { Rgb } from "../../image/color.ts";
import type { Reel } from "../../image/reel.ts";
import type { Recipe } from "../../recipe/schema.ts";
import type { Selection } from "../pick/selection.ts";
import type { Score } from "./score.ts";

/** The finished animation, and how it was made. */
export interface Animation extends Reel {
  readonly kind: "animation";
  /** The colours in the frames, commonest first. */
  readonly palette: readonly Rgb[];
  /** How good it is, and what to try if it is not. */
  readonly score: Score;
  readonly selection: Selection;
  /** The options that repeat it. */
  readonly recipe: Recipe;
  /** What the user should know, from every step. */
  readonly notes: readonly string[];
  /** Seconds that each step took, when `animate()` ran them. */
  readonly timing: Readonly<Record<string, number>>;
}
