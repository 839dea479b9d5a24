import { InputError } from "../../../base/errors.ts";
import { range } from "../../../base/numbers.ts";
import { type Bitmap, colorsOf, hardenAlpha, sameBitmap } from "../../../image/bitmap.ts";
import { boundsOf } from "../../../image/geometry.ts";
import { resizeNearest } from "../../../image/resize.ts";
import { cutOut } from "../../../vision/matte/cut_out.ts";
import { wholeScale } from "../../../vision/grid/exact_grid.ts";
import { VIDEO_COLORS } from "../../../vision/raster/palette.ts";
import { artOfFigures } from "../../../vision/sheet/art.ts";
import { type Sprite, standOn, toSprite } from "../../sprite/mod.ts";
import type { StartImage } from "../../start/mod.ts";
import { type Stage, stageDrawings } from "../stage.ts";
import { only } from "../../step.ts";
import { type Clip, type ClipFacts, framesOfRow, type Motion } from "../clip.ts";
import { puppet, withParts } from "../puppet/mod.ts";
import { sheet } from "../sheet/mod.ts";
import type { SourceInput } from "../source.ts";
import type { PolishOptions } from "./mod.ts";

/** The longest side of a rough animation in art pixels. At Wan's usual side each is then 1.5 px. */
const LONGEST_SIDE = 256;

/** One period or action as drawings on a start image's grid, and what its polished clip keeps. */
export interface Rough extends Stage {
  readonly marks?: Pick<Motion, "pivots" | "tags">;
  readonly facts: Partial<ClipFacts> & { readonly delays: readonly number[] };
}

/** The user's animation if there is one, and else the puppet's. */
export function roughOf(input: Partial<SourceInput>, options: PolishOptions): Promise<Rough> {
  if (options.as_drawn) {
    throw new InputError("--as-drawn keeps every pixel, and --polish changes them. Drop one.");
  }
  const { video, sheet, tag, rig } = options;
  if (video && sheet) throw new InputError("--polish takes a --video or a --sheet. Drop one.");
  if (rig && (video || sheet)) {
    throw new InputError(
      `--rig corrects the puppet, but this polishes a --${video ? "video" : "sheet"}. Drop one.`,
    );
  }
  if (tag && !video) {
    throw new InputError(
      `--tag names a part of a --video, but this polishes ${sheet ? "a sheet" : "the puppet"}. ` +
        "Drop it, or give the file.",
    );
  }
  if (sheet) return fromSheet(input.sprite, options);
  return video ? fromFile(input.sprite, options) : fromPuppet(input.start!, options);
}

async function fromPuppet(given: StartImage, options: PolishOptions): Promise<Rough> {
  const { puppetPoses } = await import("../puppet/perform.ts");
  const clip = await puppet.make({ start: given }, options, {});
  const { frames, holds } = puppetPoses(clip.start!, withParts(options, given.sprite));
  // The puppet's margin may have changed the grid, which the video's side must suit.
  const { start } = stageDrawings(given.sprite, [], { ...options, margin: clip.start!.margin });
  const delays = holds.map((hold) => hold * 1000 / clip.fps);
  const kept = only(clip, "extraColors", "mirrored", "tempo", "notes");
  return { start, drawings: frames, facts: { ...kept, delays, mode: options.mode ?? clip.mode } };
}

async function fromFile(given: Sprite | undefined, options: PolishOptions): Promise<Rough> {
  const { readMotion } = await import("../file/drawn.ts");
  const path = options.video!;
  const clip = await readMotion(path, { ...options, as_drawn: true }, {});
  const { frames, scale } = nativeFrames(await clip.frames(range(0, clip.previews.length)));
  return staged({ clip, frames, scale, option: "video" }, given, options);
}

async function fromSheet(sprite: Sprite | undefined, options: PolishOptions): Promise<Rough> {
  const clip = await sheet.make({ sprite } as SourceInput, options, {});
  const row = framesOfRow(clip.motion.sheet!, options.sheet_row);
  const figures = await clip.frames(range(0, clip.previews.length));
  const own = artOfFigures(figures, { size: options.size }, { fixed: [], free: VIDEO_COLORS });
  // A run that was given no sprite keeps its first frame as one, and must come out the same with it.
  const all = !sprite || sameBitmap(toSprite(own[row[0]], "").image, sprite.image)
    ? own
    : artOfFigures(figures, { sprite: sprite.image }, { fixed: sprite.palette, free: 0 });
  const frames = row.map((t) => all[t]), delays = row.map((t) => clip.delays![t]);
  return staged({ clip: { ...clip, delays }, frames, scale: 1, option: "sheet" }, sprite, options);
}

/** The user's file, which `option` names, as art that it shows at `scale`. */
interface Drawn {
  readonly clip: Clip;
  readonly frames: readonly Bitmap[];
  readonly scale: number;
  readonly option: "video" | "sheet";
}

function staged(
  { clip, frames, scale, option }: Drawn,
  given: Sprite | undefined,
  options: PolishOptions,
): Rough {
  const path = options[option]!, opening = frames.find(boundsOf);
  if (frames.length < 2 || !opening) {
    throw new InputError(`${path} shows no motion to polish. It needs a subject in two frames.`);
  }
  const { width, height } = boundsOf(opening)!;
  if (Math.max(width, height) > LONGEST_SIDE) {
    throw new InputError(
      `${path} shows a subject of ${width}×${height} art pixels, and --polish takes up to ` +
        `${LONGEST_SIDE}. Make pixel art of it first, with animate --video, and polish that run.`,
    );
  }
  const sprite = given ?? toSprite(opening, path);
  const { x, y } = standOn(opening, sprite.image), at = { x: -x, y: -y };
  const stage = stageDrawings(sprite, frames.map((image) => ({ image, at })), options);
  const corner = stage.start.at;
  const pivots = clip.motion.pivots?.map((pivot) => ({
    x: Math.round(pivot.x / scale) + corner.x - x,
    y: Math.round(pivot.y / scale) + corner.y - y,
  }));
  const files = clip.files.map((file) => ({ ...file, name: `rough/${file.name}` }));
  return {
    ...stage,
    marks: { pivots, tags: clip.motion.tags },
    facts: {
      delays: clip.delays!,
      mode: options.mode ?? clip.mode,
      events: clip.events,
      extraColors: colorsOf(...frames),
      copies: { files, options: { [option]: files.length > 1 ? "rough" : files[0].name } },
      notes: clip.notes,
    },
  };
}

/** Frames without their enlargement and their backdrop. */
function nativeFrames(frames: readonly Bitmap[]): { frames: Bitmap[]; scale: number } {
  const scale = Math.min(...frames.filter(boundsOf).map(wholeScale), frames[0].width);
  const small = frames.map((frame) =>
    resizeNearest(frame, Math.round(frame.width / scale), Math.round(frame.height / scale))
  );
  const isOpaque = small[0].data.every((value, at) => at % 4 < 3 || value);
  return { frames: (isOpaque ? cutOut(small) : small).map(hardenAlpha), scale };
}
