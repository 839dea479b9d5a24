import { minBy } from "../../base/numbers.ts";
import { packColor, type Point } from "../../image/bitmap.ts";
import { distance, type Rgb } from "../../image/color.ts";
import { isOnRim } from "../layer.ts";
import { type Cel, grown, paintCel } from "./cel.ts";

/** The colours of smears, flashes and sparks. */
export interface Glow {
  readonly core: number;
  readonly edge: number;
}

const GLOWS = {
  cold: [[255, 255, 255], [168, 208, 240], [255, 214, 82], [247, 134, 42]],
  warm: [[255, 255, 255], [255, 214, 82], [247, 134, 42], [196, 58, 44]],
} satisfies Record<string, Rgb[]>;

/** The RGB distance from the backdrop within which a colour could be keyed out with it. */
const NEAR_KEY = 90;

/** Packs colours. One that would be keyed out with the backdrop becomes the nearest other. */
export function clearOfKey(colors: readonly Rgb[], key?: Rgb): number[] {
  const usable = colors.filter((color) => !key || distance(color, key) > NEAR_KEY);
  return colors.map((color) => packColor(minBy(usable, (other) => distance(other, color))));
}

/** White with a tinted edge, as far as the key allows. */
export function glowOf(tint: keyof typeof GLOWS, key?: Rgb): Glow {
  const [core, edge] = clearOfKey(GLOWS[tint], key);
  return { core, edge };
}

/** The cel's silhouette, lit up. Its rim is tinted, so that even a white sprite flashes. */
export function flashed(cel: Cel, { core, edge }: Glow): Cel {
  return { ...cel, colors: cel.colors.map((color, i) => color && (isOnRim(cel, i) ? edge : core)) };
}

/** A four-pointed star whose points are `radius` pixels long. */
export function sparkle(at: Point, radius: number, { core, edge }: Glow): Cel {
  const x = Math.floor(at.x), y = Math.floor(at.y), reach = Math.max(1, Math.round(radius));
  return paintCel(grown({ x, y, width: 1, height: 1 }, reach), (u, v) => {
    const dx = Math.abs(u - 0.5 - x), dy = Math.abs(v - 0.5 - y);
    const out = (dx ** 0.62 + dy ** 0.62) / (reach + 0.3) ** 0.62;
    return out > 1 ? 0 : out > 0.72 ? edge : core;
  });
}
