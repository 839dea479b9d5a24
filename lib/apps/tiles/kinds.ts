// The two kinds of tile set. A tile's mask says where it has the second terrain.

import { range, sum } from "../../base/numbers.ts";

/** Whether the layout has the second terrain at a place. */
type Terrain = (x: number, y: number) => boolean;

/** What sets one kind of tile set apart. */
export interface TileKind {
  /** Each tile's mask, in the sheet's order. `null` is the plain first terrain of a blob set. */
  readonly masks: readonly (number | null)[];
  /** The straight borders, which a sheet repeats after `masks`, each time drawn in another way. */
  readonly variants: readonly number[];
  readonly columns: number;
  /** How many more values than tiles a layout has along each axis. */
  readonly extra: number;
  readonly tiledType: string;
  readonly godotMode: number;
  /** The terrain, 0 or 1, at each of `AROUND`, or `undefined` where the kind does not look. */
  around(mask: number | null): (number | undefined)[];
  /** The terrain of the tile as a whole. */
  centre(mask: number | null): number;
  /** The terrain at evenly spread points from corner to corner, row by row. */
  lattice(mask: number | null): number[][];
  maskAt(terrain: Terrain, x: number, y: number): number | null;
}

/** A cell's neighbours, clockwise from north. This is the order of a blob's bits, and Tiled's. */
const AROUND = [[0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1]];

const bitsOf = (mask: number | null, count: number): number[] =>
  range(0, count).map((bit) => (mask ?? 0) >> bit & 1);
const maskOf = (bits: readonly (number | boolean)[]): number => sum(bits.map((on, i) => +on << i));

/** A corner counts only between two sides that are set, which leaves 47 of the 256 masks. */
function reduced(mask: number): number {
  const bits = bitsOf(mask, 8);
  return maskOf(bits.map((on, i) => i % 2 ? on & bits[i - 1] & bits[(i + 1) % 8] : on));
}

export const KINDS: Readonly<Record<"wang" | "blob", TileKind>> = {
  // Terrain belongs to corners: NE 1, SE 2, SW 4, NW 8.
  wang: {
    masks: range(0, 16),
    variants: [6, 6, 9, 9, 3, 3, 12, 12],
    columns: 4,
    extra: 1,
    tiledType: "corner",
    godotMode: 1,
    around: (mask) => bitsOf(mask, 4).flatMap((corner) => [undefined, corner]),
    centre: (mask) => +(mask === 15),
    lattice(mask) {
      const [ne, se, sw, nw] = bitsOf(mask, 4);
      return [[nw, ne], [sw, se]];
    },
    maskAt: (at, x, y) => maskOf([at(x + 1, y), at(x + 1, y + 1), at(x, y + 1), at(x, y)]),
  },
  // Terrain belongs to cells: N 1, NE 2, E 4 and so on. Mask 0 is an island.
  blob: {
    masks: [...range(0, 256).filter((mask) => reduced(mask) === mask), null],
    // Floors, thin ledges, ceilings, both walls and pillars.
    variants: [124, 124, 124, 124, 68, 68, 68, 68, 199, 199, 31, 31, 241, 241, 17, 17],
    columns: 8,
    extra: 0,
    tiledType: "mixed",
    godotMode: 0,
    around: (mask) => bitsOf(mask, 8),
    centre: (mask) => +(mask !== null),
    lattice(mask) {
      const [n, ne, e, se, s, sw, w, nw] = bitsOf(mask, 8);
      return [[nw, n, ne], [w, +(mask !== null), e], [sw, s, se]];
    },
    maskAt: (at, x, y) =>
      at(x, y) ? reduced(maskOf(AROUND.map(([dx, dy]) => at(x + dx, y + dy)))) : null,
  },
};

export type KindName = keyof typeof KINDS;
