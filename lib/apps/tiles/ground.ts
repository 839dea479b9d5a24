// A platformer's ground against nothing: square cells with round corners, a cap and an outline.
//
// Every ragged edge comes to rest at the tile's sides, so any two variants join.

import { range } from "../../base/numbers.ts";
import { seededRandom } from "../../base/random.ts";
import { type Bitmap, type Box, colorsOf, packColor, packedPixels } from "../../image/bitmap.ts";
import { distance, type Rgb, toLab } from "../../image/color.ts";
import {
  type BorderStyle,
  type Cover,
  marginOf,
  modulo,
  type Painter,
  paintWith,
  toner,
} from "./border.ts";

/** In sixteenths of a tile: the radii of corners, and the least depth of the cap and of shade. */
const TOP_RADIUS = 4, BOTTOM_RADIUS = 6, CAP = 4, SHADOW = 2, UNDERSIDE = 3, WALL = 2;
/** OKLab lightness that is added to a pixel. */
const LIT = 0.08, DIM = -0.08, DARK = -0.17, OUTLINE = -0.34;
/** A terrain's commonest colour times these gives its shades, which turn cooler as they darken. */
const SHADES = [[1.14, 1.16, 1.16], [0.85, 0.82, 0.85], [0.66, 0.61, 0.68], [0.38, 0.36, 0.48]];

/** Where a cell of ground starts in a tile. A wang tile holds a quarter of each of four. */
function startOf(lattice: readonly number[][], size: number): number {
  return lattice.length === 2 ? Math.ceil(size / 2) : 0;
}

/** The ground with square corners and a flat underside, as rectangles that do not overlap. */
export function solidBoxes(lattice: readonly number[][], size: number): Box[] {
  const start = startOf(lattice, size), cuts = [0, start, size];
  const rows = lattice.slice(0, 2).map((row) => row.slice(0, 2));
  if (!start) return rows[1][1] ? [{ x: 0, y: 0, width: size, height: size }] : [];
  const isUpright = String(rows[0]) === String(rows[1]);
  return rows.slice(0, isUpright ? 1 : 2).flatMap((row, j) => {
    const x = cuts[row.indexOf(1)], y = cuts[j], height = isUpright ? size : cuts[j + 1] - y;
    return row.includes(1) ? { x, y, width: cuts[row.lastIndexOf(1) + 1] - x, height } : [];
  });
}

/** Without a `top`, the cap is the ground's own texture, lit. `addsShades` allows new colours. */
export function groundPainter(
  ground: Bitmap,
  top: Bitmap | undefined,
  { seed, roughness, rim }: BorderStyle,
  addsShades: boolean,
): Painter {
  const size = ground.width, unit = size / 16, line = marginOf(size);
  const [soil, turf] = [ground, top ?? ground].map((terrain) => {
    const own = colorsOf(terrain), pixels = packedPixels(terrain);
    const inks = [...own, ...addsShades ? shadesOf(own) : []];
    const tones = new Map([LIT, DIM, DARK, OUTLINE].map((by) => [by, toner(inks, by)]));
    return (x: number, y: number, by = 0): number => {
      if (rim && by === OUTLINE) return tones.get(by)!(packColor(own[0]));
      const word = pixels[modulo(y, size) * size + modulo(x, size)];
      return rim && by ? tones.get(by)!(word) : word;
    };
  });

  return (lattice, variant) => {
    const start = startOf(lattice, size), last = lattice.length - 1;
    const random = seededRandom(seed % 2 ** 31 + 7919 * variant);
    const edge = (least: number, width: number, depth: number): (at: number) => number => {
      const bumps = [start, size - start]
        .flatMap((length) => lobes(length, Math.max(3, width * unit), random));
      return (at) =>
        Math.round((least + depth * Math.sqrt(roughness) * bumps[modulo(at, size)]) * unit);
    };
    // A wang tile has only half of its height for the cap and its shadow.
    const cap = edge(CAP, 5.5, start ? 2 : 4.6), hollow = edge(0, 16, start ? 0 : 2.6);
    const underside = edge(UNDERSIDE, 8, 2.6), wall = edge(WALL, 7, 3.4);

    const cell = (at: number): number => at < start ? 0 : at < start + size ? 1 : last;
    const solid: Cover = (x, y) => lattice[cell(y)][cell(x)] > 0;
    const cover: Cover = (x, y) => {
      if (!solid(x, y)) return false;
      if (solid(x, y - size) && solid(x, y + size)) return true;
      const u = modulo(x - start, size) + 0.5, v = modulo(y - start, size) + 0.5;
      const side = Math.min(solid(x - size, y) ? size : u, solid(x + size, y) ? size : size - u);
      const isInside = (depth: number, radius: number): boolean =>
        Math.max(0, radius - side) ** 2 + Math.max(0, radius - depth) ** 2 <= radius ** 2;
      // A hollow beside a round corner would leave a spur between them.
      const lift = side < size ? 0 : hollow(x);
      return (solid(x, y - size) || isInside(v, TOP_RADIUS * unit)) &&
        (solid(x, y + size) || isInside(size - v - lift, BOTTOM_RADIUS * unit));
    };
    /** Whether a floor is within `depth` above. At the foot of a wall its reach curves in. */
    const isUnderFloor = (x: number, y: number, depth: number): boolean => {
      if (!solid(x, y - depth)) return true;
      const u = modulo(x - start, size),
        v = modulo(y - start, size),
        dx = 2 * u < size ? -u - 1 : size - u;
      return solid(x + dx, y) && !solid(x + dx, y - size) &&
        Math.hypot(1.3 * dx, v) < depth - cap(x) + (CAP + 0.5) * unit;
    };

    const pixelAt = (x: number, y: number): number => {
      if (!cover(x, y)) return 0;
      const isNear = (by: number): boolean => {
        const slant = Math.floor(by * Math.SQRT1_2);
        return [-1, 1].some((s) =>
          !(cover(x + s * by, y) && cover(x, y + s * by) &&
            cover(x + s * slant, y - slant) && cover(x + s * slant, y + slant))
        );
      };
      const isCap = isUnderFloor(x, y, cap(x));
      if (isNear(line)) return (isCap ? turf : soil)(x, y, OUTLINE);
      if (isCap) {
        if (!cover(x, y - 2 * line)) return turf(x, y, LIT);
        return turf(x, y, !top ? LIT : isUnderFloor(x, y, cap(x) - line) ? 0 : DIM);
      }
      if (top && isUnderFloor(x, y, cap(x) + line) || !cover(x, y + underside(x) - line)) {
        return soil(x, y, DARK);
      }
      const isDim = isUnderFloor(x, y, cap(x) + Math.round(SHADOW * unit)) ||
        !cover(x, y + underside(x) + line) ||
        !cover(x + wall(y) + line, y) || !cover(x - wall(y), y);
      return soil(x, y, !cover(x + 2 * line, y) ? DARK : isDim ? DIM : 0);
    };
    return { cover, paint: (pad) => paintWith(pixelAt, size, pad) };
  };
}

/** A row of round bumps about `width` wide and up to 1 high, which is 0 at its start. */
function lobes(length: number, width: number, random: () => number): number[] {
  const count = Math.max(1, Math.floor(length / width + random()));
  const cuts = range(0, count + 1).map((i) =>
    Math.round((i + (i % count ? 0.5 * (random() - 0.5) : 0)) * length / count)
  );
  return range(0, count).flatMap((i) => {
    const span = cuts[i + 1] - cuts[i], height = 0.5 + 0.5 * random();
    // A flat crest, since a point would round to a nick one pixel wide.
    return range(0, span).map((at) =>
      height * Math.min(1, 1.2 * Math.sin(Math.PI * at / span) ** 1.5)
    );
  });
}

/** The shades that a terrain lacks. A texture seldom has a colour dark enough for an outline. */
function shadesOf(own: readonly Rgb[]): Rgb[] {
  return SHADES.map(([r, g, b]): Rgb => {
    const scaled = (i: number, by: number): number => Math.min(255, Math.round(own[0][i] * by));
    return [scaled(0, r), scaled(1, g), scaled(2, b)];
  }).filter((shade) => own.every((color) => distance(toLab(color), toLab(shade)) > 0.04));
}
