import { InputError } from "../../../base/errors.ts";
import { range } from "../../../base/numbers.ts";
import { colorAt, type Layer, only, runsOf, widthOf } from "../../layer.ts";
import type { Beat, Scene } from "../../pose.ts";
import {
  type Cel,
  fitted,
  grown,
  merged,
  paintCel,
  restCel,
  showing,
  trim,
} from "../../render/cel.ts";
import type { Rig } from "../../autorig/mod.ts";

const BEATS = 8;

/** A pole is at most this share of the width. A tree's trunk passes too, but stands in the middle. */
const POLE_WIDTH = 0.3;

/** The first and last column of an upright pole that carries cloth to one side. */
export function findPole(skin: Layer): { left: number; right: number } | undefined {
  const { width, height } = skin;
  const tall = range(0, width).filter((x) =>
    range(0, height).filter((y) => colorAt(skin, x, y)).length >= height * 0.85
  );
  const left = tall[0], right = tall.at(-1)!;
  const aside = right < width * 0.4 || left > width * 0.6;
  // Under the cloth the pole is bare, which tells a flag from a figure that holds a staff.
  const bare = range(height >> 1, height).filter((y) =>
    runsOf(skin, y).every((run) => run.left >= left - 1 && run.right <= right + 1)
  );
  const isPole = aside && right - left < width * POLE_WIDTH && bare.length >= height / 8;
  return isPole ? { left, right } : undefined;
}

/** The last row of the bar that a banner hangs from: it is at the very top, and wider than all else. */
function findBar(skin: Layer): number | undefined {
  const { width, height } = skin;
  const widths = range(0, height).map((y) => Math.max(0, ...runsOf(skin, y).map(widthOf)));
  const bar = widths.lastIndexOf(width);
  return bar >= 0 && bar < height / 6 ? bar : undefined;
}

/** A wave that grows from 0 at the fixed end to `reach` pixels at the free one, where `far` is 1. */
function ripple(far: number, beat: number, reach: number, waves: number): number {
  return Math.round(
    reach * Math.max(0, far) ** 0.6 * Math.sin(2 * Math.PI * (waves * far - beat / BEATS)),
  );
}

/** Whole columns of a flag slide up and down. The pole and its foot stay as drawn. */
function flag(rig: Rig, pole: { left: number; right: number }, beat: number, size: number): Cel {
  const { skin } = rig, rest = restCel(rig), way = pole.left < skin.width / 2 ? 1 : -1;
  const hoist = way > 0 ? pole.right : pole.left, length = way > 0 ? skin.width - 1 - hoist : hoist;
  const out = (x: number): number => (x - hoist) * way;
  const flies = range(0, skin.height).filter((y) => colorAt(skin, hoist + way * (length >> 1), y));
  const hem = flies.find((y) => !flies.includes(y + 1)) ?? skin.height;
  const foot = range(hem + 1, skin.height).find((y) => !colorAt(skin, hoist + 2 * way, y));
  const isCloth = (i: number): boolean =>
    out(i % skin.width) > 0 && i < (foot ?? skin.height) * skin.width;
  const cloth = only(rest, isCloth), reach = Math.max(1.3, length * 0.1) * size;
  const rippled = paintCel(grown(rest, Math.ceil(reach)), (u, v) => {
    const x = Math.floor(u);
    return colorAt(cloth, x, Math.floor(v) - ripple((out(x) - 1) / length, beat, reach, 1));
  });
  return trim(merged([rippled, only(rest, (i) => !isCloth(i))]));
}

/** Whole rows slide sideways: below the bar of a banner, or else above the foot of a plant. */
function swaying(rig: Rig, beat: number, size: number): Cel {
  const { skin } = rig, { height } = skin;
  const bar = findBar(skin), hangs = bar !== undefined;
  const reach = Math.max(1.3, height * 0.06) * size;
  // The lowest third of a plant is its pot or its trunk.
  const far = (y: number): number =>
    hangs ? (y - bar - 1) / (height - bar) : 1 - y / (height * 0.7);
  return paintCel(grown(restCel(rig), Math.ceil(reach)), (u, v) => {
    const y = Math.floor(v);
    return colorAt(skin, Math.floor(u) - ripple(far(y), beat, reach, hangs ? 0.7 : 0.25), y);
  });
}

/** A wave runs through a flag, a hanging banner or a plant, away from where it is fixed. */
export function waving(rig: Rig, { room, manner: { size } }: Scene): Beat[] {
  const pole = findPole(rig.skin);
  // A pole or a swallow's tail can pass for legs, so the shape counts before the body plan.
  if (!pole && findBar(rig.skin) === undefined && !/object|blob|plant/.test(rig.plan)) {
    throw new InputError(
      'The built-in puppet acts "wave" only with a flag, a banner or a plant. Try "wobbles", or give ' +
        "--rig plan=object if this is one. A waving hand needs Wan.",
    );
  }
  const draw = (beat: number, reach: number): Cel =>
    pole ? flag(rig, pole, beat, reach) : swaying(rig, beat, reach);
  return range(0, BEATS).map((beat) =>
    showing(pole ? 1 : 2, fitted(room, (strength) => draw(beat, size * strength)))
  );
}
