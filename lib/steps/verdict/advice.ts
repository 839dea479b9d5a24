import { HOSTED_MODELS, motionStep, type SourceName, SOURCES } from "../motion/mod.ts";
import { pickStep } from "../pick/mod.ts";
import { rasterStep } from "../raster/mod.ts";
import { redrawStep } from "../redraw/mod.ts";
import { startStep } from "../start/mod.ts";
import { only, type Parsed } from "../step.ts";

/** The options that advice may suggest changing. */
export const ADVISED = {
  ...only(startStep.options, "margin"),
  ...only(motionStep.options, "hold", "pin", "length", "as_drawn", "hosted_model", "wan"),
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
  | "speckle"
  | "mush"
  | "backdrop"
  | "watermark"
  | "seam"
  | "travel"
  | "smoothness"
  | "order"
  | "likeness"
  | "sizeDrift"
  | "offPalette"
  | "crumbs"
  | "edge"
  | "repeat"
  | "blanks";

/** Settings of the video that may cure a fault. `tries` applies them by itself. */
export type Remedy = Partial<Pick<Parsed<typeof ADVISED>, "margin" | "hold" | "pin">>;

/** Something to try: words for a person, or settings that a program can apply too. */
type Tip = string | Remedy;

const MOST_TIPS = 2;
/** Art pixels that one piece of advice adds to the margin: about a sword's swing at 32 px. */
const MORE_MARGIN = 4;

/** What to try against a fault, such as `try --no-hold, or another --seed`. */
export function adviceFor(fault: Fault, origin: Origin): string {
  // No option redraws finished art.
  if (origin.recipe?.as_drawn && origin.source === "video") {
    return "it is as drawn, so only an edit changes that";
  }
  const tips = tipsFor(fault, origin).map((tip) => typeof tip === "string" ? tip : wordsFor(tip));
  return `try ${[...new Set(tips)].slice(0, MOST_TIPS).join(", or ")}`;
}

/** The first tip against a fault that a program can apply. It is empty if there is none. */
export function remedyFor(fault: Fault, origin: Origin): Remedy {
  return tipsFor(fault, origin).find((tip) => typeof tip !== "string") ?? {};
}

/** Settings as flags, such as `--margin 4 --no-hold`. */
export function flagsOf(remedy: Remedy): string {
  return Object.entries(remedy)
    .map(([key, value]) =>
      typeof value === "number" ? `--${key} ${value}` : `--${value ? "" : "no-"}${key}`
    ).join(" ");
}

function wordsFor(remedy: Remedy): string {
  return remedy.hold ? "leaving out --no-hold" : flagsOf(remedy);
}

/** What may help against a fault, the likeliest first. */
function tipsFor(fault: Fault, origin: Origin): Tip[] {
  const { source = "wan", recipe = {}, redrawn = !origin.source } = origin;
  const { kind, options, reads } = SOURCES[source], takes = { ...options, ...reads };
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
  const longer = "length" in takes && length < 49 && "--length 49";
  const pick = recipe.pick ? "other frames in --pick" : !drawn && "--pick to choose the frames";
  const few = recipe.frames !== undefined && recipe.frames < 8 && !recipe.pick && "more --frames";
  const holds = "hold" in takes, pins = "pin" in takes && canPin(source, recipe);
  const held = holds && !hold && { hold: true }, pin = pins && !recipe.pin && { pin: true };
  const tips: Record<Fault, (Tip | false | undefined)[]> = {
    motion: [
      recipe.frames === 1 && few,
      recipe.pick && pick,
      pins && recipe.pin && { pin: false },
      holds && hold && { hold: false },
      !recorded && "a livelier --action",
      seed,
      recorded && "a clip with more motion",
    ],
    flicker: [gentler, generated && lock, recorded && "a smaller --size", seed, action, clip],
    speckle: [
      gentler,
      recorded && "a smaller --size",
      seed,
      "edit --replace with a retouched frame",
    ],
    mush: [lock, "fewer --colors"],
    backdrop: [lock, "edit --recolor or --replace", seed],
    watermark: [recorded && "a clip without it", seed, "edit --replace with retouched frames"],
    travel: [!drawn && stabilize === "none" && "--stabilize drift", held, pin, "--mode once"],
    seam: [recipe.pick && pick, longer, pingpong, pin, seed, pick, action],
    smoothness: [
      few,
      !drawn && ["none", "drift"].includes(stabilize) && "--stabilize pos",
      seed,
      pick,
      action,
    ],
    order: [recipe.pick && pick, !drawn && "more --frames", seed, pick, action],
    likeness: [gentler, held, lock, seed, action, clip],
    sizeDrift: [
      !drawn && stabilize !== "scale" && "--stabilize scale",
      held,
      seed,
      action,
      clip,
    ],
    offPalette: [lock, "--extra-colors for those that belong"],
    crumbs: [gentler, seed, recorded && "a clip on a plainer backdrop", action],
    edge: [recorded ? "a clip that shows the whole subject" : { margin: margin + MORE_MARGIN }],
    repeat: [longer, pingpong, "--mode once", pin, seed],
    blanks: ["--mode once", pick],
  };
  return tips[fault].filter((tip): tip is Tip => Boolean(tip));
}

/** Whether the model behind a source that takes `pin` would accept it. */
function canPin(source: SourceName, { hosted_model, wan }: NonNullable<Origin["recipe"]>): boolean {
  const hosted = HOSTED_MODELS[hosted_model ?? "seedance"];
  return source === "hosted" ? "lastFrame" in hosted : wan?.model !== "5b";
}

/** A flag in advice, with its value if it has one. */
const FLAG = /--(no-)?([a-z-]+)(?: (\d[\d.]*|base|pos|drift|scale|once)\b)?/g;

/** A reason for someone who writes options and not flags: `--no-hold` becomes `{ hold: false }`. */
export function inOptions(reason: string): string {
  return reason.replace("animate --video", "animate({ video })")
    .replace(FLAG, (_, no: string | undefined, flag: string, value: string | undefined) => {
      const name = flag.replaceAll("-", "_");
      if (value) return `{ ${name}: ${/^\d/.test(value) ? value : `"${value}"`} }`;
      return no || ["pingpong", "pin"].includes(name) ? `{ ${name}: ${!no} }` : `\`${name}\``;
    });
}
