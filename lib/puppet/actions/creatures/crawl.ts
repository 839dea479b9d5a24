// The gait of a snail or a worm.

import { range } from "../../../base/numbers.ts";
import { colorAt } from "../../layer.ts";
import type { Action } from "../../pose.ts";
import { fitted, grown, restCel, showing } from "../../render/cel.ts";
import { linesWith } from "../../render/trunk.ts";
import { remap } from "../../render/warp.ts";
import { cheapestLines } from "../../autorig/seams.ts";

const BEATS = 8;

/**
 * The front reaches out and the rest is drawn after it, while a hump runs along what lies low. A
 * shell keeps its shape. Each drawing shows for `hold` frames, and a `way` of -1 plays it backward.
 */
export function crawling(hold: number, way = 1): Action["beats"] {
  return (rig, { room, manner: { size, weight } }) => {
    const { skin, columnCosts, traits, unit } = rig, { width, height } = skin;
    const reach = Math.max(2, width * 0.11) * size * (1 - weight / 3);
    // The hump runs up to the first column that reaches into the upper half: a shell or a head.
    const low = range(0, width).findIndex((x) =>
      range(0, height >> 1).some((y) => colorAt(skin, x, y))
    );
    return range(0, BEATS).map((beat) => {
      const phase = way * beat / BEATS * 2 * Math.PI;
      const draw = (strength: number) => {
        const more = Math.round(strength * reach * (1 - Math.cos(phase)) / 2);
        const columns = linesWith(width, cheapestLines(columnCosts, more, 1, width - 1), 1);
        const humpAt = (x: number): number =>
          traits.shelled || x >= low ? 0 : Math.round(
            strength * (unit + 1) * Math.min(1, (low - x) / 4) *
              Math.max(0, Math.sin(x / low * 5 - phase)),
          );
        return remap(restCel(rig), grown(restCel(rig), 2 * reach + unit + 2), (u, v) => {
          const x = columns[u + more], y = v + humpAt(x);
          return x === undefined || y < 0 || y >= height ? -1 : y * width + x;
        });
      };
      return showing(hold, fitted(room, draw));
    });
  };
}
