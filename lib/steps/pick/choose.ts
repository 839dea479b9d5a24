import { InputError } from "../../base/errors.ts";
import { mean, median } from "../../base/numbers.ts";
import { type Bitmap, packedPixels } from "../../image/bitmap.ts";
import type { Recipe } from "../../recipe/schema.ts";
import type { ClipFacts } from "../motion/clip.ts";
import { compare, type Comparison } from "./compare.ts";
import { type Cycle, findAction, findCycle } from "./cycle.ts";
import { type Pose, posesIn } from "./poses.ts";
import { thin } from "./thin.ts";

/** Which frames of a clip to use, and why. */
export interface Choice {
  readonly picked: number[];
  readonly holds: number[];
  readonly cycle: Cycle;
  readonly notes: string[];
}

/** The part of a recipe that the choice reads. */
export type ChoiceRecipe = Pick<
  Recipe,
  "frames" | "pick" | "reverse" | "pingpong" | "rhythm" | "stabilize"
>;

/** A subject with no more colours than this was drawn, not filmed. */
const DRAWN_COLORS = 64;
/** A loop whose subject ends this many radii from where it began jumps back visibly. */
const FAR = 0.25;

/** Chooses frames from previews whose alpha marks the subject. */
export function choose(
  previews: readonly Bitmap[],
  mode: "loop" | "once",
  recipe: ChoiceRecipe,
  { source, delays }: Pick<ClipFacts, "source" | "delays"> = { source: "video" },
): Choice {
  if (recipe.pick) return byHand(recipe.pick, previews.length, recipe);
  const clip = compare(previews),
    drawn = previews.every(hasFewColors) ||
      source === "puppet" && previews.some((_, t) => t > 0 && clip.same(0, t));
  const found = mode === "loop" ? findCycle(clip, drawn) : findAction(clip, drawn);
  // The puppet times its empty last frame on purpose.
  const timed = source === "puppet" && found.finding === "once";
  const cycle = timed ? { ...found, end: clip.count } : found;
  const tick = mean(delays ?? []), lengths = previews.map((_, t) => delays ? delays[t] / tick : 1);
  const all = posesIn(clip, cycle, { drawn, lengths });
  const poses = thin(drawn || cycle.finding === "loop" ? all : fillEnds(all), {
    most: recipe.pingpong ? (recipe.frames >> 1) + 1 : recipe.frames,
    cyclic: cycle.finding === "loop" && !recipe.pingpong,
    sharpness: drawn ? previews.map(() => 1) : clip.sharpness,
  });
  return { ...arrange(poses, recipe), cycle, notes: notesOn(cycle, clip, recipe, source) };
}

function byHand(pick: readonly number[], count: number, recipe: ChoiceRecipe): Choice {
  const missing = pick.find((index) => index >= count);
  if (missing !== undefined) {
    throw new InputError(`pick names frame ${missing}, but the clip has frames 0 to ${count - 1}.`);
  }
  const span = { start: Math.min(...pick), end: Math.max(...pick) + 1 };
  return {
    ...arrange(pick.map((frame) => ({ frame, hold: 1 })), recipe),
    cycle: { finding: "by-hand", period: null, ...span, distances: [], alternatives: [] },
    notes: [],
  };
}

/** Trimming leaves one frame of the rest at each end, which would flash by among held poses. */
function fillEnds(poses: readonly Pose[]): Pose[] {
  const usual = median(poses.map(({ hold }) => hold));
  return poses.map((pose, i) =>
    i && i < poses.length - 1 ? pose : { ...pose, hold: Math.max(pose.hold, usual) }
  );
}

/** Puts poses in playing order. */
function arrange(poses: Pose[], recipe: ChoiceRecipe): Pick<Choice, "picked" | "holds"> {
  const out = recipe.reverse ? poses.toReversed() : poses;
  const played = recipe.pingpong ? [...out, ...out.slice(1, -1).reverse()] : out;
  return {
    picked: played.map(({ frame }) => frame),
    holds: played.map(({ hold }) => recipe.rhythm ? hold : 1),
  };
}

function notesOn(
  { finding, start, end }: Cycle,
  clip: Comparison,
  recipe: ChoiceRecipe,
  source: ClipFacts["source"],
): string[] {
  const wan = source === "wan";
  if (finding === "still") {
    const advice = wan
      ? "another --seed, a livelier --action or --no-hold"
      : "--pick to name frames";
    return [`The clip does not move, so the result is one frame. Try ${advice}.`];
  }
  if (recipe.pingpong) return [];
  if (finding === "no-repeat") {
    return [
      `The clip never repeats, so frames ${start} to ${end - 1} are no true loop. ` +
      `Try ${wan ? "another --seed, a greater --length, " : ""}--pingpong or --mode once.`,
    ];
  }
  const travels = finding === "loop" && end < clip.count && clip.travel(start, end) > FAR;
  return travels && recipe.stabilize === "none"
    ? ["The subject travels, so it jumps back when the loop restarts. Try --stabilize pos."]
    : [];
}

function hasFewColors(frame: Bitmap): boolean {
  const colors = new Set<number>();
  let last = 0;
  for (const word of packedPixels(frame)) {
    if (word !== last && word >>> 24 && colors.add(word).size > DRAWN_COLORS) return false;
    last = word;
  }
  return true;
}
