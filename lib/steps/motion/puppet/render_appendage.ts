import type { Point } from "../../../image/bitmap.ts";
import type { Appendage } from "./appendages.ts";
import { createLayer, type Layer } from "./layer.ts";
import type { Pose } from "./pose.ts";
import type { Rig } from "./rig.ts";
import { cheapestLines } from "./seams.ts";

/** The body with only the collars of its appendages. */
export function withoutAppendages(body: Layer, parts: readonly Appendage[]): Layer {
  const rest = { ...body, colors: body.colors.slice(), inks: body.inks.slice() };
  for (const { region, collar } of parts) {
    for (const i of region.pixels) if (!collar.includes(i)) rest.colors[i] = rest.inks[i] = 0;
  }
  return rest;
}

/**
 * How far each line of a part moves when its tip moves by `amount`, given each pixel's distance
 * from the root. It steps where it is thin, and never near the tip, where a step would be a barb.
 */
function hinged(distances: readonly number[], amount: number): (distance: number) => number {
  const length = distances.reduce((a, b) => Math.max(a, b), 0),
    widths = Array<number>(length + 1).fill(0);
  for (const distance of distances) if (distance >= 0) widths[distance]++;
  const count = Math.min(Math.abs(amount), Math.floor(length / 7 + 0.6)),
    widest = Math.max(1, ...widths);
  const hinges = cheapestLines(
    widths.map((width) => 0.3 * width / widest),
    count,
    1,
    Math.ceil(length * 0.6),
  );
  return (distance) => Math.sign(amount) * hinges.filter((hinge) => hinge <= distance).length;
}

/** Where and how to draw an appendage. */
export interface AppendageOptions {
  readonly pose: Pose;
  readonly side: number;
  /** Where the posed body has the appendage's root. */
  readonly at: Point;
  /** The first row under the floor. */
  readonly floor: number;
}

/** Draws an appendage at its own size, so that a sword stays straight while its bearer squashes. */
export function drawAppendage(
  { skin, face, sideView }: Rig,
  { kind, region, root }: Appendage,
  { pose, side, at, floor }: AppendageOptions,
): Layer {
  const layer = createLayer(side, side), { trail = { x: 0, y: 0 }, swing = 0 } = pose;
  const out = Math.max(root.x - region.x, region.x + region.width - 1 - root.x, 1);
  const up = Math.max(root.y - region.y, 1);
  const points = Array.from(region.pixels, (i) => ({ x: i % skin.width, y: i / skin.width | 0 }));
  const sway = trail.x || (sideView && out < up / 2 ? trail.y : 0);
  // A crest would sink into the head if it bent forward, and a small one if it did anything but lift.
  const pinned = kind === "crest" && region.height < 10;
  const slide = hinged(
    points.map(({ y }) => root.y - y),
    pinned ? 0 : kind === "crest" ? Math.min(0, sway) : sway,
  );
  const lift = hinged(
    points.map(({ x }) => Math.abs(x - root.x)),
    pinned ? Math.max(0, trail.y) : trail.y,
  );
  // The two hands go opposite ways. They only ever move inward, which cannot open a joint,
  // and not at all with something tall that would strike the face.
  const turn = Math.sign(swing) * (root.x > face.x + face.width / 2 ? 1 : -1);
  const hand = kind === "held"
    ? { x: sideView && swing < 0 && up < 4 ? turn : 0, y: -(turn || Math.sign(trail.y)) }
    : { x: 0, y: 0 };
  const top = Math.min(at.y - root.y + hand.y, floor - region.y - region.height);
  for (let { x, y } of points) {
    const i = y * skin.width + x;
    if (kind !== "held") {
      // Two shears in turn lose no pixel and leave no gap.
      x += slide(root.y - y);
      y -= lift(Math.abs(x - root.x));
    }
    x += at.x - root.x + hand.x;
    y += top;
    if (x < 0 || y < 0 || x >= side || y >= Math.min(side, floor)) continue;
    layer.colors[y * side + x] = skin.colors[i];
    layer.inks[y * side + x] = skin.inks[i];
  }
  return layer;
}
