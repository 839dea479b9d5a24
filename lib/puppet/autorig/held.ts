import { clamp, median, minBy, range, sum } from "../../base/numbers.ts";
import { type Point, unpackColor } from "../../image/bitmap.ts";
import { longerSide } from "../../image/geometry.ts";
import { gap } from "../../image/points.ts";
import type { Traits } from "../description.ts";
import {
  brightness,
  centroidOf,
  colorAt,
  type Layer,
  pixelsWhere,
  pointOf,
  regionsWhere,
} from "../layer.ts";
import { touching } from "./parts.ts";
import { among, around, boxOf, colorGap, depthsOf, foreignShare, withCutOff } from "./shape.ts";

/** A thing in a hand, with the fingers that are drawn over it. */
export interface Held {
  readonly pixels: readonly number[];
  readonly grip: Point;
  /** Those of its pixels that lie across the body, where they hide the arms. */
  readonly across?: readonly number[];
}

/** A figure's shape, divided into thick masses and the slim things that stand out of them. */
interface Silhouette {
  readonly layer: Layer;
  readonly depths: Float32Array;
  /** Half the width of the thickest thing that counts as slim, in pixels. */
  readonly radius: number;
  readonly isSlim: (i: number) => boolean;
  readonly middle: Point;
}

/** A straight stretch of drawn pixels. */
interface Shaft {
  readonly line: readonly number[];
  /** Radians from upright. */
  readonly angle: number;
  readonly score: number;
}

/** The free length of the shortest thing found, as a share of the height: a dagger's blade. */
const SHORTEST = 0.24;
/** The heights at which a hand holds things, as shares from the top. Ears and horns are higher. */
const HAND_HEIGHTS = [0.33, 0.86] as const;
/** The likeliest of those heights. */
const HAND = 0.62;

function silhouetteOf(layer: Layer): Silhouette {
  const depths = depthsOf(layer), deepest = depths.reduce((a, b) => Math.max(a, b), 0);
  const radius = Math.min(Math.max(2.5, layer.height * 0.11), deepest * 0.62);
  const isMass = around(layer, (i) => depths[i] > radius, radius + 0.9);
  const middle = centroidOf(layer, pixelsWhere(layer).filter(isMass));
  return { layer, depths, radius, isSlim: (i) => !isMass(i), middle };
}

/** The straight stretches that run free of the body for long, the best first. */
function findShafts({ layer, depths, isSlim }: Silhouette): Shaft[] {
  const { width, height } = layer, stride = Math.ceil(height / 96), shafts: Shaft[] = [];
  const reach = Math.ceil(Math.hypot(width, height) / 2);
  for (const angle of range(-11, 13).map((n) => n * Math.PI / 24)) {
    const [dx, dy] = [Math.sin(angle), -Math.cos(angle)];
    for (let offset = -reach; offset <= reach; offset += stride) {
      let line: number[] = [], free = 0, centred = 0;
      for (let along = -reach; along <= reach + stride; along += stride) {
        const x = Math.round((width >> 1) + along * dx - offset * dy);
        const y = Math.round((height >> 1) + along * dy + offset * dx), i = y * width + x;
        if (colorAt(layer, x, y)) {
          line.push(i);
          if (isSlim(i)) [free, centred] = [free + stride, centred + stride * Math.sqrt(depths[i])];
        } else if (line.length) {
          if (free >= Math.max(5, height * SHORTEST) && free >= line.length * stride * 0.6) {
            shafts.push({ line, angle, score: centred * (angle ? 1 : 1.15) });
          }
          [line, free, centred] = [[], 0, 0];
        }
      }
    }
  }
  return shafts.sort((a, b) => b.score - a.score);
}

/** The whole thing around a shaft, if it is held as a sword or a staff is. */
function thingAround(
  silhouette: Silhouette,
  { line, angle }: Shaft,
  sideView: boolean,
): Held | undefined {
  const { layer, depths, isSlim, middle } = silhouette, { width, height } = layer;
  const free = line.filter(isSlim), origin = centroidOf(layer, free);
  const [dx, dy] = [Math.sin(angle), -Math.cos(angle)], upright = Math.abs(angle) < 0.5;
  const along = (i: number): number =>
    (i % width - origin.x) * dx + ((i / width | 0) - origin.y) * dy;
  const outward = Math.sign((origin.x - middle.x) * -dy + (origin.y - middle.y) * dx) || 1;
  const across = (i: number): number =>
    outward * ((i % width - origin.x) * -dy + ((i / width | 0) - origin.y) * dx);
  const half = median(free.map((i) => depths[i])) - 0.4;
  const [from, to] = [along(free[0]) - 1, along(free.at(-1)!) + 1];
  const shaft = pixelsWhere(
    layer,
    (_x, _y, i) => Math.abs(across(i)) <= half && along(i) >= from && along(i) <= to,
  );
  const outer = withCutOff(layer, shaft), isOuter = among(layer, outer);
  // A guard or a gem reaches as far towards the body as it does away from it.
  const inner = pixelsWhere(layer, (x, y, i) => {
    if (isOuter(i) || !isSlim(i) || across(i) > 0 || -across(i) > silhouette.radius + 1) {
      return false;
    }
    const step = 2 * across(i) * outward,
      u = Math.round(x + step * dy),
      v = Math.round(y - step * dx);
    return !!colorAt(layer, u, v) && isOuter(v * width + u);
  });
  const pixels = withCutOff(layer, [...outer, ...inner]), own = among(layer, pixels);
  const seam = among(layer, touching(layer, pixels, (i) => !own(i)));
  const contacts = regionsWhere(layer, seam).map((region) => ({
    ...region,
    at: centroidOf(layer, region.pixels),
  }));
  if (!contacts.length || pixels.length > pixelsWhere(layer).length * 0.45) return undefined;
  const contact = minBy(contacts, ({ at }) => Math.abs(at.y - height * HAND));
  const t = (contact.at.x - origin.x) * dx + (contact.at.y - origin.y) * dy;
  const grip = { x: origin.x + t * dx, y: origin.y + t * dy }, box = boxOf(layer, pixels);
  if (grip.y < height * HAND_HEIGHTS[0] || grip.y > height * HAND_HEIGHTS[1]) return undefined;
  if (sum(contacts.map(({ pixels }) => pixels.length)) > (to - from) * 0.75) return undefined;
  // What grows from the back and ends there is a tail.
  const rooted = Math.min(t - from, to - t) < (to - from) * 0.3;
  if (sideView && grip.x < middle.x && rooted && width > height * 0.9) return undefined;
  if (upright && grip.y - box.y >= height * SHORTEST) return { pixels, grip };
  return pointedThing(layer, pixels, grip);
}

/** A blade that carries on the line of the arm is told from it only by its colours. */
function pointedThing(layer: Layer, limb: readonly number[], root: Point): Held | undefined {
  const { height } = layer, reach = (i: number): number => gap(pointOf(layer, i), root);
  const far = minBy(limb, (i) => -reach(i));
  if (reach(far) < height * 0.33 || pointOf(layer, far).y > height * 0.93) return undefined;
  const start = range(0, 5).map((n) => n * reach(far) / 10).find((least) =>
    foreignShare(
      layer,
      limb.filter((i) => reach(i) >= least && reach(i) < least + reach(far) / 4),
    ) > 0.3
  );
  const pixels = limb.filter((i) => reach(i) >= (start ?? Infinity));
  if (!pixels.length || foreignShare(layer, pixels) < 0.45) return undefined;
  return { pixels, grip: centroidOf(layer, pixels.filter((i) => reach(i) < start! + 2)) };
}

/** A heavy head in colours of its own on a level handle, which may run on across the body. */
function findHammer({ layer, depths, radius }: Silhouette): Held | undefined {
  const { height } = layer;
  const [body, ...masses] = regionsWhere(layer, (i) => depths[i] > radius);
  for (const mass of masses) {
    const at = centroidOf(layer, mass.pixels), side = at.x < body.x ? -1 : 1;
    const [from, to] = side < 0 ? [mass.x + mass.width, body.x] : [body.x + body.width, mass.x];
    const y = Math.round(at.y);
    if (from >= to || y < height * HAND_HEIGHTS[0] || mass.pixels.length < 4) continue;
    const links = range(from, to).map((x) => {
      const end = (step: number): number =>
        range(0, height + 1).findIndex((n) => !colorAt(layer, x, y + n * step));
      return { x, top: y - end(-1) + 1, bottom: y + end(1) - 1 };
    });
    const { x: cut, top, bottom } = minBy(links, (link) => link.bottom - link.top);
    if (bottom < top || bottom - top >= Math.max(4, height / 6)) continue;
    const handle = pixelsWhere(layer, (x, v) => x === cut && v >= top && v <= bottom);
    const head = withCutOff(layer, handle);
    if (head.length === handle.length || foreignShare(layer, head) < 0.35) continue;
    const row = (top + bottom) >> 1, far = side < 0 ? body.x + body.width - 1 : body.x;
    const pokesOut = range(top, bottom + 1).some((v) =>
      colorAt(layer, far - side * Math.ceil(radius + 1), v)
    );
    const wood = colorAt(layer, cut, row), columns = range(body.x, body.x + body.width);
    const runsOn = columns.filter((x) =>
      range(top, bottom + 1).some((v) =>
        colorGap(colorAt(layer, x, v), wood) < 30
      )
    ).length > columns.length * 0.7;
    if (!pokesOut && !runsOn) return { pixels: head, grip: { x: cut, y: row } };
    const rest = pixelsWhere(layer, (x, v) => {
      const beyond =
        (clamp(x, body.x - radius - 2, body.x + body.width + radius + 1) - x) * side > 0;
      return (cut - x) * side > 0 &&
        (v >= top && v <= bottom || beyond && Math.abs(v - row) <= radius);
    });
    return {
      pixels: [...head, ...rest],
      grip: { x: body.x + body.width / 2, y: row },
      across: rest,
    };
  }
}

/** No more shafts than this are tried, as most are the same thing at a slightly different slant. */
const MOST_TRIES = 5;

/** The likeliest sword, staff, flagpole or hammer that a figure holds. */
export function findHeld(layer: Layer, sideView: boolean, traits: Traits): Held | undefined {
  const silhouette = silhouetteOf(layer),
    hammer = traits.shielded ? undefined : findHammer(silhouette);
  const thing = hammer ?? findShaft(silhouette, sideView);
  if (traits.armed === undefined || traits.shoots) return thing;
  // With a description to go by, a short thing in the body's own colours is an arm.
  const isLong = thing && longerSide(boxOf(layer, thing.pixels)) > layer.height * 0.6;
  if (traits.polearm) return isLong ? thing : undefined;
  const isForeign = thing && foreignShare(layer, thing.pixels) > (traits.armed ? 0.4 : 0.65);
  if (isForeign || isLong) return thing;
  if (!traits.armed) return undefined;
  // A slim sword is mostly outline and hand. Its steel shows what it is, but not where it is held.
  const blade = findBlade(silhouette);
  return thing && blade?.pixels.every(among(layer, thing.pixels)) ? thing : blade ?? thing;
}

/** The longest streak of steel at the height of a hand, even if it lies across the body. */
function findBlade({ layer, depths }: Silhouette): Held | undefined {
  const { width, height, colors } = layer;
  const isSteel = (i: number): boolean => {
    const rgb = unpackColor(colors[i]);
    return i > height * HAND_HEIGHTS[0] / 2 * width && brightness(colors[i]) > 115 &&
      Math.max(...rgb) - Math.min(...rgb) < 62;
  };
  const blades = regionsWhere(layer, isSteel).map(({ pixels }) => {
    const points = [...pixels].map((i) => pointOf(layer, i)), middle = centroidOf(layer, pixels);
    const from = minBy(points, (at) => -gap(at, middle)),
      to = minBy(points, (at) => -gap(at, from));
    return { pixels, middle, ends: [from, to], length: gap(from, to) };
  }).filter(({ pixels, length, middle }) =>
    length >= height * SHORTEST * 0.8 && pixels.length <= length ** 2 / 2.5 &&
    middle.y > height * 0.25
  );
  if (!blades.length) return undefined;
  const { pixels, ends, middle, length } = minBy(blades, ({ length }) => -length);
  // A hand lies beyond the grip. If something lies beyond both ends, the blade points forward.
  const isFree = ({ x, y }: Point): boolean => {
    const far = Math.max(2.5, height / 14) / (length / 2);
    const at = { x: x + (x - middle.x) * far, y: y + (y - middle.y) * far };
    return !pixelsWhere(layer, (x, y, i) => gap({ x, y }, at) <= 1.6 && !isSteel(i)).length;
  };
  const own = among(layer, pixels), isNear = around(layer, own, 1), inks = new Set(layer.inks);
  const whole = pixelsWhere(layer, (_x, _y, i) => own(i) || isNear(i) && inks.has(colors[i]));
  // An upright blade has no forward end, and is held at the one nearer the height of a hand.
  const isUpright = Math.abs(ends[0].x - ends[1].x) < length / 4;
  const offHand = ({ x, y }: Point): number => isUpright ? Math.abs(y - height * HAND) : x;
  return {
    pixels: whole,
    grip: minBy(ends, (end) => isFree(end) ? width + height : offHand(end)),
    across: whole.filter((i) => depths[i] > 2),
  };
}

function findShaft(silhouette: Silhouette, sideView: boolean): Held | undefined {
  const { layer } = silhouette;
  let shafts = findShafts(silhouette);
  for (let tries = 0; tries < MOST_TRIES && shafts.length; tries++) {
    const thing = thingAround(silhouette, shafts[0], sideView);
    if (thing) return thing;
    const tried = around(layer, among(layer, shafts[0].line), silhouette.radius);
    shafts = shafts.filter(({ line }) => line.filter(tried).length < line.length * 0.7);
  }
}
