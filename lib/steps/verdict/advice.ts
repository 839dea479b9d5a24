// What may be tried against a fault, as options, and the words for them.

import { HOSTED_MODELS, motionStep, type SourceName, SOURCES } from "../motion/mod.ts";
import { pickStep } from "../pick/mod.ts";
import { rasterStep } from "../raster/mod.ts";
import { redrawStep } from "../redraw/mod.ts";
import { startStep } from "../start/mod.ts";
import { only, type Parsed } from "../step.ts";

/** The options that advice may suggest changing. */
export const ADVISED = {
  ...only(startStep.options, "margin"),
  ...only(motionStep.options, "hold", "pin", "length", "as_drawn", "hosted_model", "wan", "mode"),
  ...only(pickStep.options, "frames", "pick", "pingpong", "stabilize"),
  ...only(redrawStep.options, "denoise"),
  ...only(rasterStep.options, "palette"),
};

/** Options that may cure a fault, ready to be laid over a recipe. */
export type Remedy = Partial<Parsed<typeof ADVISED>>;

/** Something to try: a remedy, or words where a person has to choose. `false` does not apply. */
export type Tip = Remedy | string | false | undefined;

/** How frames were made, as far as it is known. It decides which settings are worth trying. */
export interface Origin {
  /** Where the motion came from. Without it, advice assumes Wan. */
  readonly source?: SourceName;
  /** The settings in force, which are then not suggested. */
  readonly recipe?: Remedy & { readonly [option: string]: unknown };
  /** Whether Krea redrew the frames. */
  readonly redrawn?: boolean;
}

/** Art pixels that one piece of advice adds to the margin: about a sword's swing at 32 px. */
const MORE_MARGIN = 4;

/** Each thing that can be tried, if it would change frames of this origin. */
export function tipsFor(origin: Origin) {
  const { source = "wan", recipe = {}, redrawn = !origin.source } = origin;
  const { kind, options, reads } = SOURCES[source], takes = { ...options, ...reads };
  const generated = kind === "generated", drawn = kind === "drawn", recorded = kind === "recorded";
  const { hold = true, stabilize = "none", denoise = 0.4, length = 33, margin = 0 } = recipe;
  const locked = !!origin.source &&
    (recipe.palette ?? (hold || drawn ? "base" : "video")) === "base";
  const holds = "hold" in takes, pins = "pin" in takes && canPin(source, recipe);
  const steadier = (by: Remedy["stabilize"], from: string[]): Tip =>
    !drawn && from.includes(stabilize) && { stabilize: by };
  return {
    generated,
    recorded,
    byHand: !!recipe.pick,
    lock: !locked && { palette: "base" },
    gentler: redrawn && denoise > 0.2 && { denoise: +(denoise - 0.1).toFixed(2) },
    hold: holds && !hold && { hold: true },
    unhold: holds && hold && { hold: false },
    pin: pins && !recipe.pin && { pin: true },
    unpin: pins && recipe.pin && { pin: false },
    longer: "length" in takes && length < 49 && { length: 49 },
    wider: !recorded && { margin: margin + MORE_MARGIN },
    pingpong: !recipe.pingpong && { pingpong: true },
    once: { mode: "once" },
    undrift: steadier("drift", ["none"]),
    plant: steadier("pos", ["none", "drift"]),
    rescale: steadier("scale", ["none", "drift", "pos"]),
    more: (fewerThan: number): Tip =>
      (recipe.frames ?? Infinity) < fewerThan && !recipe.pick && source !== "sheet" &&
      "more --frames",
    pick: recipe.pick ? "other frames in --pick" : !drawn && "--pick to choose the frames",
    seed: generated && "another --seed",
    action: drawn && "another --action",
    points: drawn && "--rig points, or the workbench's Rig panel",
    clip: recorded && "another clip",
  } as const satisfies Record<string, Tip | true | ((fewerThan: number) => Tip)>;
}

/** Whether the model behind a source that takes `pin` would accept it. */
function canPin(source: SourceName, { hosted_model, wan }: Remedy): boolean {
  const hosted = HOSTED_MODELS[hosted_model ?? "seedance"];
  return source === "hosted" ? "lastFrame" in hosted : wan?.model !== "5b";
}

const MOST_TIPS = 2;

/** The first tips in words, such as `try --no-hold, or another --seed`. */
export function adviceOf(tips: readonly Tip[], { source, recipe }: Origin): string {
  // No option redraws finished art.
  if (recipe?.as_drawn && source === "video") return "it is as drawn, so only an edit changes that";
  const words = tips.flatMap((tip) =>
    !tip ? [] : typeof tip === "string" ? tip : tip.hold ? "leaving out --no-hold" : flagsOf(tip)
  );
  return `try ${[...new Set(words)].slice(0, MOST_TIPS).join(", or ")}`
    .replaceAll(" clip", source === "sheet" ? " sheet" : " clip");
}

/** Options as flags, such as `--margin 4 --no-hold`. */
export function flagsOf(remedy: Remedy): string {
  return Object.entries(remedy)
    .map(([key, value]) =>
      typeof value === "boolean" ? `--${value ? "" : "no-"}${key}` : `--${key} ${value}`
    )
    .join(" ");
}
