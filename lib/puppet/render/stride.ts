// Where a stance puts the hips, knees and feet. Short legs take longer steps than their bones
// allow, and the body rises to show them, or a walk of 16 px would not read.

import { clamp, mean, median, minBy } from "../../base/numbers.ts";
import type { Point } from "../../image/bitmap.ts";
import { RADIANS } from "../../image/points.ts";
import { withPart } from "../../image/source_map.ts";
import type { Rig } from "../autorig/mod.ts";
import { type Part, partNumber } from "../autorig/parts.ts";
import { centroidOf, runsOf, widthOf } from "../layer.ts";
import { kindOf, type PartName, twinOf } from "../parts/names.ts";
import { artOf, drawLeg, facingForward, hiddenArt, type LegArt, shaded } from "./legs.ts";
import { anglesOf, outwardOf, type ViewedAngles } from "./limbs.ts";
import { layerWith } from "./pieces.ts";
import { kept, type Placed } from "./placing.ts";

/** A share of the sprite's height. The knight shows 4 rows of leg under its tunic, and its hips are above those. */
export const SHORTEST_LEG = 0.26;
/** Shares of the height: how much leg a stride shows at least, under a hem and otherwise. */
const SHOWN = { hem: 0.09, bare: 0.18 };
/** The share of the height by which a body may rise to show its legs. 2 px are always allowed. */
const MOST_RISE = 0.1;
/** Pixels. A shorter leg lifts its foot as one of this length does, or it would never leave the floor. */
const LEAST_REACH = 5;
/** Degrees that a shin leans back before its foot points down. */
const TRAILING = 55;
/** Seen head on, a knee that comes forward hardly shortens the leg, so its lift is this much greater. */
const HEAD_ON_LIFT = 2.2;

/** The legs of a stance, and what they ask of the trunk, in whole pixels. */
export interface Stride {
  readonly legs: readonly Placed[];
  /** How far the hips are below where they are drawn. */
  readonly drop: number;
  /** How much of that is from bent or spread legs. */
  readonly bend: number;
  /** How much lower they should be than the legs have room for. */
  readonly sink: number;
  /** Seen head on, how far the body is over the foot that carries it. */
  readonly sway: number;
}

/** A leg as it stands: its look, the column of its hip and of its ankle, and the row where it shows. */
interface StandingLeg {
  readonly part: Part;
  readonly art: LegArt;
  readonly hip: number;
  readonly ankle: number;
  readonly top: number;
}

function standingOf(rig: Rig, part: Part): StandingLeg {
  const { skin } = rig, art = artOf(rig, part), top = part.pixels[0] / skin.width | 0;
  const ankleRow = Math.max(top, part.tip.y - art.footHeight);
  const ankle = part.pixels.filter((i) => (i / skin.width | 0) === ankleRow);
  const x = ankle.length ? centroidOf(skin, ankle).x : part.tip.x;
  return { part, art, top, hip: part.joint.x + 0.5, ankle: x + 0.5 };
}

/** Feet for a body that shows none, under the lowest stretch of its trunk. */
function feetUnder(rig: Rig): StandingLeg[] {
  const { height } = rig.skin, art = hiddenArt(rig);
  const trunk = layerWith(rig, rig.parts.slice(0, 1)),
    y = trunk.colors.findLastIndex(Boolean) / trunk.width | 0;
  const hem = minBy([y, y - 1, y - 2].flatMap((row) => runsOf(trunk, row)), (run) => -widthOf(run));
  const middle = (hem.left + hem.right + 1) / 2,
    apart = (art.thickness + 1) / 2 * (rig.view === "back" ? -1 : 1);
  const pairs: [PartName, number][] = rig.plan === "quadruped" && rig.sideView
    ? [["right_leg", middle - widthOf(hem) * 0.3], ["right_foreleg", middle + widthOf(hem) * 0.3]]
    : [["right_leg", middle - apart], ["left_leg", middle + apart]];
  return pairs.map(([name, x]) => {
    const joint = { x, y: height }, part = { name, pixels: [], joint, tip: joint, behind: true };
    return { part, art, hip: x, ankle: x, top: Math.min(height, y + 1) };
  });
}

/** The legs as they set out. In a stride each has a twin, and both swing about one column. */
function legsOf(rig: Rig, { striding, plane }: ViewedAngles): StandingLeg[] {
  const drawn = rig.legs.map((part) => standingOf(rig, part));
  if (!striding) return drawn;
  const seen = drawn.length ? drawn : feetUnder(rig);
  if (plane !== "side") return seen;
  return [...Map.groupBy(seen, ({ part }) => kindOf(part.name)).values()].flatMap((pair) => {
    const best = minBy(pair, ({ part }) => -part.pixels.length),
      middle = mean(pair.map(({ hip }) => hip));
    const top = Math.min(...pair.map(({ top }) => top));
    return [best.part.name, twinOf(best.part.name)].map((name) => {
      const own = pair.find(({ part }) => part.name === name) ?? best;
      // A leg that the other mostly hides is no guide to its looks.
      const { art } = own.part.pixels.length * 1.5 < best.part.pixels.length ? best : own;
      const shod = rig.plan === "quadruped" || art.thickness > rig.skin.height / 4
        ? art
        : facingForward(art);
      return {
        part: { ...own.part, name },
        art: name.startsWith("left") ? shaded(rig, shod) : shod,
        hip: middle + (own.hip - middle) * 0.45,
        ankle: middle,
        top,
      };
    });
  });
}

/** A knee and an ankle from the hip, for a leg of length 1. */
function reachOf(angles: readonly number[]): { knee: Point; ankle: Point } {
  const [knee, shin] = angles.map((a) => ({
    x: Math.sin(a * RADIANS) / 2,
    y: Math.cos(a * RADIANS) / 2,
  }));
  return { knee, ankle: { x: knee.x + shin.x, y: knee.y + shin.y } };
}

/** The legs in a stance, or nothing if it leaves them as drawn. `squash` lowers the hips. */
export function strideOf(rig: Rig, viewed: ViewedAngles, squash: number): Stride | undefined {
  const { striding, plane } = viewed, { height } = rig.skin;
  const legs = kept(rig, ["legs", striding, plane], () => legsOf(rig, viewed));
  const angles = legs.map(({ part }) => anglesOf(part, viewed) ?? [0, 0]);
  if (!legs.length || !striding && angles.flat().every((angle) => Math.abs(angle) <= 4)) return;
  const drawn = height - Math.round(median(legs.map(({ top }) => top)));
  const footHeight = Math.max(...legs.map(({ art }) => art.footHeight));
  const thickness = mean(legs.map(({ art }) => art.thickness));
  const least = Math.max(
    footHeight + 1,
    Math.round(height * (drawn && rig.plan !== "robed" ? SHOWN.bare : SHOWN.hem)),
  );
  const rise = striding
    ? clamp(least - drawn, 0, Math.max(drawn ? 2 : least, Math.round(height * MOST_RISE)))
    : 0;
  const shown = drawn + rise;
  const hidden = rig.plan === "quadruped"
    ? 1
    : Math.round(clamp(SHORTEST_LEG * height - shown, 1, shown));
  const length = Math.max(1, shown + hidden - footHeight),
    full = Math.max(length, SHORTEST_LEG * height);
  // Two thick legs need a long step to come apart. A beast's would meet under its belly.
  const apart = rig.plan === "quadruped"
    ? 1.25 * full
    : Math.min(1.8 * thickness, height / 2, rig.skin.width / 2);
  const step = striding ? Math.max(full, apart) : length;

  const reaches = angles.map(reachOf), lowest = Math.max(...reaches.map(({ ankle }) => ankle.y));
  const wanted = Math.round(full * (1 - lowest) + squash * height);
  const deepest = striding
    ? Math.min(
      Math.ceil((shown - footHeight) * 0.6),
      Math.ceil(height / (plane === "side" && rig.plan !== "quadruped" ? 12 : 25)),
    )
    : Math.floor((shown - 1) * 0.6);
  const bend = clamp(wanted, -1, Math.max(0, deepest));
  const highest = plane === "head-on" && striding ? Math.max(2, height * 0.09) : Infinity;
  const heights = reaches.map(({ ankle }) => {
    // Head on, the foot that is nearer to the viewer is lower in the picture.
    const nearer = plane === "head-on" ? ankle.x * (rig.view === "back" ? -0.15 : 0.15) : 0;
    return Math.max(full, LEAST_REACH) * (lowest - ankle.y - nearer) *
      (plane === "head-on" && striding ? HEAD_ON_LIFT : 1);
  });
  const mostLift = clamp(shown - bend - footHeight / 2, 1, highest);
  const lifts = heights.map((one) => Math.round(clamp(one - Math.min(...heights), 0, mostLift)));
  const carrier = legs[lifts.indexOf(0)], middle = mean(legs.map(({ hip }) => hip));
  const leans = striding && plane === "head-on" && Math.max(...lifts) > 1 && height >= 20;
  const sway = leans ? Math.sign(carrier.hip - middle) : 0, drop = bend - rise;

  const placed = legs.map((leg, n): Placed => {
    const { part, art } = leg, { knee: k, ankle: a } = reaches[n];
    const way = plane === "side" ? 1 : plane === "out" ? outwardOf(rig, part) : 0;
    // The trunk is drawn where the sprite has it, so the legs are put back by what it moves.
    const x = (striding || !way ? leg.ankle : leg.hip) + way * step * a.x - sway;
    const half = art.rows.at(-1)!.length / 2;
    const ankle = { x: Math.round(x - half) + half, y: height - drop - lifts[n] - art.footHeight };
    // A stub steps whole, or it would be smeared along the floor.
    const lean = length < art.thickness ? length * 0.7 : Infinity;
    const hip = { x: ankle.x - clamp(ankle.x - leg.hip, -lean, lean), y: leg.top - hidden };
    const knee = {
      x: (hip.x + ankle.x) / 2 + way * length * (k.x - a.x / 2),
      y: (hip.y + ankle.y) / 2 + length * (k.y - a.y / 2) * Math.abs(way),
    };
    const trails = plane === "side" && angles[n][1] < -TRAILING && lifts[n] > art.footHeight / 2 &&
      length > art.thickness;
    const pose = { hip, knee, ankle, trails, hidden: Math.min(0.9, hidden / length) };
    const [joint, bent, tip] = [hip, knee, ankle].map(({ x, y }) => ({ x: x - 0.5, y }));
    // A far leg may be drawn after the near one, so its source does not tell which it is.
    const cel = drawLeg(art, pose), label = partNumber(part.name);
    cel.sources.forEach((word, i) => cel.sources[i] = word && withPart(word, label));
    return { part, cel, joint, knee: bent, tip, turn: 0 };
  });
  return { legs: placed, drop, bend, sink: striding ? 0 : Math.max(0, wanted - bend), sway };
}
