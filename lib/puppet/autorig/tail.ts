import type { Box } from "../../image/bitmap.ts";
import { centroidOf, type Layer, regionsWhere } from "../layer.ts";
import { touching } from "./parts.ts";
import { among, around, depthsOf } from "./shape.ts";

/** In profile: what grows out of the rump by a narrow root, above the legs. */
export function findTail(layer: Layer, body: Box, face: Box, hipRow: number): number[] {
  const depths = depthsOf(layer), deepest = depths.reduce((a, b) => Math.max(a, b), 0);
  for (const radius of [0.35, 0.5, 0.7].map((share) => Math.max(1.5, deepest * share))) {
    const masses = regionsWhere(layer, (i) => depths[i] > radius, false);
    // A bushy tail is a mass of its own, and lies wholly in the rear.
    const core = masses.filter(({ x, width }) => x + width > body.x + body.width * 0.36);
    const corePixels = core.flatMap(({ pixels }) => [...pixels]);
    const inCore = around(layer, among(layer, corePixels), radius + 1);
    const tail = regionsWhere(layer, (i) => !inCore(i)).find((region) => {
      const pixels = [...region.pixels], root = touching(layer, pixels, inCore);
      const least = Math.max(8, root.length * 3, body.width * body.height / 80);
      if (region.x > body.x + 1 || !root.length || pixels.length < least) return false;
      const at = centroidOf(layer, root);
      return at.x < face.x && at.y < hipRow && at.y > body.y + body.height * 0.3 &&
        root.length < body.height * 0.45 &&
        centroidOf(layer, pixels).y < at.y + 1;
    });
    if (tail) return [...tail.pixels];
  }
  return [];
}
