import { mean, median, sum } from "../../base/numbers.ts";
import { type Bitmap, colorsOf, packedPixels, sameBitmap } from "../../image/bitmap.ts";
import type { Rgb } from "../../image/color.ts";
import { boundsOf, crop, unionOf } from "../../image/geometry.ts";
import { maskOf, regionsOf } from "../../image/mask.ts";
import { likenesses, offPaletteShare } from "./colors.ts";
import { flickerMap, rangeOfMotion, seamRatio } from "./difference.ts";
import { mushOf, specksOf } from "./grain.ts";
import { disorderOf } from "./order.ts";
import { overlayOf } from "./overlay.ts";
import { remainsOf } from "./remains.ts";
import { shakesOf, travelOf } from "./shake.ts";
import { areaOf, crumbsOf, type EdgeContact, edgeContact, type Side } from "./silhouette.ts";
import { smoothnessOf } from "./smoothness.ts";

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
  /** The colour of the backdrop that they were cut from, or `null` if they never had one. */
  readonly key?: Rgb | null;
}

/** Pixels of each frame, as `y * width + x`. */
export type Spots = readonly (readonly number[])[];

/** The measures, with what the verdict needs to describe and weigh them. */
export interface Measurement {
  readonly measures: Measures;
  /** Where frames have specks, averaged pixels, remains of the backdrop, a watermark and crumbs. */
  readonly spots: Readonly<Record<"speckle" | "mush" | "backdrop" | "watermark" | "crumbs", Spots>>;
  /** For each frame, how sharply the whole drawing turns back there, in pixels. */
  readonly shakes: readonly number[];
  /** The share of random orders of a loop's frames that are more orderly than its own. */
  readonly disorder: number;
  /** Pixels that the subject steadily travels. */
  readonly travel: number;
  /** The subject's usual number of pixels. */
  readonly area: number;
  /** The share of the sprite that would count as mush, or 0 without one. */
  readonly spriteMush: number;
  /** How many colours there are. */
  readonly colors: number;
  /** Whether all frames are the same. */
  readonly frozen: boolean;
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
  const smoothness = smoothnessOf(frames, loop, area);
  const { side, share } = options.edge ?? edgeContact(uncropped);
  const opaque = uncropped.every((frame) => !packedPixels(frame).includes(0));
  const spriteCrumbs = sprite ? crumbsOf(sprite).length : 0, crumbs = body.map(crumbsOf);
  const measures: Measures = {
    motion: Math.min(1, rangeOfMotion(frames) / area),
    flicker: Math.min(1, sum(flickerMap(frames, loop)) / area),
    seam: loop ? seamRatio(frames) : null,
    smoothness,
    likeness: sprite ? mean(likenesses(body, sprite)) : null,
    sizeDrift: transforms || !box
      ? null
      : (Math.max(...sizes) - Math.min(...sizes)) / median(sizes),
    offPalette: palette?.length ? offPaletteShare(body, palette) : null,
    crumbs: mean(crumbs.map(({ length }) => Math.max(0, length - spriteCrumbs))),
    edge: opaque ? null : share,
  };
  const blanks = loop ? areas.length - sizes.length : 0;
  const { x, y, width } = box ?? { x: 0, y: 0, width: frames[0].width };
  const uncrop = (spots: Spots): Spots =>
    spots.map((pixels) =>
      pixels.map((i) => (y + Math.floor(i / width)) * uncropped[0].width + x + i % width)
    );
  // With a sprite, the palette holds only what the user chose. Without, it was read from the clip.
  const own = sprite ? palette! : [];
  const watermark = beyondSprite(overlayOf(frames), sprite);
  // An explosion may have any colour, so only a known key is looked for in it.
  const { key } = options;
  const remains = opaque || key === null ? [] : remainsOf(key ? frames : body, { own, key });
  const spots = {
    speckle: uncrop(specksOf(frames)),
    mush: uncrop(frames.map(mushOf)),
    backdrop: uncrop(remains.map((all, t) => [...new Set(all).difference(new Set(watermark[t]))])),
    watermark: uncrop(watermark),
    crumbs: uncrop(crumbs.map((all) => all.flatMap(({ pixels }) => [...pixels]))),
  };
  return {
    measures,
    spots,
    shakes: shakesOf(frames, loop),
    disorder: loop ? disorderOf(frames) : 0,
    travel: travelOf(frames),
    area,
    spriteMush: sprite ? mushOf(sprite).length / (areaOf(sprite) || 1) : 0,
    colors: colorsOf(...frames).length,
    frozen: frames.every((frame) => sameBitmap(frame, frames[0])),
    side,
    empty: !box,
    blanks,
    transforms,
  };
}

/** A mark, unless the sprite's own loose parts are at least half as large and so may be it. */
function beyondSprite(mark: Spots, sprite?: Bitmap): Spots {
  const loose = sprite ? regionsOf(maskOf(sprite)).slice(1) : [];
  const drawn = sum(loose.map(({ pixels }) => pixels.length));
  return mark.map((pixels) => pixels.length > 2 * drawn ? pixels : []);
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
