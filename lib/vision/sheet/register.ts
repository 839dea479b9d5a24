// Lays a sheet's figures over each other, as the frames of a clip. What the model drew alike in two
// of them stays in place: feet that stand, or else the trunk.

import { median, range } from "../../base/numbers.ts";
import {
  type Bitmap,
  type Box,
  createBitmap,
  packColor,
  packedPixels,
  type Point,
} from "../../image/bitmap.ts";
import { crop, longerSide, paste, unionOf } from "../../image/geometry.ts";
import { type Mask, type Region, regionsOf } from "../../image/mask.ts";
import { resizeNearest } from "../../image/resize.ts";
import { exactGrid } from "../grid/exact_grid.ts";
import { colorAt, hasAlpha, medianColor } from "../matte/border.ts";
import { matchTemplate, solesOf, type Trunk, trunkOf } from "../period/trunk.ts";
import type { CleanSheet } from "./clean.ts";

/** A figure as a frame. */
export interface Registered {
  /** All frames have one size, and the sheet's backdrop. */
  readonly frame: Bitmap;
  /** The middle of its trunk in the sheet, which no spark or cut moves. */
  readonly at: Point;
}

/** The mean difference, summed over RGB, up to which two drawings show the same trunk, or the same feet. */
const SAME = 62, SAME_FEET = 48;
/** The same for feet whose breadth changes by less than this share. */
const ROCKING = 80, STANCE = 0.06;
/** Shares of a figure's height by which its feet miss the ground: on a sheet that keeps a line, and on one that does not. */
const WAVER = { level: 0.01, kept: 0.022, loose: 0.07 };
/** A whole row is in the air from this share of a figure's height above its place. */
const ALOFT = 0.15;
/** The shares by which a figure may be drawn too large or small. More is meant, as when a thing grows. */
const ZOOM = { least: 0.04, most: 0.25 };
/** Shares of a figure's size: the backdrop around it in a frame, and the blur or glow that is its own. */
const MARGIN = 0.15, HALO = 0.04;

/** A figure, with the point of it that goes to the middle of the ground. Both count from its box. */
interface Placed {
  readonly figure: Region;
  readonly trunk: Trunk;
  x: number;
  y: number;
  /** How much larger it is drawn than the others. */
  zoom: number;
}

/** The figures of all rows, in reading order. */
export function register(sheet: CleanSheet, figures: readonly (readonly Region[])[]): Registered[] {
  const rows = figures.map((row) =>
    row.map((figure): Placed => {
      const trunk = trunkOf(bodyIn(sheet.image, figure))!;
      return { figure, trunk, x: trunk.x, y: trunk.floor, zoom: 1 };
    })
  );
  const all = rows.flat();
  rows.forEach((row, n) => alignRow(row, n ? [all[0], rows[n - 1].at(-1)!] : []));
  const usual = median(all.map(({ zoom }) => zoom));
  for (const one of all) one.zoom = isMisdrawn(one.zoom / usual) ? one.zoom / usual : 1;
  standOnGround(rows);
  keepOnGrid(all);

  const margin = Math.ceil(MARGIN * median(all.map(({ figure }) => longerSide(figure)))) + 2;
  const boxes = all.map(({ figure, x, y, zoom }) => ({
    x: -Math.round((x + margin) / zoom),
    y: -Math.round((y + margin) / zoom),
    width: Math.round((figure.width + 2 * margin) / zoom),
    height: Math.round((figure.height + 2 * margin) / zoom),
  }));
  const canvas = unionOf(boxes)!;
  return all.map(({ figure, trunk }, n) => {
    const { picture, fill } = pictureOf(sheet, figure, margin), { x, y, width, height } = boxes[n];
    const frame = createBitmap(canvas.width, canvas.height);
    packedPixels(frame).fill(fill);
    paste(frame, resizeNearest(picture, width, height), { x: x - canvas.x, y: y - canvas.y });
    return { frame, at: { x: Math.round(figure.x + trunk.x), y: Math.round(figure.y + trunk.y) } };
  });
}

function isMisdrawn(zoom: number): boolean {
  const off = Math.abs(Math.log(zoom));
  return off > ZOOM.least && off < ZOOM.most;
}

/** A figure's pixels in a box around it. */
function maskIn({ x, y, width, height }: Box, { pixels }: Region, across: number): Mask {
  const data = new Uint8Array(width * height);
  for (const i of pixels) data[((i / across | 0) - y) * width + i % across - x] = 1;
  return { width, height, data };
}

/** The largest piece of a figure, cut out in the figure's box. */
function bodyIn(sheet: Bitmap, figure: Region): Bitmap {
  const shown = packedPixels(crop(sheet, figure)), body = createBitmap(figure.width, figure.height);
  const pixels = packedPixels(body);
  for (const i of regionsOf(maskIn(figure, figure, sheet.width))[0].pixels) pixels[i] = shown[i];
  return body;
}

/** Sets each figure's `x` and `zoom` by one before it. The row's first goes by one of `earlier` rows. */
function alignRow(row: readonly Placed[], earlier: readonly Placed[]): void {
  const feet = (from: Placed, to: Placed): ReturnType<typeof matchTemplate> | undefined => {
    const [a, b] = [from, to].map(({ trunk }) => solesOf(trunk)), match = matchTemplate(a, b, 1);
    // A base that rocks is drawn anew, but keeps its width, as a stride does not.
    const isAsWide = Math.abs(a.breadth - b.breadth) < STANCE * a.breadth;
    return match.cost < SAME_FEET || isAsWide && match.cost < ROCKING ? match : undefined;
  };
  const stays = row.slice(1).filter((one, n) => feet(row[n], one));
  const isPlanted = 2 * stays.length >= row.length;
  row.forEach((one, n) => {
    const others = n ? [...new Set([row[0], row[n - 1]])] : earlier;
    const matches = others.map((other) => {
      const zoom = one.trunk.height / other.trunk.height;
      const plain = { ...matchTemplate(other.trunk, one.trunk, 1), zoom: 1 };
      const scaled = isMisdrawn(zoom) && { ...matchTemplate(other.trunk, one.trunk, zoom), zoom };
      const isScaled = scaled && scaled.cost < Math.min(SAME, 0.7 * plain.cost);
      return { other, from: other.trunk.x, ...isScaled ? scaled : plain };
    });
    const planted = others.flatMap((other, k) => {
      const match = isPlanted && matches[k].zoom === 1 && feet(other, one);
      return match ? [{ other, from: solesOf(other.trunk).x, ...match, zoom: 1 }] : [];
    });
    const match = planted.at(0) ?? matches.find(({ cost }) => cost < SAME);
    if (match) {
      one.x = match.x + (match.other.x - match.from) * match.zoom;
      one.zoom = match.other.zoom * match.zoom;
    } else if (n) one.zoom = row[n - 1].zoom;
  });
}

/** Sets each figure's `y`. Feet that nearly reach their row's ground are put on it, and others stay in the air. */
function standOnGround(rows: readonly (readonly Placed[])[]): void {
  const tall = median(rows.flat().map(({ trunk }) => trunk.height));
  const footOf = ({ figure, trunk }: Placed): number => figure.y + trunk.floor;
  const headOf = (one: Placed): number => footOf(one) - one.trunk.height;
  const lowest = rows.map((row) => Math.max(...row.map(footOf))), last = rows.length - 1;
  rows.forEach((row, n) => {
    const near = (line: number, share: number): Placed[] =>
      row.filter((one) => Math.abs(footOf(one) - line) <= share * tall);
    const keepsLine = near(lowest[n], WAVER.level).length >= Math.max(2, row.length / 4);
    const standing = near(lowest[n], keepsLine ? WAVER.kept : WAVER.loose);
    const ground = median(standing.map(footOf)), head = median(standing.map(headOf));
    // The middle rows of a jump have no figure on the ground.
    const above = lowest[0] + (lowest[last] - lowest[0]) * n / last - lowest[n];
    const lift = above > ALOFT * tall && !keepsLine ? above : 0;
    for (const one of row) {
      // Seen from the front, a step puts a foot below the ground while the head stays level.
      const steps = Math.abs(headOf(one) - head) < (footOf(one) - ground) / 2;
      if (lift || steps || !standing.includes(one)) one.y = ground + lift - one.figure.y;
    }
  });
}

/** Moves figures that are exact pixel art so that they share its grid. */
function keepOnGrid(all: readonly Placed[]): void {
  const grids = all.map(({ trunk }) => exactGrid([trunk.frame])), [first] = grids;
  if (!first || grids.some((grid) => grid?.cell !== first.cell)) return;
  all.forEach((one, n) => {
    for (const axis of ["x", "y"] as const) {
      const line = grids[n]![axis];
      one[axis] = line + first.cell * Math.round((one[axis] - line) / first.cell);
    }
    one.zoom = 1;
  });
}

/** A figure with a margin of backdrop, in which `fill` takes the place of its neighbours. */
function pictureOf(
  { image, mask }: CleanSheet,
  figure: Region,
  margin: number,
): { picture: Bitmap; fill: number } {
  const width = figure.width + 2 * margin, height = figure.height + 2 * margin;
  const box = { x: figure.x - margin, y: figure.y - margin, width, height };
  const picture = crop(image, box), pixels = packedPixels(picture);
  // Each pixel of backdrop goes to whatever is nearest, up to the width of a halo.
  const OWN = 1, OTHER = 2, owners = maskIn(box, figure, image.width).data;
  let front: number[] = [];
  for (let v = 0, i = 0; v < height; v++) {
    for (let u = box.x; u < box.x + width; u++, i++) {
      const shown = u >= 0 && u < image.width && mask.data[(box.y + v) * image.width + u];
      if (shown) front.push(i), owners[i] ||= OTHER;
    }
  }
  for (const _ of range(0, Math.ceil(margin * HALO / MARGIN))) {
    const reached: number[] = [];
    for (const i of front) {
      for (const k of [i - 1, i + 1, i - width, i + width]) {
        if (owners[k] === 0) owners[k] = owners[i], reached.push(k);
      }
    }
    front = reached;
  }
  const around = front.filter((i) => owners[i] === OWN && pixels[i] >>> 24);
  const fill = hasAlpha(image)
    ? 0
    : packColor(medianColor(around.map((i) => colorAt(picture.data, i))));
  for (let i = 0; i < pixels.length; i++) if (owners[i] === OTHER || !pixels[i]) pixels[i] = fill;
  return { picture, fill };
}
