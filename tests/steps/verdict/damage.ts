import { seededRandom } from "../../../lib/base/random.ts";
import { colorsOf, packColor, packedPixels } from "../../../lib/image/bitmap.ts";
import { crop, paste } from "../../../lib/image/geometry.ts";
import { enlarge, shrink } from "../../../lib/image/resize.ts";
import { grid } from "../../support/grid.ts";

const draw = (items, random) => items[Math.floor(random() * items.length)];

/** Recolours `share` of the subject's area, in the body or anywhere, in its own colours or any. */
const speckle = (share, where, ink) => (frames, seed) => {
  const random = seededRandom(seed), own = colorsOf(...frames);
  return frames.map((frame) => {
    const copy = { ...frame, data: frame.data.slice() }, pixels = packedPixels(copy);
    const all = [...pixels.keys()], body = all.filter((i) => pixels[i]);
    for (let left = Math.ceil(body.length * share); left > 0; left--) {
      const color = ink === "own" ? draw(own, random) : [0, 0, 0].map(() => random() * 256 | 0);
      pixels[draw(where === "body" ? body : all, random)] = packColor(color);
    }
    return copy;
  });
};

const jitter = (reach) => (frames, seed) => {
  const random = seededRandom(seed), step = () => Math.floor(random() * (2 * reach + 1)) - reach;
  return frames.map((frame) => crop(frame, { ...frame, x: step(), y: step() }));
};

function shuffle(frames, seed) {
  const random = seededRandom(seed);
  return frames.map((frame) => ({ frame, place: random() })).sort((a, b) => a.place - b.place)
    .map(({ frame }) => frame);
}

/** Enlarges, and averages back on a grid that is off by part of a pixel. */
const mush = (frames, seed) =>
  frames.map((frame) => {
    const large = enlarge(frame, 4);
    return shrink(crop(large, { ...large, x: 1 + seed % 3, y: 1 + (seed >> 1) % 3 }), 4);
  });

const LETTERS = grid(".w..www w.w..w. www..w. w.w..w. w.w.www");

/** Writes in a corner of a larger canvas, and changes corner every `stay` frames. */
const watermark = (stay) => (frames, seed) =>
  frames.map((frame, t) => {
    const width = frame.width + 12,
      height = frame.height + 12,
      corner = seed + Math.floor(t / stay);
    const at = { x: corner & 1 ? width - 8 : 1, y: corner & 2 ? height - 6 : 1 };
    return paste(crop(frame, { x: -6, y: -6, width, height }), LETTERS, at);
  });

const KEYS = [[230, 0, 230], [166, 16, 110], [0, 255, 0], [0, 60, 255]];

/** Leaves backdrop beside the subject: a share of its rim, or else one pixel in one frame. */
const remains = (share) => (frames, seed) => {
  const random = seededRandom(seed);
  return frames.map((frame, t) => {
    const copy = { ...frame, data: frame.data.slice() }, pixels = packedPixels(copy);
    const rim = [...pixels.keys()].filter((i) => !pixels[i] && (pixels[i - 1] || pixels[i + 1]));
    const count = share ? share * rim.length : +(t === seed % frames.length);
    for (let n = 0; n < count; n++) pixels[draw(rim, random)] = packColor(KEYS[seed % KEYS.length]);
    return copy;
  });
};

/** Ways to spoil an animation, each `(frames, seed) => frames`. */
export const DAMAGE = {
  frozen: (frames, seed) => frames.map(() => frames[seed % frames.length]),
  "1% speckle, own colours": speckle(0.01, "body", "own"),
  "5% speckle, own colours": speckle(0.05, "body", "own"),
  "2% speckle, any colour": speckle(0.02, "body", "any"),
  "2% speckle, all over": speckle(0.02, "canvas", "own"),
  "jitter of 1 px": jitter(1),
  "jitter of 2 px": jitter(2),
  shuffled: shuffle,
  "a plain shrink": mush,
  "a fixed watermark": watermark(Infinity),
  "a moving watermark": watermark(3),
  "one pixel of the key": remains(0),
  "a fringe of the key": remains(0.3),
};
