import { motionStep, type SourceName, SOURCES } from "../motion/mod.ts";
import { pickStep } from "../pick/mod.ts";
import { rasterStep } from "../raster/mod.ts";
import { redrawStep } from "../redraw/mod.ts";
import { startStep } from "../start/mod.ts";
import { only, type Parsed } from "../step.ts";

/** The options that advice may suggest changing. */
export const ADVISED = {
  ...only(startStep.options, "margin"),
  ...only(motionStep.options, "hold", "length", "as_drawn"),
  ...only(pickStep.options, "frames", "pick", "pingpong", "stabilize"),
  ...only(redrawStep.options, "denoise"),
  ...only(rasterStep.options, "palette"),
};

/** How frames were made, as far as it is known. It decides which settings are worth trying. */
export interface Origin {
  /** Where the motion came from. Without it, advice assumes Wan. */
  readonly source?: SourceName;
  /** The settings in force, which are then not suggested. */
  readonly recipe?: Partial<Parsed<typeof ADVISED>> & { readonly [option: string]: unknown };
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
  // No option redraws finished art.
  if (recipe.as_drawn && source === "video") return "it is as drawn, so only an edit changes that";
  const { kind } = SOURCES[source];
  const generated = kind === "generated";
  const drawn = kind === "drawn";
  const recorded = kind === "recorded";
  const { hold = true, stabilize = "none", denoise = 0.4, length = 33, margin = 0 } = recipe;
  const base = (recipe.palette ?? (hold || drawn ? "base" : "video")) === "base";
  const lock = (origin.source ? !base : true) && "--palette base";
  const seed = generated && "another --seed", clip = recorded && "another clip";
  const action = drawn && "another --action";
  const gentler = redrawn && denoise > 0.2 && `--denoise ${+(denoise - 0.1).toFixed(2)}`;
  const pingpong = !recipe.pingpong && "--pingpong";
  const longer = generated && length < 49 && "--length 49";
  const pick = recipe.pick ? "other frames in --pick" : !drawn && "--pick to choose the frames";
  const few = recipe.frames !== undefined && recipe.frames < 8 && !recipe.pick && "more --frames";
  const tips: Record<Fault, (string | false | undefined)[]> = {
    motion: [
      recipe.frames === 1 && few,
      recipe.pick && pick,
      generated && hold && "--no-hold",
      !recorded && "a livelier --action",
      seed,
      recorded && "a clip with more motion",
    ],
    flicker: [gentler, generated && lock, recorded && "a smaller --size", seed, action, clip],
    seam: [recipe.pick && pick, longer, pingpong, seed, pick, action],
    smoothness: [few, !drawn && stabilize === "none" && "--stabilize pos", seed, pick, action],
    order: [recipe.pick && pick, !drawn && "more --frames", seed, pick, action],
    likeness: [gentler, generated && !hold && "leaving out --no-hold", lock, seed, action, clip],
    sizeDrift: [
      !drawn && stabilize !== "scale" && "--stabilize scale",
      generated && !hold && "leaving out --no-hold",
      seed,
      action,
      clip,
    ],
    offPalette: [lock, "--extra-colors for those that belong"],
    crumbs: [gentler, seed, recorded && "a clip on a plainer backdrop", action],
    edge: [recorded ? "a clip that shows the whole subject" : `--margin ${margin + 4}`],
    repeat: [longer, pingpong, "--mode once", seed],
    blanks: ["--mode once", pick],
  };
  return `try ${[...new Set(tips[fault].filter(Boolean))].slice(0, MOST_TIPS).join(", or ")}`;
}

/** A flag in advice, with its value if it has one. */
const FLAG = /--(no-)?([a-z-]+)(?: (\d[\d.]*|base|pos|scale|once)\b)?/g;

/** A reason for someone who writes options and not flags: `--no-hold` becomes `{ hold: false }`. */
export function inOptions(reason: string): string {
  return reason.replace("animate --video", "animate({ video })")
    .replace(FLAG, (_, no: string | undefined, flag: string, value: string | undefined) => {
      const name = flag.replaceAll("-", "_");
      if (value) return `{ ${name}: ${/^\d/.test(value) ? value : `"${value}"`} }`;
      return no || name === "pingpong" ? `{ ${name}: ${!no} }` : `\`${name}\``;
    });
}
