import type { Bitmap } from "../../image/bitmap.ts";
import type { Recipe } from "../../recipe/schema.ts";
import type { Layout } from "../../vision/grid/layout.ts";
import type { Clip } from "../motion/clip.ts";
import type { KeyColor } from "../start/key_color.ts";
import type { Cycle } from "./cycle.ts";

/** The picked frames as Krea drew them again. */
export interface Redrawn {
  readonly frames: readonly Bitmap[];
  /** The same frames as the server sent them. */
  readonly pngs: readonly Uint8Array[];
  /** The side of an art pixel in these frames. */
  readonly cell: number;
  readonly notes?: readonly string[];
}

/** The frames of a clip that become the animation. */
export interface Selection {
  readonly kind: "selection";
  readonly clip: Clip;
  /** How the result plays. One that goes there and back always loops. */
  readonly mode: "loop" | "once";
  /** Each frame's index in the clip. */
  readonly picked: readonly number[];
  /** How many clip frames each picked frame stands for. */
  readonly holds: readonly number[];
  readonly cycle: Cycle;
  /** The picked frames at video resolution. Alpha marks the subject. */
  readonly frames: readonly Bitmap[];
  /** Where the art grid lies in those frames; `width` and `height` count art pixels. */
  readonly grid: Layout;
  /** Where it lies in each frame: the same as `grid` unless the frames are steadied. */
  readonly layouts: readonly Layout[];
  readonly key: KeyColor;
  /** The picked frames as a model gets them: cut to the grid, opaque, on the key colour. */
  plates(): Bitmap[];
  readonly redrawn?: Redrawn;
  /** The options so far. Later steps inherit them. */
  readonly recipe: Recipe;
  readonly notes: readonly string[];
}
