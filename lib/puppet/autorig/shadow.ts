import { brightness, type Layer, pixelsWhere, regionsWhere, runsOf, tally } from "../layer.ts";
import { among, around, boxOf } from "./shape.ts";

/** A shadow is an ellipse seen at a slant: at least this many times as wide as it is tall. */
const FLATNESS = 2.8;
/** The share of the sprite's height, from the bottom, that a shadow may cover. */
const BAND = 0.24;

/** A flat, dull patch that floats under the figure. */
function detachedShadow(layer: Layer): number[] {
  const [body, ...others] = regionsWhere(layer);
  return others.filter(({ y, width, height }) =>
    y >= body.y + body.height && width >= height * FLATNESS && width >= body.width / 4
  ).flatMap(({ pixels }) => [...pixels]);
}

/** A flat patch in colours of its own that spreads on both sides of whatever stands on it. */
function shadowUnderfoot(layer: Layer): number[] {
  const { width, height, colors } = layer, top = Math.floor(height * (1 - BAND));
  const band = pixelsWhere(layer, (_, y) => y >= top), inBand = among(layer, band);
  const [low, all] = [tally(layer, band), tally(layer, pixelsWhere(layer))];
  // What has open sky above it, down there, is either a toe or the ground.
  const overhung = (i: number): boolean => !!colors[i] && (!inBand(i) || overhung(i - width));
  const open = tally(layer, band.filter((i) => !overhung(i)));
  const isGround = (color: number): boolean =>
    low.get(color)! > all.get(color)! * 0.8 && (open.get(color) ?? 0) > low.get(color)! * 0.25 &&
    brightness(color) < 190;
  const patch = band.filter((i) => isGround(colors[i])), own = among(layer, patch);
  if (!patch.length) return [];
  const box = boxOf(layer, patch), columns = new Set(patch.map((i) => i % width));
  const feet = pixelsWhere(layer, (_, y, i) => y >= box.y - 1 && y <= box.y && !own(i));
  const stance = boxOf(layer, feet), spread = Math.max(2, box.width / 10);
  const isShadow = box.y + box.height === height && box.width >= box.height * FLATNESS &&
    columns.size > box.width * 0.9 && feet.length && box.x + spread <= stance.x &&
    box.x + box.width - spread >= stance.x + stance.width;
  return isShadow ? patch : [];
}

/** Loose strokes that stand for the ground, spread far wider than the feet. */
function strokesUnderfoot(layer: Layer): number[] {
  const { width, height } = layer, top = Math.floor(height * (1 - BAND / 2));
  const ankles = pixelsWhere(layer, (_, y) => y === top - 1);
  const columns = new Set(ankles.map((i) => i % width)), stance = boxOf(layer, ankles);
  const isFoot = around(
    layer,
    (i) => i >= top * width && i < (top + height - 1) / 2 * width && columns.has(i % width),
    height / 24,
  );
  const strokes = regionsWhere(layer, (i) => i >= top * width && !isFoot(i), false);
  const pixels = strokes.flatMap((stroke) => [...stroke.pixels]), box = boxOf(layer, pixels);
  const isGround = strokes.length > 5 && box.width > stance.width * 1.5 &&
    box.width > box.height * 2 * FLATNESS;
  return ankles.length && isGround ? pixels : [];
}

/** A line that runs along the ground from one foot to the other. */
function lineUnderfoot(layer: Layer): number[] {
  const { width, height, colors } = layer, line = pixelsWhere(layer, (_, y) => y === height - 1);
  const open = line.filter((i) => !colors[i - width]).length;
  const isLine = line.at(-1)! - line[0] < line.length && tally(layer, line).size === 1 &&
    runsOf(layer, height - 2).length > 1;
  return isLine && open >= Math.max(3, line.length / 6) ? line : [];
}

/** The pixels of a shadow that is painted on the ground under the figure. */
export function findShadow(layer: Layer): number[] {
  for (const find of [shadowUnderfoot, strokesUnderfoot, lineUnderfoot, detachedShadow]) {
    const pixels = find(layer);
    if (pixels.length) return pixels;
  }
  return [];
}
