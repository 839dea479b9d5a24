// A piece lies apart from the body: a spark, a pet or a thrown thing, or else a watermark or a crumb
// of the backdrop.

import { mean, median, minBy } from "../../base/numbers.ts";
import type { Box } from "../../image/bitmap.ts";
import { distance, type Rgb } from "../../image/color.ts";
import { longerSide, unionOf } from "../../image/geometry.ts";
import { type Region, regionsOf } from "../../image/mask.ts";
import { colorAt, distanceTo } from "./border.ts";
import { type Matte, subjectOf } from "./matte.ts";
import { type Patch, someOf, weigh } from "./patch.ts";

/** The share of the picture, from an edge, that watermarks keep within. */
const MARGIN = 0.22;
/** The share of the picture's side that parts a watermark from the body, and a pet's feet from its. */
const CLEAR = 0.04;
/** A piece is attached to the body across a gap of about one in so many of the picture's side. */
const ATTACHED = 160;
/** The RGB distance within which a piece is only tinted backdrop. A spark stands out far more. */
const PALE = 64;
/** The largest crumb that is attached to the body, as a share of the picture. A pale blade is larger. */
const CRUMB = 0.001;
/** The most alpha of a see-through watermark. A white spark is opaque at its heart. */
const VEIL = 0.8;
/** The fewest strokes that a line through a word crosses. "Veo" has five. */
const STROKES = 4;
/** The RGB distance within which a codec leaves the colour of a thin stroke. */
const SAME_INK = 55;
/** Only this many pieces are joined into words. More are a burst of sparks, or noise. */
const MOST_LETTERS = 80;

const ALONE = { prior: -4, faint: 9, hairline: 9, aside: 2, veil: 4, lettered: 3, inked: 1.5 };
/** What stays put near an edge is a mark, unless it is drawn in several colours and stands by. */
const IF_FIXED = { prior: 0, corner: 4.5, inked: 1, foreign: 1, pet: -5.5 };

/** What is known of a frame when its pieces are judged. */
interface Scene {
  readonly picture: Box;
  /** The subject's colours, if they are known. */
  readonly colors: readonly Rgb[];
  readonly lossless: boolean;
  /** Whether it was shrunk so far that a spark is as faint as a crumb. */
  readonly coarse: boolean;
  /** Whether writing and marks are known to be gone. */
  readonly ofSheet: boolean;
}

/** Finds the pieces of a matte, whose `kept` patches are subject. */
export function findPieces(
  matte: Matte,
  kept: readonly Patch[],
  { picture, colors, lossless, coarse, ofSheet }: Scene,
): Patch[] {
  const { width, height, away, data, key } = matte;
  const side = longerSide(picture), mask = subjectOf(matte);
  for (const { pixels } of kept) for (const i of pixels) mask[i] = 1;
  const regions = regionsOf({ width, height, data: mask })
    .map((region) => ({ ...region, x: region.x + matte.x, y: region.y + matte.y }));
  /** How far a box reaches into the picture from the nearer edge, across and down. */
  const reachOf = ({ x, y, width, height }: Box): [number, number] => [
    Math.min(x - picture.x + width, picture.x + picture.width - x) / picture.width,
    Math.min(y - picture.y + height, picture.y + picture.height - y) / picture.height,
  ];
  // Codecs and screenshots leave a line along an edge, or around the picture.
  const isHairline = (region: Region): boolean =>
    !lossless && region.pixels.length < (region.width + region.height) * side / 128 &&
    (Math.min(...reachOf(region)) < 1 / 128 ||
      region.width > 0.9 * picture.width && region.height > 0.9 * picture.height);
  const solid = regions.filter((region) => !isHairline(region));
  const body = solid.find((region) => Math.min(...reachOf(region)) > MARGIN) ?? solid[0];
  const hairlines = regions.filter(isHairline).map((region) => [region]);
  const attached = attachedTo(body, solid, matte, Math.ceil(side / ATTACHED));
  const words = wordsOf(solid.filter((region) => !attached.includes(region)));
  // Black lines part a dark subject on black into many pieces, none of which is a crumb.
  const scraps = matte.tone === "black"
    ? []
    : attached.filter((region) => region !== body).map((region) => [region]);
  return [...hairlines, ...words, ...scraps].map((word) => {
    const box = unionOf(word)!, pixels = word.flatMap((region) => [...region.pixels]);
    const some = someOf(pixels);
    const peak = minBy(pixels, (i) => -away[i]), ink = colorAt(data, peak);
    const liesOn = (to: Rgb): boolean => {
      const detour = (i: number): number => {
        const color = colorAt(data, i);
        return distance(key, color) + distance(color, to) - distance(key, to);
      };
      return mean(some.map((i) => +(detour(i) < SAME_INK / 2))) > 0.85;
    };
    const isVeilOf = (to: Rgb): boolean => away[peak] < VEIL * distance(key, to) && liesOn(to);
    const miss = colors.length ? median(some.map((i) => distanceTo(data, i, colors))) : NaN;
    const [inX, inY] = reachOf(box), long = box.width > 2 * box.height;
    const gap = body ? clearance(box, body) / side : 1, inked = liesOn(ink);
    const aside = !ofSheet && !scraps.includes(word) && Math.min(inX, inY) < MARGIN &&
      (long || gap > CLEAR);
    const grounded = !!body && Math.abs(box.y + box.height - body.y - body.height) < CLEAR * side;
    const odds = weigh({
      faint: +(!lossless && away[peak] < PALE && !(miss < 12) &&
        (aside ||
          !coarse && (!scraps.includes(word) || pixels.length < CRUMB * side ** 2))),
      hairline: +hairlines.includes(word),
      aside: +aside,
      veil: +(aside && !lossless && (isVeilOf([255, 255, 255]) || isVeilOf([0, 0, 0]))),
      lettered: +(long && strokesOf(matte, pixels, box) >= STROKES),
      inked: +inked,
    }, ALONE);
    const ifFixed = !aside || lossless ? 0 : weigh({
      corner: +(inY < MARGIN && inX < MARGIN + (long ? box.width / picture.width : 0)),
      inked: +inked,
      foreign: +(miss > SAME_INK),
      pet: +(grounded && !long && gap < 0.2 && !inked),
    }, IF_FIXED);
    return { ...box, kind: "piece", pixels, odds, ifFixed: Math.max(0, ifFixed) };
  });
}

/** The body, and the pieces that a chain of neighbouring squares of a side of `step` links to it. */
function attachedTo(
  body: Region | undefined,
  pieces: readonly Region[],
  { width: across, height: down }: Matte,
  step: number,
): Region[] {
  if (!body || pieces.length === 1) return [...pieces];
  const width = Math.ceil(across / step),
    squareOf = (i: number): number => (i / across / step | 0) * width + (i % across / step | 0);
  const height = Math.ceil(down / step);
  const data = new Uint8Array(width * height);
  for (const { pixels } of pieces) {
    for (let k = 0; k < pixels.length; k++) data[squareOf(pixels[k])] = 1;
  }
  const chain = regionsOf({ width, height, data }).find(({ pixels }) =>
    pixels.includes(squareOf(body.pixels[0]))
  )!;
  const linked = new Set(chain.pixels);
  return pieces.filter(({ pixels }) => linked.has(squareOf(pixels[0])));
}

/** Joins pieces that stand on one line at most a space apart, as letters do. */
export function wordsOf(pieces: readonly Region[]): Region[][] {
  const areNeighbours = (a: Box, b: Box): boolean => {
    const tall = Math.max(a.height, b.height), both = unionOf([a, b])!;
    const space = Math.max(0.4 * tall, Math.min(a.height, b.height));
    return both.height < 1.6 * tall && both.width - a.width - b.width < space;
  };
  let words: Region[][] = [];
  for (const piece of pieces.slice(0, MOST_LETTERS)) {
    const joined = words.filter((word) => word.some((other) => areNeighbours(piece, other)));
    words = [...words.filter((word) => !joined.includes(word)), [piece, ...joined.flat()]];
  }
  return [...words, ...pieces.slice(MOST_LETTERS).map((piece) => [piece])];
}

/** The pixels between two boxes, or less than 0 if they overlap. */
function clearance(a: Box, b: Box): number {
  return Math.max(
    a.x - b.x - b.width,
    b.x - a.x - a.width,
    a.y - b.y - b.height,
    b.y - a.y - a.height,
  );
}

/** The least channel of a thin white stroke, after a codec. */
const WHITE = 170;

/** How many strokes a level line typically crosses: separate ones, or white ones in a border. */
function strokesOf({ y, width, data }: Matte, pixels: readonly number[], box: Box): number {
  const white = pixels.filter((i) => Math.min(...colorAt(data, i)) > WHITE);
  return Math.max(...[pixels, white].map((strokes) => {
    const own = new Set(strokes), starts = new Array<number>(box.height).fill(0);
    for (const i of strokes) if (!own.has(i - 1)) starts[y + Math.floor(i / width) - box.y]++;
    return median(starts);
  }));
}
