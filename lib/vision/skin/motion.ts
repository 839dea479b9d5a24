// How a part of the sprite has moved in a frame, read from the frame's map.

import { mean, median } from "../../base/numbers.ts";
import { type Bitmap, packedPixels, type Point } from "../../image/bitmap.ts";
import { minus, plus, turned } from "../../image/points.ts";
import { isBeside, sourceX, sourceY } from "../../image/source_map.ts";

/** A turn, in degrees clockwise, and then a step. */
export interface RigidMotion {
  readonly angle: number;
  /** Where a pixel of the sprite goes. */
  move(at: Point): Point;
}

/** Degrees. A smaller turn is a lean by rows or a squash, and turning pixels for it only stirs them. */
const LEAST_TURN = 20;
/** A turn must explain this many times as many pixels as a plain step does. */
const TURN_MARGIN = 1.3;
/** Fewer pixels than this are a splinter of the part, and say nothing of where it is. */
const FEWEST = 6;

/** A pixel of a frame, and the pixel of the sprite that it shows. */
export type Match = readonly [frame: Point, sprite: Point];

/** The pixels of a map whose sources pass a test. */
export function matchesIn(map: Bitmap, wanted: (x: number, y: number) => boolean): Match[] {
  const matches: Match[] = [], words = packedPixels(map);
  for (let i = 0; i < words.length; i++) {
    const word = words[i];
    if (!word || isBeside(word) || !wanted(sourceX(word), sourceY(word))) continue;
    matches.push([{ x: i % map.width, y: i / map.width | 0 }, {
      x: sourceX(word),
      y: sourceY(word),
    }]);
  }
  return matches;
}

/** The motion of the sprite's pixels within `reach` of a point. */
export function motionNear(map: Bitmap, at: Point, reach: number): RigidMotion | undefined {
  return motionOf(matchesIn(map, (x, y) => (x - at.x) ** 2 + (y - at.y) ** 2 <= reach ** 2));
}

/** The motion that most matches agree on. */
export function motionOf(matches: readonly Match[]): RigidMotion | undefined {
  if (matches.length < FEWEST) return undefined;
  const [to, from] = [0, 1].map((n) => ({
    x: mean(matches.map((pair) => pair[n].x)),
    y: mean(matches.map((pair) => pair[n].y)),
  }));
  let cross = 0, dot = 0;
  for (const [p, s] of matches) {
    cross += (s.x - from.x) * (p.y - to.y) - (s.y - from.y) * (p.x - to.x);
    dot += (s.x - from.x) * (p.x - to.x) + (s.y - from.y) * (p.y - to.y);
  }
  const angle = 7.5 * Math.round(Math.atan2(cross, dot) * 180 / Math.PI / 7.5);
  const plain = fit(matches, 0), turned = Math.abs(angle) >= LEAST_TURN && fit(matches, angle);
  return turned && turned.agreeing > TURN_MARGIN * plain.agreeing ? turned : plain;
}

function fit(matches: readonly Match[], angle: number): RigidMotion & { agreeing: number } {
  const steps = matches.map(([p, s]) => minus(p, turned(s, angle)));
  const step = { x: median(steps.map(({ x }) => x)), y: median(steps.map(({ y }) => y)) };
  const agreeing = steps.filter(({ x, y }) => Math.hypot(x - step.x, y - step.y) < 1.1).length;
  return { angle, agreeing, move: (at) => plus(turned(at, angle), step) };
}
