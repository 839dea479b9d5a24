import { createMemo } from "../../base/memo.ts";
import { minBy, quantile } from "../../base/numbers.ts";
import {
  type Bitmap,
  type Box,
  createBitmap,
  hardenAlpha,
  packColor,
  packedPixels,
} from "../../image/bitmap.ts";
import { distance, parseColors, type Rgb } from "../../image/color.ts";
import { boundsOf, crop, paste } from "../../image/geometry.ts";
import { pagedLike } from "../../image/paging.ts";
import { binAt, borderColor, colorAt, hasAlpha } from "./border.ts";
import { hideCheckerboard } from "./checkerboard.ts";
import { type Keyed, keyFrame, type KeyHints } from "./key_frame.ts";
import { insideLetterbox } from "./letterbox.ts";
import { isBackdrop } from "./patch.ts";
import { clearScreen, hueOf, screenLeftIn } from "./spill.ts";

/** A subject cut out of a frame. */
export interface Cutout extends Bitmap {
  /** The frame with its edges still mixed, for what undoes their blur by itself. */
  readonly seen?: Bitmap;
}

/** How many frames decide what holds for the whole clip. */
const WITNESSES = 16;

const lastKeyed = createMemo<Keyed>();

/**
 * Separates the subject from the backdrop in frames of one clip. The copies have alpha 255 on the
 * subject, whose edge is where a pixel is half subject and has none of the backdrop's colour. The
 * rest has alpha 0 and keeps its colours. Frames that have alpha keep their shape, and get one flat
 * colour under the transparent pixels.
 */
export function cutOut(frames: readonly Bitmap[], hints: KeyHints = {}): Cutout[] {
  return frames.map(learnBackdrop(frames, hints));
}

/**
 * Learns from some frames of a clip how to cut out any. The function learns nothing more, so a
 * frame comes out the same whatever else is cut out.
 */
export function learnBackdrop(
  frames: readonly Bitmap[],
  hints: KeyHints = {},
): (frame: Bitmap) => Cutout {
  const distinct = [...new Set(frames)], stride = Math.ceil(distinct.length / WITNESSES);
  const sampled = distinct.filter((_, t) => t % stride === 0);
  if (2 * sampled.filter(hasAlpha).length >= sampled.length) return hardener(sampled, hints);
  const pictures = sampled.map(insideLetterbox).sort((a, b) => area(a) - area(b));
  const pictureOf = (frame: Bitmap): Box =>
    frame.width === frames[0].width && frame.height === frames[0].height
      ? pictures[pictures.length - 1 >> 1]
      : insideLetterbox(frame);
  const key = (frame: Bitmap): Keyed => keyFrame(frame, pictureOf(frame), hints);
  // Other options choose many of the same frames again.
  const witnesses = new Map(
    sampled.map((frame) => [frame, lastKeyed(frame, [pictureOf(frame), hints], () => key(frame))]),
  );
  return (frame) => {
    const others = [...witnesses].flatMap(([other, keyed]) => other === frame ? [] : keyed);
    return pagedLike(frame, settle(witnesses.get(frame) ?? key(frame), others));
  };
}

/** `cutOut` for one frame of an animation. Unlike a still, it keeps a spark in its corner. */
export function cutOutFrame(frame: Bitmap, hints: KeyHints = {}): Cutout {
  if (hasAlpha(frame)) return cutOut([frame], hints)[0];
  const keyed = keyFrame(frame, insideLetterbox(frame), hints);
  return settle(keyed, [{ ...keyed, patches: [] }]);
}

/** A tint is a stain if it leads the usual paint by this many levels, up to this share of the key's. */
const STAIN = { levels: 12, most: 0.4 };

/** The cut-out of a keyed frame, whose doubts the `others` of its clip help to decide. */
function settle(keyed: Keyed, others: readonly Keyed[]): Cutout {
  const subject = { ...keyed, data: keyed.data.slice() }, { data } = subject, frame = keyed.seen;
  const gone = keyed.patches.filter((patch) => isBackdrop(patch, keyed, others));
  for (const { pixels } of keyed.patches) for (const i of pixels) data[4 * i + 3] = 255;
  for (const { pixels } of gone) for (const i of pixels) data[4 * i + 3] = 0;
  // A codec's hue lags behind a quick hand or foot. Paint in that hue shows in most frames.
  const paint = quantile([keyed, ...others].map(({ lean = Infinity }) => lean), 0.25) +
    STAIN.levels;
  if (keyed.lean !== undefined && keyed.lean > paint) {
    const hue = hueOf(keyed.key);
    for (let i = 0; i < data.length / 4; i++) {
      const lead = data[4 * i + 3] && hue.lead(data, i);
      if (lead > paint && lead < STAIN.most * hue.full) hue.suppress(data, i, 0);
    }
  }
  const cutout = createBitmap(frame.width, frame.height);
  copyClear(packedPixels(frame), packedPixels(cutout));
  paste(cutout, subject, subject);
  return { ...cutout, seen: frame };
}

function copyClear(from: Uint32Array, to: Uint32Array): void {
  for (let i = 0; i < to.length; i++) to[i] = from[i] & 0xffffff;
}

function area({ width, height }: Box): number {
  return width * height;
}

/** The width, as a share of the side, of a line that a screenshot leaves around a picture. */
const HAIRLINE = 0.006;
/** Grey under transparent pixels gives the subject's rim an edge, and no hue to spill. */
const CLEAR_GREY = 0x808080;

/** `cutOut` for one picture with hard alpha. A scene has no backdrop, and stays whole. */
export function cutOutStill(image: Bitmap, hints: KeyHints = {}): Bitmap {
  if (hasAlpha(image)) {
    const cutout = createBitmap(image.width, image.height);
    packedPixels(cutout).set(packedPixels(image).map((pixel) => pixel || CLEAR_GREY));
    return cutout;
  }
  const { width, height } = image;
  const line = Math.floor(Math.min(width, height) * HAIRLINE);
  const inner = { x: line, y: line, width: width - 2 * line, height: height - 2 * line };
  const plain = borderColor(image) ? image : crop(image, inner);
  return borderColor(plain) ? cutOut([plain], hints)[0] : image;
}

/** A picture with transparency in place of its painted checkerboard, if it has one. */
export function clearCheckerboard(image: Bitmap): Bitmap | undefined {
  const cutout = hideCheckerboard(image) && cutOut([image])[0];
  return cutout && boundsOf(cutout) && hardenAlpha(cutout);
}

const KEY_COLORS = parseColors("#ff00ff;#00ff00;#0000ff;#00ffff;#ff0000");

/** The vivid colour that is farthest from all that the frames show. */
function contrastingKey(frames: readonly Bitmap[], colors: readonly Rgb[]): Rgb {
  const shown = new Map<number, Rgb>();
  for (const { data } of frames) {
    for (let i = 0; i < data.length / 4; i++) {
      const bin = binAt(data, i);
      if (data[4 * i + 3] >= 128 && !shown.has(bin)) shown.set(bin, colorAt(data, i));
    }
  }
  const all = [...colors, ...shown.values()];
  return minBy(KEY_COLORS, (paint) => -Math.min(...all.map((color) => distance(color, paint))));
}

/** Cuts out frames like these, which have alpha. */
function hardener(frames: readonly Bitmap[], { colors = [] }: KeyHints): (frame: Bitmap) => Bitmap {
  const hidden = packColor(contrastingKey(frames, colors)) & 0xffffff;
  const screen = colors.length ? undefined : screenLeftIn(frames.map((frame) => harden(frame, 0)));
  return (frame) => {
    const cutout = harden(frame, hidden);
    if (screen) clearScreen(cutout, screen, hidden);
    return pagedLike(frame, cutout);
  };
}

/** A copy with hard alpha, and `hidden` in place of whatever the transparent pixels hid. */
function harden(frame: Bitmap, hidden: number): Bitmap {
  const copy = { width: frame.width, height: frame.height, data: new Uint8Array(frame.data) };
  const pixels = packedPixels(copy);
  const { width, data } = frame;
  // Image models leave half-transparent specks; in a small sprite one pixel may be meant.
  const isSpeck = (i: number): boolean =>
    width > 256 && [-1, 1, -width, width].every((step) => !(data[4 * (i + step) + 3] >= 128));
  for (let i = 0; i < pixels.length; i++) {
    const alpha = data[4 * i + 3];
    pixels[i] = alpha < 128 || alpha < 192 && isSpeck(i) ? hidden : pixels[i] | 0xff000000;
  }
  return copy;
}
