// The last word on colour: a given palette, a character's palette, and the most colours allowed.

import { InputError } from "../../base/errors.ts";
import { type Bitmap, colorsOf, mapPixels, packColor, packedPixels } from "../../image/bitmap.ts";
import { distance, type Rgb, toLab, uniqueColors } from "../../image/color.ts";
import { chooseColors, reducing } from "../../vision/raster/limit_colors.ts";
import type { RasterOptions } from "./mod.ts";
import { recoloring } from "../../vision/raster/recolor.ts";

/** Frames in the colours that their source gave them. */
export interface Painted {
  readonly frames: readonly Bitmap[];
  /** The frames that decide, whichever are picked. */
  basis(): readonly Bitmap[];
  readonly sprite?: Bitmap;
  /** The colours that they were collapsed to. None, if they keep the video's. */
  readonly lockedTo: readonly Rgb[];
}

/** A way to repaint frames, and the colours that it can give. */
interface Lock {
  repaint(image: Bitmap): Bitmap;
  readonly lockedTo: readonly Rgb[];
}

/** In OKLab, a video's shades of a body lie nearer than this to its palette, and a flame further. */
const EFFECT_DISTANCE = 0.1;
/** Without a sprite, a colour that covers this share of the first frame is the body's. */
const BODY_SHARE = 0.005;
/** The share of `colors` that an effect gets when the sprite alone has too many. */
const EFFECT_SHARE = 0.25;

/** Refuses a `body_palette` that `colors` has no room for. */
export function checkColors(options: Pick<RasterOptions, "colors" | "body_palette">): void {
  const { colors = Infinity, body_palette = [] } = options;
  if (body_palette.length <= colors) return;
  throw new InputError(
    `body_palette has ${body_palette.length} colours, but colors allows ${colors}. ` +
      "Raise --colors, or shorten body_palette.",
  );
}

/** How to bring frames to the colours that the options allow. */
export function lockColors(painted: Painted, options: RasterOptions): Lock {
  checkColors(options);
  const { palette, extra_colors, body_palette, colors: most = Infinity } = options;
  const given = Array.isArray(palette) && [...palette, ...extra_colors];
  const toGiven = given ? recoloring(painted.basis(), given) : (image: Bitmap) => image;
  if (!body_palette && most === Infinity) {
    return { repaint: toGiven, lockedTo: given || painted.lockedTo };
  }
  const { frames, sprite } = painted, basis = painted.basis();
  const choose = (part: (image: Bitmap) => Bitmap, kept: readonly Rgb[]): Rgb[] =>
    chooseColors(frames.map(part), most, chooseColors(basis.map(part), most, kept));
  if (!body_palette && !sprite) {
    const lockedTo = choose(toGiven, []), toChosen = reducing(basis.map(toGiven), lockedTo);
    return { repaint: (image) => toChosen(toGiven(image)), lockedTo };
  }

  const effects = effectColors(painted, body_palette);
  const effectIn = (image: Bitmap): Bitmap =>
    toGiven(mapPixels(image, (word) => effects.has(opaque(word)) ? word : 0));
  const body = body_palette ??
    spriteColors(toGiven(sprite!), colorsOf(...basis.map(effectIn)).length, most);
  const lockedTo = choose(effectIn, body);
  // The sprite decides where there is one, so that all its actions are repainted alike.
  const model = sprite ? [sprite] : basis;
  const toBody = (isAmong(body, model) ? reducing : recoloring)(model, body);
  const toEffect = reducing(basis.map(effectIn), lockedTo);
  const repaint = (image: Bitmap): Bitmap => {
    const result = toBody(image), pixels = packedPixels(result);
    packedPixels(toEffect(effectIn(image))).forEach((word, i) => pixels[i] = word || pixels[i]);
    return result;
  };
  return { repaint, lockedTo };
}

/** All the sprite's colours if they are few enough, and else those that stand best for them. */
function spriteColors(sprite: Bitmap, ofEffects: number, most: number): Rgb[] {
  const own = colorsOf(sprite);
  if (own.length <= most) return own;
  return chooseColors([sprite], most - Math.min(ofEffects, Math.floor(most * EFFECT_SHARE)));
}

/** The packed colours that are not the body's. */
function effectColors(painted: Painted, bodyPalette?: readonly Rgb[]): Set<number> {
  const { frames, sprite, lockedTo } = painted, basis = painted.basis();
  const body = uniqueColors([
    ...bodyPalette ?? [],
    ...sprite ? colorsOf(sprite) : mainColors(basis[0]),
  ]).map(toLab);
  // Frames that were collapsed to fixed colours have no stray shades, so any other is meant.
  const apart = lockedTo.length || !bodyPalette ? 0 : EFFECT_DISTANCE;
  return new Set(
    colorsOf(...basis, ...frames).filter((color) => {
      const lab = toLab(color);
      return body.every((own) => distance(own, lab) > apart);
    }).map(packColor),
  );
}

function isAmong(colors: readonly Rgb[], pictures: readonly Bitmap[]): boolean {
  const shown = new Set(colorsOf(...pictures).map(packColor));
  return colors.every((color) => shown.has(packColor(color)));
}

function mainColors(frame: Bitmap): Rgb[] {
  const pixels = packedPixels(frame).filter(Boolean).map(opaque);
  const areas = Map.groupBy(pixels, (word) => word);
  return colorsOf(frame)
    .filter((color) => areas.get(packColor(color))!.length >= BODY_SHARE * pixels.length);
}

function opaque(word: number): number {
  return word && (word | 0xff000000) >>> 0;
}
