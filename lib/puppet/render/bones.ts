// Turns pieces about their joints. Angles are degrees clockwise, and points are pixels' indices.

import { clamp } from "../../base/numbers.ts";
import type { Box, Point } from "../../image/bitmap.ts";
import { gap, minus, plus, RADIANS, rounded, turned } from "../../image/points.ts";
import { colorAt, plot } from "../layer.ts";
import type { Bone } from "../pose.ts";
import { boxAround, type Cel, emptyCel, grown, moved, stackCel, trim } from "./cel.ts";
import { rotateAbout, warp } from "./warp.ts";

export const shifted = (cel: Cel, by: Point): Cel => moved(cel, by.x, -by.y);

export function lengthOf({ joint, tip }: Bone): number {
  return gap(tip, joint);
}

/** A bone with each of its points moved. */
export function boneAt({ joint, knee, tip }: Bone, place: (point: Point) => Point): Bone {
  return { joint: place(joint), knee: knee && place(knee), tip: place(tip) };
}

/** The point halfway along a bone. */
export function middleOf({ joint, tip }: Bone): Point {
  return { x: (joint.x + tip.x) / 2, y: (joint.y + tip.y) / 2 };
}

/** How far a bone is from hanging straight, in degrees towards the right. */
export function hangOf({ joint, tip }: Bone): number {
  return Math.atan2(tip.x - joint.x, tip.y - joint.y) / RADIANS;
}

/** The nearest angle at which pixels turn well. Within `slack` of a right angle, they stay exact. */
export function snapped(degrees: number, slack: number): number {
  const square = 90 * Math.round(degrees / 90);
  return (Math.abs(degrees - square) < slack ? square : 7.5 * Math.round(degrees / 7.5)) || 0;
}

/** A rigid piece turned whole about the pixel at its joint. */
export function turnedWhole(cel: Cel, joint: Point, degrees: number): Cel {
  return rotateAbout(cel, plus(rounded(joint), { x: 0.5, y: 0.5 }), degrees);
}

/** A box that holds a cel wherever the segments take it. */
function reachOf({ x, y, width, height }: Cel, segments: readonly Segment[]): Box {
  const corners = [x, x + width].flatMap((x) => [y, y + height].map((y) => ({ x, y })));
  const taken = segments.flatMap((segment) => corners.map((corner) => carried(segment, corner)));
  return grown(boxAround(...taken), 1);
}

/** A soft piece whose root stays, and which turns the more the further out it is. */
export function curled(cel: Cel, bone: Bone, degrees: number): Cel {
  const root = plus(bone.joint, { x: 0.5, y: 0.5 }), length = lengthOf(bone) || 1;
  return warp(cel, grown(cel, length * Math.min(2, Math.abs(degrees) * RADIANS) + 1), (x, y) => {
    const out = { x: x - root.x, y: y - root.y };
    return plus(root, turned(out, -degrees * Math.min(1, Math.hypot(out.x, out.y) / length)));
  });
}

/** A rigid stretch of a limb: from `start` in the drawing, it goes to `at`, and turns. */
export interface Segment {
  readonly start: Point;
  readonly at: Point;
  readonly turn: number;
}

/** The segments of a bone that bends at shares of its length, each turned by its own angle. */
export function chained(bone: Bone, shares: readonly number[], turns: number[]): Segment[] {
  const { x, y } = minus(bone.tip, bone.joint), segments: Segment[] = [];
  turns.forEach((turn, i) => {
    const start = plus(bone.joint, { x: x * shares[i], y: y * shares[i] }), last = segments.at(-1);
    segments.push({ start, turn, at: last ? carried(last, start) : start });
  });
  // A segment that does not turn moves by whole pixels, and so keeps every one of them.
  return segments.map((one) =>
    one.turn ? one : { ...one, at: plus(one.start, rounded(minus(one.at, one.start))) }
  );
}

/** Where a segment takes a point of the drawing. */
export function carried({ start, at, turn }: Segment, point: Point): Point {
  return plus(at, turned(minus(point, start), turn));
}

/** A limb bent at its joints. Each segment reaches a little into the next, which fills the bend. */
export function jointed(cel: Cel, bone: Bone, segments: readonly Segment[]): Cel {
  const length = lengthOf(bone) || 1, axis = minus(bone.tip, bone.joint);
  const along = (x: number, y: number): number =>
    ((x - bone.joint.x) * axis.x + (y - bone.joint.y) * axis.y) / length;
  const lap = Math.max(0.5, Math.min(cel.width, cel.height) / 4);
  const bands = segments.map(({ start, at, turn }, i) => {
    const next = segments[i + 1]?.start;
    const from = i ? along(start.x, start.y) - 0.5 : -Infinity;
    const to = next ? along(next.x, next.y) + lap : Infinity;
    return { start, at, from, to, cos: Math.cos(turn * RADIANS), sin: Math.sin(turn * RADIANS) };
  }).reverse();
  const nowhere = { x: cel.x - 9, y: cel.y - 9 };
  const limb = warp(cel, reachOf(cel, segments), (u, v) => {
    let outline = nowhere;
    for (let n = 0; n < bands.length; n++) {
      const { start, at, from, to, cos, sin } = bands[n];
      const dx = u - 0.5 - at.x, dy = v - 0.5 - at.y;
      const x = start.x + dx * cos + dy * sin, y = start.y - dx * sin + dy * cos, far = along(x, y);
      const column = Math.round(x) - cel.x, row = Math.round(y) - cel.y;
      if (far < from || far > to || !colorAt(cel, column, row)) continue;
      if (cel.inks[row * cel.width + column]) return { x: x + 0.5, y: y + 0.5 };
      if (outline === nowhere) outline = { x: x + 0.5, y: y + 0.5 };
    }
    return outline;
  });
  return cel.inks.some(Boolean) ? limb : withCore(limb, cel, bone, segments);
}

/** Draws a line along the bones under a limb, since one that is a pixel thin breaks as it turns. */
function withCore(limb: Cel, drawn: Cel, bone: Bone, segments: readonly Segment[]): Cel {
  const whole = emptyCel(reachOf(drawn, segments));
  segments.forEach((segment, i) => {
    const way = minus(segments[i + 1]?.start ?? bone.tip, segment.start);
    const steps = Math.ceil(Math.hypot(way.x, way.y)) + 1;
    for (let step = 0; step <= steps; step++) {
      const from = plus(segment.start, { x: way.x * step / steps, y: way.y * step / steps });
      const color = colorAt(drawn, Math.round(from.x) - drawn.x, Math.round(from.y) - drawn.y);
      const { x, y } = rounded(carried(segment, from));
      if (color) plot(whole, x - whole.x, y - whole.y, color, 0);
    }
  });
  stackCel(whole, limb);
  return trim(whole);
}

/** A hanging limb whose end is `by` pixels forward. Its rows slide, and those of the hand together. */
export function swung(cel: Cel, { joint, tip }: Bone, by: number): Cel {
  const slid = emptyCel(grown(cel, Math.abs(by))), wrist = Math.max(1, (tip.y - joint.y) * 0.7);
  cel.colors.forEach((color, i) => {
    const y = cel.y + (i / cel.width | 0), share = clamp((y - joint.y) / wrist, 0, 1);
    const x = cel.x + i % cel.width + Math.round(by * share);
    if (color) plot(slid, x - slid.x, y - slid.y, color, cel.inks[i], cel.sources[i]);
  });
  return trim(slid);
}

/** Whether two cels have pixels on or beside each other. */
export function touches(a: Cel, b: Cel): boolean {
  return a.colors.some((color, i) => {
    if (!color) return false;
    const x = a.x + i % a.width - b.x, y = a.y + (i / a.width | 0) - b.y;
    if (x < -1 || y < -1 || x > b.width || y > b.height) return false;
    for (let n = 0; n < 9; n++) if (colorAt(b, x + n % 3 - 1, y + (n / 3 | 0) - 1)) return true;
    return false;
  });
}

/** The least step towards `target` after which a piece touches its carrier. */
export function stepToTouch(piece: Cel, carrier: Cel, from: Point, target: Point): Point {
  const way = minus(target, from), far = Math.max(Math.abs(way.x), Math.abs(way.y), 1);
  for (let step = 0; step <= far; step++) {
    const share = step / far, by = rounded({ x: way.x * share, y: way.y * share });
    if (touches(shifted(piece, by), carrier)) return by;
  }
  return { x: 0, y: 0 };
}
