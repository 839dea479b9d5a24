import { InputError } from "../../../base/errors.ts";
import { mean, minBy, range } from "../../../base/numbers.ts";
import {
  brightness,
  centroidOf,
  colorAt,
  type Layer,
  only,
  pixelsWhere,
  pointOf,
  runsOf,
  widthOf,
} from "../../layer.ts";
import type { Beat, Scene } from "../../pose.ts";
import {
  type Cel,
  fitted,
  merged,
  moved,
  paintCel,
  restCel,
  showing,
  trim,
} from "../../render/cel.ts";
import { rotateAbout } from "../../render/warp.ts";
import type { Rig } from "../../autorig/mod.ts";

/** A door is at least this many times as tall as wide. A chest is about square, or wider. */
const DOOR_SHAPE = 1.2;

/** The share of its box that a chest or a door fills. A round coin fills 0.79. */
const BOXY = 0.82;

/** The darkest colour, for the inside, and a dark one from the body, for the lid's lining. */
function insideColors({ colors }: Layer): { dark: number; lining: number } {
  const tones = colors.filter(Boolean).sort((a, b) => brightness(a) - brightness(b));
  const lighter = tones.filter((tone) => brightness(tone) > brightness(tones[0]) + 25);
  return { dark: tones[0], lining: lighter[lighter.length >> 3] ?? tones[0] };
}

/** Whether a pixel lies at least `depth` pixels inside the sides and the top of the drawing. */
function isInside(skin: Layer, x: number, y: number, depth: number): boolean {
  const slant = depth - 1;
  return [[0, 0], [-depth, 0], [depth, 0], [0, -depth], [-slant, -slant], [slant, -slant]]
    .every(([dx, dy]) => colorAt(skin, x + dx, y + dy));
}

/** The leaf swings inward, on the side away from its handle, and the frame stays. */
function door(rig: Rig): Beat[] {
  const { skin } = rig, { width, height } = skin, { dark } = insideColors(skin);
  const frame = Math.max(1, Math.round(width * 0.15)), span = width - 2 * frame;
  const inLeaf = (x: number, y: number): boolean => isInside(skin, x, y, frame);
  const waist = pixelsWhere(skin).map((i) => pointOf(skin, i))
    .filter(({ x, y }) => inLeaf(x, y) && Math.abs(y / height - 0.55) < 0.15);
  const handle = waist.length
    ? minBy(waist, ({ x, y }) => -brightness(colorAt(skin, x, y))).x
    : width;
  const flip = (x: number): number => handle < width / 2 ? width - 1 - x : x;
  const ajar = (share: number): Cel =>
    paintCel(restCel(rig), (u, v) => {
      const x = Math.floor(u), y = Math.floor(v), shown = Math.max(1, Math.round(span * share));
      if (!inLeaf(x, y)) return colorAt(skin, x, y);
      const along = (flip(x) - frame + 0.5) / shown,
        source = flip(frame + Math.floor(along * span));
      // The far edge of the leaf recedes, so it clears the floor.
      const raised = Math.round(along * (1 - share) * height * 0.08);
      return along < 1 && y + raised < height && inLeaf(source, y)
        ? colorAt(skin, source, y + raised)
        : dark;
    });
  return [[0.85, 2], [0.65, 1], [0.42, 1], [0.15, 2], [0.25, 4]]
    .map(([share, hold]) => showing(hold, ajar(share)));
}

/** The first row under the lid: the darkest line across the upper middle. */
function seamOf(skin: Layer): number {
  const { width, height } = skin;
  const tone = (y: number): number =>
    mean(range(0, width).map((x) => brightness(colorAt(skin, x, y))));
  const rows = range(Math.floor(height * 0.28), Math.ceil(height * 0.6));
  return minBy(rows, (y) => tone(y) + 40 * Math.abs(y / height - 0.42));
}

/** Whether the bright metal along the seam lies to the front, as a lock does in profile. */
function locksAhead(skin: Layer, seam: number): boolean {
  const band = pixelsWhere(skin, (_, y) => Math.abs(y - seam) <= skin.height / 6);
  const tone = (i: number): number => brightness(skin.colors[i]);
  const brightest = tone(minBy(band, (i) => -tone(i)));
  return centroidOf(skin, band.filter((i) => tone(i) >= brightest * 0.9)).x > skin.width * 0.75;
}

/** The lid flies up, overshoots and settles: away from the viewer, or in profile about its rear. */
function chest(rig: Rig, { room, manner: { size } }: Scene): Beat[] {
  const { skin } = rig, { width } = skin, rest = restCel(rig), seam = seamOf(skin);
  const { dark, lining } = insideColors(skin), profile = rig.sideView && locksAhead(skin, seam);
  const lid = trim(only(rest, (i) => i < (seam + 1) * width)),
    box = only(rest, (i) => i >= seam * width);
  const { left, right } = minBy(runsOf(skin, seam), (run) => -widthOf(run));
  const tipped = (degrees: number): Cel[] => {
    if (profile) return [rotateAbout(lid, { x: left + 1, y: seam + 0.5 }, -degrees * 0.8)];
    const angle = degrees * Math.PI / 180, gap = Math.round(lid.height * 1.15 * Math.sin(angle));
    const front = Math.max(2, Math.round(lid.height * Math.cos(angle))),
      edge = Math.max(1, Math.round(width / 20));
    const inside = paintCel(
      { x: left, y: seam - gap, width: right - left + 1, height: gap },
      (x, y) => {
        const inset = Math.min(x - left, right + 1 - x);
        if (inset < edge) return colorAt(skin, left, seam);
        if (inset < 2 * edge) return colorAt(skin, Math.floor(x), seam - 2 * edge) || lining;
        return inset < 3 * edge || y > seam - gap * 0.4 ? dark : lining;
      },
    );
    const outside = paintCel(
      { x: lid.x, y: seam + 1 - front, width: lid.width, height: front },
      (x, y) => {
        const row = (Math.floor(y) - seam - 1 + front) * (lid.height - 1) / (front - 1);
        return colorAt(lid, Math.floor(x) - lid.x, Math.round(row));
      },
    );
    return [inside, moved(outside, 0, gap)];
  };
  const opened = (degrees: number): Cel =>
    fitted(
      room,
      (strength) =>
        strength ? trim(merged([...tipped(Math.min(85, degrees * size) * strength), box])) : rest,
    );
  return [[10, 2], [22, 1], [42, 1], [70, 2], [50, 1], [56, 4]]
    .map(([degrees, hold]) => showing(hold, opened(degrees)));
}

/** A chest lifts its lid, and a door swings in its frame. Both stay open. */
export function opening(rig: Rig, scene: Scene): Beat[] {
  const { skin } = rig, { width, height } = skin;
  if (Math.min(width, height) < 6 || pixelsWhere(skin).length < width * height * BOXY) {
    throw new InputError(
      "The built-in puppet opens only a chest or a door: a shut, box-like shape of 6 px or more. " +
        "For anything else, draw it open and give that as --to, which needs Wan.",
    );
  }
  return [
    showing(3, restCel(rig)),
    ...height >= width * DOOR_SHAPE ? door(rig) : chest(rig, scene),
  ];
}
