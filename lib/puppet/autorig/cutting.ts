import { minBy } from "../../base/numbers.ts";
import type { Point } from "../../image/bitmap.ts";
import { type Layer, regionsWhere } from "../layer.ts";
import type { Joints, View } from "./parts.ts";
import type { PartName } from "../parts/names.ts";
import { without } from "./shape.ts";

/** Towards the left of the picture, or the right. */
export type Side = -1 | 1;

/** The figure's own right is at the left of the picture, unless we see its back. */
export function sideName(side: Side, view: View): "right" | "left" {
  return side < 0 === (view !== "back") ? "right" : "left";
}

/** The largest scrap, as a share of the trunk. */
const SCRAP = 0.3;

/** A sprite that is being taken apart. */
export class Cutting {
  readonly names: (PartName | undefined)[];
  readonly joints: Joints = {};

  /** `rest` is what no part has taken yet. */
  constructor(public rest: Layer) {
    this.names = new Array(rest.colors.length).fill(undefined);
  }

  /** Gives a part those of some pixels that are still free. The trunk always keeps a few. */
  take(name: PartName, pixels: readonly number[], joint?: Point): void {
    const rest = without(this.rest, pixels);
    if (!rest.colors.some(Boolean)) return;
    for (const i of pixels) if (this.rest.colors[i]) this.names[i] = name;
    if (joint) this.joints[name] = joint;
    this.rest = rest;
  }

  /** Gives each scrap that the cuts have parted from the trunk, a claw say, to the part it is on. */
  adoptScraps(): void {
    const { names, rest: { width } } = this,
      [trunk, ...scraps] = regionsWhere(this.rest);
    const beside = (
      i: number,
    ): number[] => [i - width, i + width, i % width ? i - 1 : i, (i + 1) % width ? i + 1 : i];
    for (const { pixels } of scraps) {
      if (pixels.length > trunk.pixels.length * SCRAP) continue;
      const near = [...pixels].flatMap(beside).map((i) => names[i]).filter((name) =>
        name && name !== "shadow"
      );
      // A scrap that touches a leg is the hips, cut off by a weapon held across them. It stays trunk.
      if (!near.length || near.some((name) => name!.endsWith("leg"))) continue;
      const [owner] = minBy([...Map.groupBy(near, (name) => name)], ([, all]) => -all.length);
      for (const i of pixels) names[i] = owner;
    }
  }
}
