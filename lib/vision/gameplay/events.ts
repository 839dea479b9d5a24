// Footsteps and hits, read from the frames alone, so that it works for every source of motion.

import { mean, median, minBy, range } from "../../base/numbers.ts";
import type { Bitmap, Box } from "../../image/bitmap.ts";
import { boundsOf, crop, unionOf } from "../../image/geometry.ts";
import { type Mask, maskOf } from "../../image/mask.ts";
import { type FrameEvent, playOrder, type Reel } from "../../image/reel.ts";
import { FEET, keepsItsBody, shapeChange, spanOf } from "../faults/gait.ts";

/** The share of the feet's outline that a stride changes. Idles reach 0.13, tiny legs give 0.22. */
export const LEAST_STRIDE = 0.2;
/** A gait changes the feet this many times as much as the upper half. Wingbeats reach 1.8. */
const FEET_OVER_TRUNK = 2;
/** Grounded feet that change this much are walking, even under a waving tail. */
const SURE_STRIDE = 0.6;
/** Figure heights by which planted feet waver in a video: a pixel in 40. */
const UNEVEN_GROUND = 0.025;
/** The share of its frames that a run is off the ground for. */
const LEAST_FLIGHT = 0.25;
/** How far a strike passes the resting outline, in figure heights. A roll gives 0.16, a spit 0.27. */
const LEAST_REACH = 0.2;
/** A reach that no gait has, in figure heights. A galloping tail gives 0.28. */
const SURE_REACH = 0.35;
/** Figure heights that a strike gains in one frame, unlike a tail that sways out. */
const LEAST_SPEED = 0.1;
/** Figure heights by which a strike widens the outline: 0.1 with a staff, and 0 in a knockback. */
const LEAST_STRETCH = 0.08;
/** The share of its reach at which a strike lands. A trail may go on a little further. */
const NEARLY = 0.75;
/** The share of its reach that an attack's last frame may keep. A death keeps it all. */
const MOST_UNRETURNED = 0.5;

/** The events that the motion suggests. A name that the reel already uses is left to its author. */
export function suggestEvents(reel: Reel): FrameEvent[] {
  const parts = reel.tags?.length
    ? reel.tags.map((tag) => ({ order: playOrder(tag), loop: tag.loop }))
    : [{ order: range(0, reel.frames.length), loop: reel.loop }];
  const found = parts.flatMap(({ order, loop }) => {
    const part = {
      frames: order.map((i) => reel.frames[i]),
      pivots: order.map((i) => reel.pivots[i]),
      offsets: reel.offsets && order.map((i) => reel.offsets![i]),
    };
    if (order.length < 2 || !keepsItsBody(part.frames)) return [];
    // The feet of a lunge that loops would pass for a stride.
    const steps = loop && !hits(part, SURE_REACH).length ? footsteps(part) : [];
    const [name, frames] = steps.length ? ["footstep", steps] : ["hit", hits(part, LEAST_REACH)];
    if (reel.events?.some((event) => event.name === name && order.includes(event.frame))) return [];
    return frames.map((i) => ({ frame: order[i], name }));
  });
  const distinct = new Map(found.map((event) => [`${event.frame} ${event.name}`, event]));
  return [...distinct.values()].sort((a, b) => a.frame - b.frame);
}

type Motion = Pick<Reel, "frames" | "pivots" | "offsets">;

/** Each frame's outline as the player sees it: from the pivot, with its travel. */
function placesOf({ frames, pivots, offsets }: Motion): Box[] {
  return frames.map((frame, i) => {
    const box = boundsOf(frame) ?? { ...pivots[i], width: 0, height: 0 };
    const { x, y } = offsets?.[i] ?? { x: 0, y: 0 };
    return { ...box, x: box.x + x - pivots[i].x, y: box.y + y - pivots[i].y };
  });
}

/** The pixels by which each frame reaches past the first, to either side. */
export function reachOf(motion: Motion): { left: number; right: number }[] {
  const places = placesOf(motion), [rest] = places;
  return places.map(({ x, width }) => ({
    left: rest.x - x,
    right: x + width - rest.x - rest.width,
  }));
}

/** The frames of a loop on which a foot comes down. */
export function footsteps(motion: Motion): number[] {
  const { frames } = motion;
  const bounds = frames.map((frame) => boundsOf(frame)!);
  const { x, width } = unionOf(bounds)!;
  const size = median(bounds.map(({ height }) => height));
  const band = (frame: Bitmap, y: number, height: number): Mask =>
    maskOf(crop(frame, { x, y, width, height }));
  const low = Math.max(2, Math.round(size * FEET));
  const feet = frames.map((frame, i) => band(frame, bounds[i].y + bounds[i].height - low, low));
  const trunks = frames.map((frame, i) => band(frame, bounds[i].y, Math.ceil(size / 2)));
  const change = (masks: Mask[]): number =>
    Math.max(...masks.map((mask) => shapeChange(masks[0], mask)));
  const stride = change(feet);
  const soles = placesOf(motion).map(({ y, height }) => y + height);
  const ground = Math.max(...soles) - UNEVEN_GROUND * size;
  const airborne = mean(soles.map((sole) => Number(sole < ground)));
  if (stride < LEAST_STRIDE) return [];
  if (airborne < LEAST_FLIGHT) {
    // A walk's heel strikes when the feet are furthest apart.
    const walks = stride >= Math.min(SURE_STRIDE, FEET_OVER_TRUNK * change(trunks));
    return walks ? peaks(feet.map(spreadOf)) : [];
  }
  // A run lands after its flight.
  return stride >= FEET_OVER_TRUNK * change(trunks) ? peaks(soles) : [];
}

function spreadOf({ width, data }: Mask): number {
  return spanOf(range(0, data.length).filter((i) => data[i]).map((i) => i % width));
}

/** The highest place of each stretch that a cycle of values spends above its middle. */
function peaks(values: readonly number[]): number[] {
  const middle = Math.min(...values) + spanOf(values) / 2;
  const at = (i: number): number => values.at(i % values.length)!;
  return range(0, values.length).filter((i) => at(i) > middle && at(i - 1) <= middle).map(
    (first) => {
      let end = first;
      while (at(end) > middle) end++;
      return minBy(range(first, end), (i) => -at(i)) % values.length;
    },
  );
}

/** A strike shoots out to one side, stretching the figure, and comes back. */
function hits(motion: Motion, leastReach: number): number[] {
  const reach = reachOf(motion);
  const size = boundsOf(motion.frames[0])!.height;
  const strikes = ([["left", "right"], ["right", "left"]] as const).flatMap(([side, other]) => {
    const far = Math.max(...reach.map((one) => one[side]));
    if (far < leastReach * size || reach.at(-1)![side] > far * MOST_UNRETURNED) return [];
    return range(1, reach.length).flatMap((frame) => {
      const { [side]: out, [other]: behind } = reach[frame];
      const speed = out - reach[frame - 1][side];
      const isStrike = out >= far * NEARLY && behind < out / 2 && speed >= LEAST_SPEED * size &&
        out + behind >= LEAST_STRETCH * size;
      return isStrike ? [{ frame, speed }] : [];
    });
  });
  return strikes.length ? [minBy(strikes, ({ speed }) => -speed).frame] : [];
}
