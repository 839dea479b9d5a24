import type { Recipe } from "../../recipe/schema.ts";

/** How frames were made, as far as it is known. It decides which settings are worth trying. */
export interface Origin {
  /** Where the motion came from. Without it, advice assumes Wan. */
  readonly source?: "wan" | "puppet" | "video";
  /** The settings in force, which are then not suggested. */
  readonly recipe?: Partial<Recipe>;
  /** Whether Krea redrew the frames. */
  readonly redrawn?: boolean;
}

/** What can be wrong with an animation. */
export type Fault =
  | "motion"
  | "flicker"
  | "seam"
  | "smoothness"
  | "order"
  | "likeness"
  | "sizeDrift"
  | "offPalette"
  | "crumbs"
  | "edge"
  | "repeat"
  | "blanks";

const MOST_TIPS = 2;

/** What to try against a fault, such as `try --no-hold, or another --seed`. */
export function adviceFor(fault: Fault, origin: Origin): string {
  const { source = "wan", recipe = {}, redrawn = !origin.source } = origin;
  const wan = source === "wan", puppet = source === "puppet", video = source === "video";
  const { hold = true, stabilize = "none", denoise = 0.4, length = 33, margin = 0 } = recipe;
  const base = (recipe.palette ?? (hold || puppet ? "base" : "video")) === "base";
  const lock = (origin.source ? !base : true) && "--palette base";
  const seed = wan && "another --seed", clip = video && "another clip";
  const action = puppet && "another --action";
  const gentler = redrawn && denoise > 0.2 && `--denoise ${+(denoise - 0.1).toFixed(2)}`;
  const pingpong = !recipe.pingpong && "--pingpong";
  const longer = wan && length < 49 && "--length 49";
  const pick = recipe.pick ? "other frames in --pick" : !puppet && "--pick to choose the frames";
  const few = recipe.frames !== undefined && recipe.frames < 8 && !recipe.pick && "more --frames";
  const tips: Record<Fault, (string | false | undefined)[]> = {
    motion: [
      recipe.frames === 1 && few,
      recipe.pick && pick,
      wan && hold && "--no-hold",
      !video && "a livelier --action",
      seed,
      video && "a clip with more motion",
    ],
    flicker: [gentler, wan && lock, video && "a smaller --size", seed, action, clip],
    seam: [recipe.pick && pick, longer, pingpong, seed, pick, action],
    smoothness: [few, !puppet && stabilize === "none" && "--stabilize pos", seed, pick, action],
    order: [recipe.pick && pick, !puppet && "more --frames", seed, pick, action],
    likeness: [gentler, wan && !hold && "leaving out --no-hold", lock, seed, action, clip],
    sizeDrift: [
      !puppet && stabilize !== "scale" && "--stabilize scale",
      wan && !hold && "leaving out --no-hold",
      seed,
      action,
      clip,
    ],
    offPalette: [lock, "--extra-colors for those that belong"],
    crumbs: [gentler, seed, video && "a clip on a plainer backdrop", action],
    edge: [video ? "a clip that shows the whole subject" : `--margin ${margin + 4}`],
    repeat: [longer, pingpong, "--mode once", seed],
    blanks: ["--mode once", pick],
  };
  return `try ${[...new Set(tips[fault].filter(Boolean))].slice(0, MOST_TIPS).join(", or ")}`;
}
