import { InputError } from "../../base/errors.ts";
import { mean } from "../../base/numbers.ts";
import { showable } from "../../base/showable.ts";
import type { RunOptions } from "../../comfy/server.ts";
import { type Bitmap, colorsOf, type Point } from "../../image/bitmap.ts";
import { boundsOf, mirror, unionOf } from "../../image/geometry.ts";
import { gifSpeedNotes } from "../../image/gif.ts";
import type { Recipe } from "../../recipe/schema.ts";
import { collapse } from "../../vision/cells/collapse.ts";
import type { PaletteRule } from "../../vision/cells/palette.ts";
import { spriteOf } from "../motion/clip.ts";
import type { Selection } from "../pick/selection.ts";
import type { Animation } from "../verdict/mod.ts";
import { type Score, scoreFrames } from "../verdict/score.ts";
import { collapsePlates } from "./collapse_plates.ts";
import { recolor } from "./recolor.ts";
import { refineFrames } from "./refiner.ts";

const USUAL_FPS = 10;
const VIDEO_COLORS = 24;
/** A file with no more colours than this was drawn, not filmed. */
const ARTIST_COLORS = 64;

/** Collapses the picked or redrawn frames to the exact grid, with one palette and no backdrop. */
export async function makeAnimation(
  selection: Selection,
  recipe: Recipe,
  options: RunOptions,
): Promise<Animation> {
  options.signal?.throwIfAborted();
  options.onProgress?.({ step: "Raster", message: "collapsing to the grid" });
  const { clip, holds } = selection, rule = paletteRule(selection, recipe);
  const drawn = recipe.raster === "refiner"
    ? await onServer(selection, rule, recipe.version, options)
    : here(selection, rule);
  // Keying and the colour fit need the colours that the video has, so a given palette comes last.
  const frames = Array.isArray(recipe.palette)
    ? recolor(drawn, [...recipe.palette, ...recipe.extra_colors])
    : drawn;
  const fps = recipe.fps ?? USUAL_FPS * (clip.tempo ?? 1);
  const pivot = footPoint(selection, frames), tick = 1000 / fps / mean(holds);
  const durations = holds.map((hold) => hold * tick);
  return showable<Animation>({
    kind: "animation",
    frames,
    durations,
    pivots: frames.map(() => pivot),
    loop: selection.mode === "loop",
    palette: colorsOf(...frames),
    score: scoreOf(drawn, selection, recipe, rule),
    selection,
    recipe,
    notes: [
      ...spriteOf(clip)?.notes ?? [],
      ...clip.notes ?? [],
      ...selection.notes,
      ...gifSpeedNotes(durations),
      ...selection.redrawn?.notes ?? [],
    ],
    timing: {},
  });
}

function scoreOf(
  frames: readonly Bitmap[],
  { clip, mode, cycle, redrawn }: Selection,
  recipe: Recipe,
  rule: PaletteRule,
): Score {
  const sprite = spriteOf(clip)?.image;
  return scoreFrames(frames, {
    mode,
    sprite: sprite && clip.mirrored ? mirror(sprite) : sprite,
    // A palette taken from the video is meant to leave the sprite's.
    palette: rule.free ? [] : rule.fixed,
    source: clip.source,
    recipe: { ...recipe, margin: clip.start?.margin ?? recipe.margin },
    redrawn: redrawn !== undefined,
    finding: cycle.finding,
  });
}

function paletteRule({ clip }: Selection, recipe: Recipe): PaletteRule {
  const sprite = spriteOf(clip);
  const named = typeof recipe.palette === "string" ? recipe.palette : undefined;
  const source = named ??
    (sprite && (recipe.hold || clip.source === "puppet") ? "base" : "video");
  if (source === "video") {
    const keepUpTo = named || clip.source !== "video" ? VIDEO_COLORS : ARTIST_COLORS;
    return { fixed: recipe.extra_colors, free: VIDEO_COLORS, keepUpTo };
  }
  const fixed = [...sprite?.palette ?? [], ...clip.extraColors ?? [], ...recipe.extra_colors];
  if (fixed.length) return { fixed, free: 0 };
  throw new InputError("Palette base needs colours. Give a sprite or extra colours, or use video.");
}

function here(selection: Selection, rule: PaletteRule): Bitmap[] {
  const { redrawn } = selection;
  return redrawn
    ? fillingGrid(redrawn.frames, selection, rule)
    : collapse(selection.frames, selection.layouts, rule, spriteOf(selection.clip)?.image);
}

async function onServer(
  selection: Selection,
  rule: PaletteRule,
  version: number,
  run: RunOptions,
): Promise<Bitmap[]> {
  const { grid, key, redrawn } = selection;
  const fromVideo = rule.free ? colorsOf(...here({ ...selection, redrawn: undefined }, rule)) : [];
  // Version 1 of recipes has the node choose the video's colours itself.
  const palette = version === 1 && rule.free || [...rule.fixed, ...fromVideo, key.color];
  const refined = await refineFrames(
    [...redrawn?.frames ?? selection.plates()],
    { grid, palette, version },
    run,
  );
  return fillingGrid(refined, selection, rule);
}

/** Collapses pictures on the key colour that the grid fills exactly. */
function fillingGrid(
  plates: readonly Bitmap[],
  { grid, clip }: Selection,
  rule: PaletteRule,
): Bitmap[] {
  return collapsePlates(plates, grid.width, rule, spriteOf(clip)?.image);
}

/** Below the middle of the standing sprite, or else of all that the frames show. */
function footPoint({ clip: { start }, grid }: Selection, frames: readonly Bitmap[]): Point {
  const box = start ? { ...start.sprite.image, ...start.at } : unionOf(frames.map(boundsOf));
  return { x: Math.floor(grid.width / 2), y: box ? box.y + box.height : grid.height };
}
