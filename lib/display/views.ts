import type { CompareOptions } from "../apps/compare/compare.ts";
import { planRepair, type RepairOptions } from "../apps/repair/repair.ts";
import type { Ladder, Rung } from "../apps/study/ladder.ts";
import { planTurn, type TurnOptions } from "../apps/turn/turn.ts";
import { InputError } from "../base/errors.ts";
import { range } from "../base/numbers.ts";
import { count } from "../base/phrases.ts";
import { showable } from "../base/showable.ts";
import { plannedJobs } from "../engine/jobs.ts";
import type { Run } from "../engine/results.ts";
import { type Bitmap, colorsOf } from "../image/bitmap.ts";
import { longerSide } from "../image/geometry.ts";
import { resizeNearest } from "../image/resize.ts";
import { parseRecipe } from "../recipe/recipe.ts";
import type { RecipeInput } from "../recipe/schema.ts";
import type { Sprite } from "../steps/sprite/mod.ts";
import { inputsView, tourView } from "./inputs.ts";
import { live } from "./kernel.ts";
import { rungView, wornView } from "./ladder.ts";
import { flickerView, onionView, playbackOf, player, type WithFrames } from "./results/playback.ts";
import { rigView } from "./results/rig.ts";
import { verdictLine } from "./results/score.ts";
import * as draw from "./view.ts";
import { MOST_IN_STRIP, MOST_SWATCHES, sample } from "./view.ts";
import { inOptions } from "./wording.ts";

// These only describe what to show. The renderers load when a notebook asks for the picture.

/** A view that shows itself as the last value of a cell, and fits inside `views.grid`. */
export interface Shown {
  readonly kind: "view";
  readonly view: draw.View;
}

const TILE = 192;
const IN_PAIR = 160;
const IN_STRIP = 108;
const MOST_PAIRS = 4;

/** The first frame in front of all the others, which shows how far each part travels. */
function onion(animation: Run): Shown {
  return shown(onionView(finished(animation), TILE));
}

/** Where pixels flicker, and how often. */
function flicker(animation: Run): Shown {
  return shown(flickerView(finished(animation), TILE));
}

/** Frames in a row, each above its number: an even spread, or those at `indices`. */
function strip(result: WithFrames, indices?: readonly number[]): Shown {
  const all = playbackOf(result);
  const { frames, numbers } = result.kind === "clip"
    ? { frames: result.previews, numbers: result.previews.map((_, i) => i) }
    : all;
  const chosen = indices ?? sample(frames.length, MOST_IN_STRIP);
  const absent = chosen.find((i) => !frames[i]);
  if (absent !== undefined) {
    throw new InputError(`There is no frame ${absent}. Choose from 0 to ${frames.length - 1}.`);
  }
  const labels = { numbers: chosen.map((i) => numbers[i]) };
  const row = draw.strip(chosen.map((i) => frames[i]), IN_STRIP, labels);
  if (indices || chosen.length === frames.length) return shown(row);
  return shown(draw.captioned(row, `${chosen.length} of ${frames.length} frames are shown.`));
}

/** Two results, one above the other: each playing, then at the same moments of its length. */
function beforeAfter(
  before: WithFrames,
  after: WithFrames,
  labels: readonly [string, string] = ["Before", "After"],
): Shown {
  const both = [before, after].map(playbackOf);
  const length = Math.min(MOST_PAIRS, ...both.map(({ frames }) => frames.length));
  // Both at one size, which gives the coarser of them whole art pixels.

  const least = Math.min(...both.map(({ frames }) => longerSide(frames[0])));
  const side = least > TILE ? IN_PAIR : least * Math.max(1, Math.floor(IN_PAIR / least));
  const fit = (frame: Bitmap): Bitmap => {
    const scaled = (n: number): number => Math.ceil(n * side / longerSide(frame));
    return resizeNearest(frame, scaled(frame.width), scaled(frame.height));
  };
  const rows = both.map(({ frames, durations, numbers }, n) => [
    draw.captioned(draw.playing(frames.map(fit), durations, side, labels[n]), labels[n], true),
    ...range(0, length).map((i) => Math.floor(i * frames.length / length)).map((i) =>
      draw.captioned(draw.picture(fit(frames[i]), side, `Frame ${numbers[i]}`), `${numbers[i]}`)
    ),
  ]);
  // Pairs wrap in a narrow cell, where a table would shrink them.
  return shown(draw.row(rows[0].map((above, i) => draw.column([above, rows[1][i]], 6)), 6));
}

/** Results and views side by side, each under its label. An animation has its verdict below. */
function grid(items: Readonly<Record<string, WithFrames | Shown>>, title?: string): Shown {
  const tiles = Object.entries(items).map(([label, item]) =>
    draw.column([
      draw.text(label),
      item?.kind === "view" ? item.view : player(item, TILE, label),
      ...item.kind === "animation" ? [verdictLine(item.score)] : [],
    ], 3)
  );
  const reasons = Object.entries(items).flatMap(([label, item]) =>
    item.kind === "animation"
      ? item.score.reasons.map((why) => draw.text(`${label}: ${inOptions(why)}`))
      : []
  );
  return shown(draw.column([draw.row(tiles, 16), ...reasons], 4), title);
}

/** The colours of a sprite or an animation, commonest first. */
function palette(result: Sprite | Run): Shown {
  const colors = colorsOf(...playbackOf(result).frames);
  const chips = draw.swatches(colors.slice(0, MOST_SWATCHES));
  return shown(draw.captioned(chips, count(colors.length, "colour")));
}

/** The body that the puppet sees in a sprite, with a recipe's `view` and `rig` applied. */
function rig(sprite: Sprite, options: RecipeInput = {}): Shown {
  if (sprite?.kind !== "sprite") {
    throw new InputError("This view needs a sprite, from `await readSprite()`.");
  }
  if (options.parts) {
    throw new InputError("Give parts to readSprite(), and this view the sprite that it returns.");
  }
  return shown(rigView(sprite, parseRecipe(options)));
}

/** Bars from 0: one a label, with its value, or for a list one an index. */
function plot(values: Readonly<Record<string, number>> | readonly number[], title?: string): Shown {
  const entries = Object.entries(values), odd = entries.find(([, n]) => !Number.isFinite(n));
  if (odd) throw new InputError(`Cannot plot "${odd[0]}": ${odd[1]} is not a finite number.`);
  if (Array.isArray(values)) return shown(draw.plot(values), title);
  const top = Math.max(...entries.map(([, value]) => value));
  const rows = entries.map(([label, value]) => [
    draw.text(label),

    draw.text(`${Number.isInteger(value) ? value : +value.toPrecision(3)}`),
    draw.meter(value / top),
  ]);
  return shown(draw.grid(rows, 8), title);
}

/** The pictures that image-model approaches are given, and their cost. It sends no job. */
async function approaches(options: CompareOptions = {}): Promise<Shown> {
  return shown(await tourView(options), "Inputs and cost. No model ran.");
}

/** The pictures that a recipe would send for its video, and any price. It contacts nothing. */
async function inputs(options: RecipeInput): Promise<Shown> {
  const jobs = await plannedJobs(parseRecipe(options));
  if (!jobs.length) throw new InputError("These options send nothing to a server.");
  return shown(inputsView(jobs.filter(({ label }) => label === jobs[0].label)));
}

/** The pictures that `repair` would send. It contacts nothing. */
async function repairInputs(animation: Run, options: RepairOptions): Promise<Shown> {
  const { jobs } = await planRepair(finished(animation), options);
  if (!jobs.length) throw new InputError("These options send nothing to a server.");
  return shown(inputsView(jobs));
}

/** The pictures that `turn` would send. It contacts nothing. */
async function turnInputs(sprite: Sprite | string, options: TurnOptions = {}): Promise<Shown> {
  return shown(inputsView([...(await planTurn(sprite, options)).jobs.values()]));
}

/** The true frames of a `rasterLadder`, and the video that was simulated on them. */
function worn(ladder: Ladder): Shown {
  return shown(wornView(ladder));
}

/** What one raster of a `rasterLadder` made of its video, and which pixels are wrong. */
function rung(ladder: Ladder, name: Rung): Shown {
  return shown(rungView(ladder, name));
}

function finished(animation: Run): Run {
  if (animation?.kind === "animation") return animation;
  throw new InputError("This view needs an animation, from `await animate()` or `rasterize()`.");
}

/** Makes any view show itself in a cell. */
export function shown(view: draw.View, title?: string): Shown {
  const whole = title ? draw.column([draw.text(title, "title"), view], 6) : view;
  return showable<Shown>({ kind: "view", view: whole });
}

/** More ways to look at results in a notebook, and `live` to watch a long call. */
export const views = {
  onion,
  flicker,
  strip,
  beforeAfter,
  grid,
  palette,
  rig,
  plot,
  approaches,
  inputs,
  repairInputs,
  turnInputs,
  worn,
  rung,
  live,
} as const;
