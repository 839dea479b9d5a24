import { range } from "../../../lib/base/numbers.ts";
import { createBitmap, packColor, packedPixels } from "../../../lib/image/bitmap.ts";
import { parseRecipe } from "../../../lib/recipe/recipe.ts";
import { choose } from "../../../lib/steps/pick/choose.ts";

/** A keyed figure whose legs swing with `phase`, in strides. The far leg is only a shade darker. */
export function walker(phase, { x = 0, y = 0, zoom = 1, arm = [0, 0], swing = 9 } = {}) {
  const image = createBitmap(96, 72), pixels = packedPixels(image);
  const fill = (left, top, width, height, color) => {
    const [x0, x1] = [left, left + width].map((u) => Math.round(32 + x + u * zoom));
    const [y0, y1] = [top, top + height].map((v) => Math.round(66 + y + v * zoom));
    for (const v of range(y0, y1)) pixels.fill(packColor(color), v * 96 + x0, v * 96 + x1);
  };
  const angle = 2 * Math.PI * phase;
  for (const [side, color] of [[-1, [40, 60, 130]], [1, [60, 90, 180]]]) {
    const lift = Math.max(0, 4 * side * Math.cos(angle));
    fill(side * swing * Math.sin(angle) - 3, -16, 6, 16 - lift, color);
  }
  fill(-9, -44, 18, 28, [228, 59, 68]);
  fill(-9, -44, 18, 10, [232, 183, 150]);
  fill(2, -40, 3, 3, [24, 20, 37]);
  fill(9, -32, arm[0], 3, [232, 183, 150]);
  fill(9, -32 - arm[1], 3, arm[1], [232, 183, 150]);
  return image;
}

/** The frames with seeded noise and a wandering colour shift, as a video has. */
export function filmed(frames) {
  let state = 1;
  const noise = () => (state = state * 48271 % 2147483647) % 13 - 6;
  return frames.map((frame, t) => {
    const shift = 8 * Math.sin(t / 5), data = new Uint8Array(frame.data);
    for (let i = 0; i < data.length; i++) if (i % 4 < 3 && data[i | 3]) data[i] += shift + noise();
    return { ...frame, data };
  });
}

/** `count` frames of a walk. */
export function walk(period, count, options = (_t) => ({})) {
  return range(0, count).map((t) => walker(t % period / period, options(t)));
}

/** The picker's choice, with a recipe's defaults. */
export function pick(frames, options = {}, facts = undefined) {
  const recipe = parseRecipe(options);
  return choose(frames, recipe.mode ?? "loop", recipe, facts);
}
