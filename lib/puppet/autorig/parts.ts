import { minBy } from "../../base/numbers.ts";
import type { Point } from "../../image/bitmap.ts";
import { gap } from "../../image/points.ts";
import { centroidOf, type Layer, NEIGHBOURS, pointOf } from "../layer.ts";
import { PART_NAMES, type PartMap, type PartName } from "../parts/names.ts";
import { among, around } from "./shape.ts";

/** Where a body is seen from. In a side view it faces right. */
export const VIEWS = ["side", "front", "back", "top-down"] as const;
export type View = typeof VIEWS[number];

/**
 * The legs. Right and left are the figure's own: facing right or facing us, its right side is at
 * the left of the picture. A four-legged animal's hind legs are `right_leg` and `left_leg`.
 */
export const LEGS = [
  "right_leg",
  "left_leg",
  "right_foreleg",
  "left_foreleg",
  "right_middle_leg",
  "left_middle_leg",
] as const;

/** One piece of the cut-out puppet. No two share a pixel, and together they are the sprite. */
export interface Part {
  readonly name: PartName;
  /** Indices into the skin, ascending. Never empty. */
  readonly pixels: readonly number[];
  /** The point that it turns about: a shoulder, a hip, the neck, the grip. */
  readonly joint: Point;
  /** Its far end: a hand, a sole, the point of a sword. */
  readonly tip: Point;
  /** The part that carries it. The trunk and the shadow have none. */
  readonly parent?: PartName;
  /** It is drawn before the trunk, which hides it where they overlap. */
  readonly behind: boolean;
  /** The colours that its layer has under other parts, by index, where the artist drew them. */
  readonly covered?: ReadonlyMap<number, number>;
}

/** A part's number in a frame's map, where 0 is none. */
export function partNumber(name?: PartName): number {
  return name ? PART_NAMES.indexOf(name) + 1 : 0;
}

/** Points that are known, by part. The others are worked out from where parts touch. */
export type Joints = Partial<Record<PartName, Point>>;

/** The pixels of each part that has any. */
export function pixelsByName(skin: Layer, names: PartMap): Map<PartName, number[]> {
  const all = new Map<PartName, number[]>(PART_NAMES.map((name) => [name, []]));
  skin.colors.forEach((color, i) => color && all.get(names[i] ?? "trunk")!.push(i));
  return new Map([...all].filter(([, pixels]) => pixels.length));
}

/** The pixels that share a side with a drawn pixel which passes a test. */
export function touching(
  { width, colors }: Layer,
  pixels: readonly number[],
  test: (i: number) => boolean,
): number[] {
  return pixels.filter((i) =>
    NEIGHBOURS.some(([dx, dy]) => {
      const x = i % width + dx, near = i + dy * width + dx;
      return x >= 0 && x < width && colors[near] && test(near);
    })
  );
}

/** The middle of the pixels that score within `depth` of the highest. */
function endOf(
  skin: Layer,
  pixels: readonly number[],
  score: (point: Point) => number,
  depth = 0,
): Point {
  const scores = pixels.map((i) => score(pointOf(skin, i)));
  const best = scores.reduce((a, b) => Math.max(a, b));
  return centroidOf(skin, pixels.filter((_, n) => scores[n] >= best - depth));
}

/** Where a part hangs from its parent. */
function jointOf(skin: Layer, names: PartMap, name: PartName, own: number[], to: PartName): Point {
  if (name === "shadow") return centroidOf(skin, own);
  if (name === "trunk") return endOf(skin, own, ({ y }) => y, 1);
  if (name.endsWith("leg")) return endOf(skin, own, ({ y }) => -y);
  const seam = [
    // A head that is sunk between the shoulders covers them.
    touching(
      skin,
      own,
      (i) => (names[i] ?? "trunk") === to || name.endsWith("arm") && names[i] === "head",
    ),
    touching(skin, own, (i) => names[i] !== name),
  ].find(({ length }) => length);
  if (!seam) return centroidOf(skin, own);
  // An arm or a cape may lie against the trunk all the way down, but it hangs from the top.
  const hangs = name.endsWith("arm") || name === "cloth";
  return hangs ? endOf(skin, seam, ({ y }) => -y, skin.height / 16) : centroidOf(skin, seam);
}

function tipOf(skin: Layer, name: PartName, own: number[], joint: Point): Point {
  if (name.endsWith("leg")) return endOf(skin, own, ({ y }) => y);
  if (name === "trunk" || name === "head") {
    return { ...endOf(skin, own, ({ y }) => -y), x: joint.x };
  }
  const reach = (point: Point): number => gap(point, joint);
  const far = pointOf(skin, minBy(own, (i) => -reach(pointOf(skin, i))));
  const along = ({ x, y }: Point): number =>
    ((x - joint.x) * (far.x - joint.x) + (y - joint.y) * (far.y - joint.y)) / (reach(far) || 1);
  return endOf(skin, own, along, reach(far) / 5);
}

/** What carries a part. A held thing is in the nearest hand, and anything else hangs from the trunk. */
function carrierOf(skin: Layer, name: PartName, all: Map<PartName, number[]>): PartName {
  if (!name.endsWith("held")) return "trunk";
  const isNear = around(skin, among(skin, all.get(name)!), Math.max(2, skin.height / 12));
  const contact = (arm: PartName): number => all.get(arm)?.filter(isNear).length ?? 0;
  const arm = minBy(["right_arm", "left_arm"] as const, (arm) => -contact(arm));
  return contact(arm) ? arm : "trunk";
}

/** `isAhead` says that the part hangs from the front half of the trunk. */
function isBehind(name: PartName, view: View, isAhead: boolean): boolean {
  if (name === "shadow" || name.endsWith("leg")) return true;
  if (name === "cloth" || name === "tail" || name.endsWith("wing")) return view !== "back";
  if (name.endsWith("held") && view === "back") return true;
  // Seen from three quarters, the arm at the back is the near one, whichever hand it ends in.
  return view === "side" && name === "left_arm" && isAhead;
}

/** The parts that a map names, each after its parent. */
export function partsOf(skin: Layer, names: PartMap, view: View, joints: Joints = {}): Part[] {
  const all = pixelsByName(skin, names), middle = centroidOf(skin, all.get("trunk") ?? []).x;
  const parts = [...all].map(([name, pixels]): Part => {
    const carrier = carrierOf(skin, name, all);
    const joint = joints[name] ?? jointOf(skin, names, name, pixels, carrier);
    const parent = name === "trunk" || name === "shadow" ? undefined : carrier;
    const tip = tipOf(skin, name, pixels, joint);
    return { name, pixels, joint, tip, parent, behind: isBehind(name, view, joint.x > middle) };
  });
  // An arm that holds something ends at the grip, and is on the same side of the trunk.
  return parts.map((part) => {
    const held = part.name.endsWith("arm") && parts.find(({ parent }) => parent === part.name);
    return held ? { ...part, tip: held.joint, behind: held.behind } : part;
  });
}
