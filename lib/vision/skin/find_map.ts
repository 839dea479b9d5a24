// Finds which pixel of a sprite each pixel of a frame shows, where no puppet can tell. The frame is
// taken to be a few rigid pieces: patches of it vote for their motions, and each pixel then takes the
// motion that best explains the pixels around it.

import { mean, minBy, range } from "../../base/numbers.ts";
import { type Bitmap, createBitmap, packedPixels, type Point, wordAt } from "../../image/bitmap.ts";
import { boundsOf, crop, longerSide, paste } from "../../image/geometry.ts";
import { gap, plus, rounded, turned } from "../../image/points.ts";
import { besideSource, sourceWord } from "../../image/source_map.ts";

/** The sum of the channels' gaps, of 765, from which two colours are wholly unlike. */
const UNLIKE = 150;
/** Degrees that the body may be turned by, and that a limb may be turned by besides. */
const BODY_TURNS = range(-11, 13).map((n) => 15 * n), LIMB_TURNS = [-25, 25, -50, 50];
/** A turned motion needs this many times the votes. Artists seldom turn pixels, and chance often does. */
const TURN_MARGIN = 1.35;
/** A patch is this share of the sprite's longer side, and this many of its pixels vote. */
const PATCH = 1 / 5, VOTERS = 40;
/** Of the sprite's pixels of one colour, no more than this many are voted for. */
const MOST_ALIKE = 300;
/** What a motion costs, in unlike pixels, that takes a pixel a body's length from where the body has it. */
const STRAYING = 1.2;

/** The shares of a body and of a patch that a motion must explain for no turned one to be tried. */
const UPRIGHT = 0.65, SETTLED = 0.85;

/** Leads from a frame to the sprite: a turn about the origin, and then a step. */
interface Way extends Point {
  readonly angle: number;
}

/** How unlike two packed pixels are, from 0 to 1. */
export function unlikeness(a: number, b: number): number {
  if (a === b) return 0;
  if (!a || !b) return 1;
  const gap = Math.abs((a & 255) - (b & 255)) + Math.abs((a >> 8 & 255) - (b >> 8 & 255)) +
    Math.abs((a >> 16 & 255) - (b >> 16 & 255));
  // Even the next shade is evidence against a match, since most art has few colours.
  return Math.min(1, 0.2 + gap / UNLIKE);
}

/** Gives a function that finds the map of any frame of this sprite. */
export function mapFinder(sprite: Bitmap): (frame: Bitmap) => Bitmap {
  const words = packedPixels(sprite), size = longerSide(boundsOf(sprite)!);
  const places = Map.groupBy([...words.keys()].filter((i) => words[i]), (i) => words[i]);
  const colors = [...places.keys()], nearest = new Map<number, number[]>();
  const alike = (word: number): number[] =>
    nearest.getOrInsertComputed(word, () => {
      const color = minBy(colors, (own) => unlikeness(own, word));
      return unlikeness(color, word) < 1 ? spread(places.get(color)!, MOST_ALIKE) : [];
    });
  return (frame) => {
    const map = createBitmap(frame.width, frame.height), bounds = boundsOf(frame);
    if (!bounds) return map;
    const box = {
      x: bounds.x - 1,
      y: bounds.y - 1,
      width: bounds.width + 2,
      height: bounds.height + 2,
    };
    const art = crop(frame, box);
    return paste(map, assign(art, sprite, waysOf(art, sprite, size, alike), size), box);
  };
}

function spread<T>(items: readonly T[], most: number): T[] {
  const step = Math.max(1, items.length / most);
  return range(0, Math.min(most, items.length)).map((n) => items[Math.floor(n * step)]);
}

/** The motion of the whole body, and then those of its patches. */
function waysOf(
  art: Bitmap,
  sprite: Bitmap,
  size: number,
  alike: (word: number) => number[],
): Way[] {
  const words = packedPixels(art),
    { width } = art,
    drawn = [...words.keys()].filter((i) => words[i]);
  const reach = Math.ceil(Math.hypot(width, art.height)), stride = sprite.width + 2 * reach + 1;
  const votes = new Float32Array(stride * (sprite.height + 2 * reach + 1));
  const elect = (
    voters: readonly number[],
    angle: number,
    weigh: (way: Way) => number,
  ): Way & { votes: number } => {
    const cast: number[] = [];
    for (const i of voters) {
      const { x, y } = rounded(turned({ x: i % width, y: i / width | 0 }, angle)),
        same = alike(words[i]);
      // A rare colour, such as an eye's, says more of where a pixel is from.
      const weight = same.length ** -0.35, origin = (reach - y) * stride + reach - x;
      for (const j of same) {
        const at = origin + (j / sprite.width | 0) * stride + j % sprite.width;
        if (!votes[at]) cast.push(at);
        votes[at] += weight;
      }
    }
    let best = { angle, x: 0, y: 0, votes: 0 };
    for (const at of cast) {
      if (votes[at] > best.votes) {
        const way = { angle, x: at % stride - reach, y: (at / stride | 0) - reach },
          won = votes[at] * weigh(way);
        if (won > best.votes) best = { ...way, votes: won };
      }
      votes[at] = 0;
    }
    return best;
  };
  const sample = spread(drawn, 4 * VOTERS);
  const explained = (way: Way, pixels: readonly number[]): number =>
    mean(pixels.map((i) => {
      const { x, y } = back(way, { x: i % width, y: i / width | 0 });
      return +(unlikeness(words[i], wordAt(sprite, x, y)) < 0.5);
    }));
  const upright = elect(spread(drawn, 10 * VOTERS), 0, () => 1);
  const turn = explained(upright, sample) > UPRIGHT
    ? 0
    : minBy(BODY_TURNS, (angle) => -elect(sample, angle, () => angle ? 1 / TURN_MARGIN : 1).votes);
  const body = turn ? elect(spread(drawn, 10 * VOTERS), turn, () => 1) : upright,
    side = Math.max(4, Math.round(size * PATCH));
  const patches = Map.groupBy(drawn, (i) => `${i % width / side | 0} ${i / width / side | 0}`);
  const limbs = [...patches.values()].flatMap((pixels) => {
    const middle = pixels[pixels.length >> 1], at = { x: middle % width, y: middle / width | 0 };
    if (explained(body, pixels) > SETTLED) return [];
    const nearBody = (way: Way): number =>
      Math.max(0.1, 1 - gap(back(way, at), back(body, at)) / size);
    const turnedBy = (by: number): Way & { votes: number } =>
      elect(spread(pixels, VOTERS), turn + by, nearBody);
    const plain = turnedBy(0);
    if (explained(plain, pixels) > SETTLED) return [plain];
    const best = minBy(LIMB_TURNS.map(turnedBy), ({ votes }) => -votes);
    return best.votes > TURN_MARGIN * plain.votes ? [plain, best] : [plain];
  });
  const bobs = [[0, 1], [0, -1], [1, 0], [-1, 0]].map(([x, y]) => ({
    ...body,
    ...plus(body, { x, y }),
  }));
  return [
    ...new Map([body, ...bobs, ...limbs].map((way) => [`${way.angle} ${way.x} ${way.y}`, way]))
      .values(),
  ];
}

function back(way: Way, at: Point): Point {
  return plus(rounded(turned(at, way.angle)), way);
}

/** Gives each pixel the source of the way that fits it, and its neighbours near and far, best. */
function assign(art: Bitmap, sprite: Bitmap, ways: readonly Way[], size: number): Bitmap {
  const { width, height } = art, words = packedPixels(art), own = packedPixels(sprite);
  const map = createBitmap(width, height), sources = packedPixels(map);
  const least = new Float32Array(words.length).fill(Infinity),
    costs = new Float32Array(words.length);
  const [xs, ys] = [0, 1].map(() => new Int16Array(words.length));
  let [bodyXs, bodyYs] = [xs, ys];
  for (const way of ways) {
    const { x: cos, y: sin } = turned({ x: 1, y: 0 }, way.angle);
    for (let v = 0, i = 0; v < height; v++) {
      for (let u = 0; u < width; u++, i++) {
        const x = xs[i] = Math.round(u * cos - v * sin) + way.x,
          y = ys[i] = Math.round(u * sin + v * cos) + way.y;
        const shown = x < 0 || x >= sprite.width ? 0 : own[y * sprite.width + x] ?? 0;
        // Where the frame is empty, another part may well have been in the sprite.
        costs[i] = unlikeness(words[i], shown) * (words[i] ? 1 : 0.3);
      }
    }
    if (way === ways[0]) [bodyXs, bodyYs] = [xs.slice(), ys.slice()];
    const [near, far] = [1, Math.max(2, Math.round(size / 10))].map((radius) =>
      boxMean(costs, width, radius)
    );
    for (let i = 0; i < words.length; i++) {
      if (!words[i]) continue;
      const x = xs[i],
        y = ys[i],
        astray = (Math.abs(x - bodyXs[i]) + Math.abs(y - bodyYs[i])) / size;
      const cost = 0.3 * costs[i] + near[i] + 1.5 * far[i] + STRAYING * astray +
        (way.angle === ways[0].angle ? 0 : 0.1);
      if (cost >= least[i] || x < 0 || x >= sprite.width || !own[y * sprite.width + x]) continue;
      least[i] = cost;
      sources[i] = sourceWord(x, y);
    }
  }
  return map;
}

/** The mean of the values within `radius` of each, across and down. */
function boxMean(values: Float32Array, width: number, radius: number): Float32Array {
  const height = values.length / width,
    stride = width + 1,
    sums = new Float32Array(stride * (height + 1));
  for (let y = 0; y < height; y++) {
    for (let x = 0, row = 0; x < width; x++) {
      row += values[y * width + x];
      sums[(y + 1) * stride + x + 1] = sums[y * stride + x + 1] + row;
    }
  }
  const means = new Float32Array(values.length), area = (2 * radius + 1) ** 2;
  for (let y = 0; y < height; y++) {
    const top = Math.max(0, y - radius) * stride,
      bottom = Math.min(height, y + radius + 1) * stride;
    for (let x = 0; x < width; x++) {
      const left = Math.max(0, x - radius), right = Math.min(width, x + radius + 1);
      means[y * width + x] =
        (sums[bottom + right] - sums[bottom + left] - sums[top + right] + sums[top + left]) / area;
    }
  }
  return means;
}

/** A map in which each pixel of the frame that had no source goes with the nearest that has one. */
export function filledMap(map: Bitmap, frame: Bitmap, reach: number): Bitmap {
  const { width } = map, shown = packedPixels(frame), filled = { ...map, data: map.data.slice() };
  const words = packedPixels(filled);
  let open: number[] = [];
  for (let i = 0; i < words.length; i++) {
    if (!shown[i]) words[i] = 0;
    else if (!words[i]) open.push(i);
  }
  for (let step = 0; step < reach && open.length; step++) {
    const found = open.map((i) =>
      words[i + width] || i % width && words[i - 1] || (i + 1) % width && words[i + 1] ||
      words[i - width]
    );
    if (!found.some(Boolean)) break;
    found.forEach((word, n) => words[open[n]] = word ? besideSource(word) : 0);
    open = open.filter((i) => !words[i]);
  }
  return filled;
}
