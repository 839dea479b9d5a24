import { seededRandom } from "../../../lib/base/random.ts";
import { colorsOf, packColor, packedPixels } from "../../../lib/image/bitmap.ts";
import { crop } from "../../../lib/image/geometry.ts";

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
};
