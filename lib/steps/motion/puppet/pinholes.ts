import { regionsOf } from "../../../image/mask.ts";
import { brightness, type Layer } from "./layer.ts";

/** The empty pixels that are shut in, alone or in pairs. */
export function pinholesOf({ width, height, colors }: Layer): number[] {
  const data = new Uint8Array(colors.length).map((_, i) => colors[i] ? 0 : 1);
  return regionsOf({ width, height, data }, false)
    .filter((hole) => hole.pixels.length <= 2 && hole.x > 0 && hole.y > 0)
    .filter((hole) => hole.x + hole.width < width && hole.y + hole.height < height)
    .flatMap((hole) => [...hole.pixels]);
}

/** Fills, in place, the specks of backdrop that are trapped where two parts meet. */
export function fillPinholes(layer: Layer): Layer {
  const { width, colors } = layer;
  for (const i of pinholesOf(layer)) {
    colors[i] = [i - 1, i + 1, i - width, i + width].map((near) => colors[near]).filter(Boolean)
      .sort((a, b) => brightness(a) - brightness(b))[0];
  }
  return layer;
}
