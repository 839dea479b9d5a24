import { clamp } from "../base/numbers.ts";
import { type Bitmap, createBitmap, hardenAlpha } from "../image/bitmap.ts";
import { encodePng } from "../image/codec.ts";
import type { Rgb } from "../image/color.ts";
import { flatten, longerSide, paste } from "../image/geometry.ts";
import { resizeNearest } from "../image/resize.ts";
import { dot, fillBox } from "./marks.ts";

/** Pixels on the longer side. Hosts shrink much larger pictures, which blurs the art. */
const SIDE = 1280;
/** Hosts refuse a result over 1 MB, and base64 adds a third to this. */
const MOST_BYTES = 300_000;
/** Pixels on the longer side of one sprite with its coordinates. */
const CHART = 768;
const MOST_ZOOM = 12;
/** Pixels between frames, and above each for its number. */
const GAP = 6, HEADER = 27;
/** A middle grey shows both dark outlines and white highlights. */
const BACKDROP: Rgb = [150, 156, 166], PAPER: Rgb = [32, 34, 40], INK: Rgb = [255, 255, 255];
/** The digits in 3×5 dots, an octal digit a row, so that no font need be installed. */
const DIGITS = "75557 26227 71747 71717 55711 74717 74757 71111 75757 75717".split(" ");
const DOT = 3;

/** A PNG file of frames in a grid, enlarged, and numbered from 0 as edits count them. */
export async function contactSheet(frames: readonly Bitmap[], side = SIDE): Promise<Uint8Array> {
  const { width, height } = frames[0], header = frames.length > 1 ? HEADER : GAP;
  const zoomWith = (columns: number): number =>
    Math.min(
      (side / columns - GAP) / width,
      (side / Math.ceil(frames.length / columns) - header) / height,
    );
  const wholeZoom = (columns: number): number => {
    const zoom = zoomWith(columns);
    return zoom < 1 ? zoom : clamp(Math.floor(zoom), 1, MOST_ZOOM);
  };
  // Of the layouts that enlarge the most, the widest reads best.
  const columns = frames.map((_, i) => i + 1)
    .reduce((best, next) => wholeZoom(next) >= wholeZoom(best) ? next : best);
  const [w, h] = [width, height].map((n) => Math.max(1, Math.floor(n * wholeZoom(columns))));
  const rows = Math.ceil(frames.length / columns);
  const sheet = createBitmap(columns * (w + GAP) + GAP, rows * (h + header) + GAP, PAPER);
  frames.forEach((frame, i) => {
    const x = GAP + i % columns * (w + GAP), y = Math.floor(i / columns) * (h + header);
    paste(sheet, flatten(hardenAlpha(resizeNearest(frame, w, h)), BACKDROP), { x, y: y + header });
    if (frames.length > 1) writeNumber(sheet, i, x, y + GAP);
  });
  const png = await encodePng(sheet);
  // Pixel art fits at once. Noise and photographs are shown smaller.
  return png.length > MOST_BYTES && side > 100 ? contactSheet(frames, side * 0.7) : png;
}

/** A sprite enlarged, with numbered lines to read coordinates by, and a ring on each of some points. */
export function coordinateChart(sprite: Bitmap, points: readonly (readonly number[])[]): Bitmap {
  const zoom = clamp(Math.floor(CHART / longerSide(sprite)), 1, 32), edge = 13 * DOT + GAP;
  const [width, height] = [sprite.width * zoom, sprite.height * zoom],
    every = 5 * Math.ceil(edge / zoom / 5);
  const chart = createBitmap(width + 2 * edge, height + 2 * edge, PAPER);

  paste(chart, flatten(resizeNearest(sprite, width, height), BACKDROP), { x: edge, y: edge });
  for (let n = 0; n < longerSide(sprite); n += every) {
    const at = edge + n * zoom;
    if (n < sprite.width) {
      fillBox(chart, { x: at, y: edge - GAP, width: 1, height: height + GAP }, INK);
      writeNumber(chart, n, at, edge - HEADER);
    }
    if (n < sprite.height) {
      fillBox(chart, { x: edge - GAP, y: at, width: width + GAP, height: 1 }, INK);
      writeNumber(chart, n, DOT, at);
    }
  }
  for (const [x, y] of points) {
    const middle = { x: edge + (x + 0.5) * zoom, y: edge + (y + 0.5) * zoom };
    for (const [side, color] of [[13, PAPER], [9, INK], [3, PAPER]] as const) {
      dot(chart, middle, side, color);
    }
  }
  return chart;
}

function writeNumber(sheet: Bitmap, number: number, left: number, top: number): void {
  const ink = createBitmap(DOT, DOT, INK);
  [...String(number)].forEach((digit, place) => {
    [...DIGITS[+digit]].forEach((dots, row) => {
      for (const column of [0, 1, 2].filter((column) => +dots & 4 >> column)) {
        paste(sheet, ink, { x: left + (4 * place + column) * DOT, y: top + row * DOT });
      }
    });
  });
}
