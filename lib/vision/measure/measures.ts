import { mean, median, sum } from "../../base/numbers.ts";
import { type Bitmap, colorsOf, packedPixels } from "../../image/bitmap.ts";
import type { Rgb } from "../../image/color.ts";
import { boundsOf, crop, unionOf } from "../../image/geometry.ts";
import { likenesses, offPaletteShare } from "./colors.ts";
import { flickerMap, rangeOfMotion, seamRatio } from "./difference.ts";
import { areaOf, countSpecks, type EdgeContact, edgeContact, type Side } from "./silhouette.ts";
import { type Continuity, continuityOf } from "./smoothness.ts";

/** What was measured of an animation. `null` marks a measure that does not apply. */
export interface Measures {
  /** The share of the subject that moves between its least alike poses, from 0 to 1. */
  readonly motion: number;
  /** The share of the subject's pixels that are specks in a frame. */
  readonly flicker: number;
  /** The step from the last frame to the first, over the largest other step. Loops only. */
  readonly seam: number | null;
  /** From 0 to 1: high when poses follow in order and the body does not shake. */
  readonly smoothness: number;
  /** From 0 to 1: how well colours match the sprite's, band by band. Needs the sprite. */
  readonly likeness: number | null;
  /** The range of the subject's size, as a share of its usual size. */
  readonly sizeDrift: number | null;
  /** The share of pixels that are off the palette. Needs the sprite or a palette. */
  readonly offPalette: number | null;
  /** Loose specks a frame, beyond the sprite's own. */
  readonly crumbs: number;
  /** The largest share of the subject's breadth on one edge of the canvas. Needs transparency. */
  readonly edge: number | null;
}

/** What frames are measured against. */
export interface MeasureOptions {
  readonly mode: "loop" | "once";
  /** The sprite that the frames should show, at their scale. */
  readonly sprite?: Bitmap;
  /** The colours that they may use. The default is the sprite's. */
  readonly palette?: readonly Rgb[];
  /** How they were cut, if they have been laid on another canvas since. */
  readonly edge?: EdgeContact;
}

/** The measures, with what the verdict needs to describe and weigh them. */
export interface Measurement {
  readonly measures: Measures;
  readonly continuity: Continuity;
  /** The number of frames. */
  readonly count: number;
  /** The side of the canvas that `measures.edge` is about. */
  readonly side: Side;
  /** Whether no frame shows anything. */
  readonly empty: boolean;
  /** Frames of a loop that show nothing. */
  readonly blanks: number;
  /** Whether this is a one-shot that explodes, vanishes or turns into something else. */
  readonly transforms: boolean;
}

/** A subject has transformed once its area changes by this factor, or its likeness falls this low. */
const TRANSFORMED_AREA = 1.5;
const TRANSFORMED_LIKENESS = 0.5;

/** Measures equal-sized frames whose pixels are opaque or all zero. */
export function measure(uncropped: readonly Bitmap[], options: MeasureOptions): Measurement {
  const { sprite } = options, loop = options.mode === "loop";
  const box = unionOf(uncropped.map(boundsOf));
  const frames = box ? uncropped.map((frame) => crop(frame, box)) : uncropped;
  const areas = frames.map(areaOf), area = median(areas.filter(Boolean)) || 1;
  const body = loop ? frames : beforeTransformation(frames, areas),
    transforms = body.length < frames.length;
  const sizes = areas.filter(Boolean).map(Math.sqrt);
  const palette = options.palette ?? (sprite && colorsOf(sprite));
  const continuity = continuityOf(frames, loop, area);
  const { side, share } = options.edge ?? edgeContact(uncropped);
  const opaque = uncropped.every((frame) => !packedPixels(frame).includes(0));
  const spriteSpecks = sprite ? countSpecks(sprite) : 0;
  const measures: Measures = {
    motion: Math.min(1, rangeOfMotion(frames) / area),
    flicker: Math.min(1, sum(flickerMap(frames, loop)) / area),
    seam: loop ? seamRatio(frames) : null,
    smoothness: continuity.smoothness,
    likeness: sprite ? mean(likenesses(body, sprite)) : null,
    sizeDrift: transforms || !box
      ? null
      : (Math.max(...sizes) - Math.min(...sizes)) / median(sizes),
    offPalette: palette?.length ? offPaletteShare(body, palette) : null,
    crumbs: mean(body.map((frame) => Math.max(0, countSpecks(frame) - spriteSpecks))),
    edge: opaque ? null : share,
  };
  const blanks = loop ? areas.length - sizes.length : 0;
  return { measures, continuity, count: frames.length, side, empty: !box, blanks, transforms };
}

/** The frames of a one-shot that still show its subject: all, or those well before it breaks up. */
function beforeTransformation(
  frames: readonly Bitmap[],
  areas: readonly number[],
): readonly Bitmap[] {
  const alike = likenesses(frames, frames[0]);
  const gone = areas.findIndex((area, i) =>
    area > areas[0] * TRANSFORMED_AREA || area < areas[0] / TRANSFORMED_AREA ||
    alike[i] < TRANSFORMED_LIKENESS
  );
  return gone < 0 ? frames : frames.slice(0, Math.max(1, gone >> 1));
}
