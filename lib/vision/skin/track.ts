// Follows one point of a picture through frames: by the look of the pixels around it, and by not
// jumping about from one frame to the next.

import { minBy, range, sum } from "../../base/numbers.ts";
import { type Bitmap, packedPixels, type Point, sameBitmap, wordAt } from "../../image/bitmap.ts";
import { boundsOf, longerSide, massOf } from "../../image/geometry.ts";
import { gap, minus, plus, rounded, turned } from "../../image/points.ts";
import { type Socket, socketAt } from "../../image/reel.ts";
import { unlikeness } from "./find_map.ts";

/** The places on a frame that look most like the point, of which one is chosen. */
const CANDIDATES = 48;
/** What a jump of a body's length costs, beside 1 for a patch that is wholly unlike. */
const JUMP = 1.6;
/** The same for lying that far from where the point is on the body at rest. */
const STRAYING = 0.5;
/** Degrees that a patch is tried at, and what a turn costs, since a turned patch fits by chance too. */
const TURNS = [0, -45, 45, -90, 90], TURN_COST = 0.14;

/** A point of `picture` on each frame. A frame that shows nothing has none. */
export function trackPoint(
  picture: Bitmap,
  point: Socket,
  frames: readonly Bitmap[],
): (Socket | undefined)[] {
  const size = longerSide(boundsOf(picture) ?? picture),
    radius = Math.max(2, Math.round(size / 12));
  const steps = range(-radius, radius + 1).filter((n) => n % Math.ceil(radius / 4) === 0);
  const patch = steps.flatMap((y) =>
    steps.map((x) => ({
      word: wordAt(picture, point.x + x, point.y + y),
      weight: 1 / (1 + 3 * (x * x + y * y) / radius ** 2),
      turns: TURNS.map((angle) => rounded(turned({ x, y }, angle))),
    }))
  );
  const total = sum(patch.map(({ weight }) => weight)), fromBody = minus(point, massOf(picture));
  const own = wordAt(picture, point.x, point.y);
  const options = frames.map((frame) => {
    if (sameBitmap(frame, picture)) return [{ ...point, cost: 0 }];
    const usual = plus(massOf(frame), fromBody), words = packedPixels(frame), found = [];
    for (let i = 0; i < words.length; i++) {
      const x = i % frame.width, y = i / frame.width | 0;
      if (
        !words[i] &&
        !(!own &&
          wordAt(frame, x, y + radius) + wordAt(frame, x, y - radius) +
            wordAt(frame, x - radius, y) + wordAt(frame, x + radius, y))
      ) continue;
      const costs = TURNS.map((angle, n) => {
        let cost = 0;
        for (const { word, weight, turns } of patch) {
          cost += weight * unlikeness(word, wordAt(frame, x + turns[n].x, y + turns[n].y));
        }
        return cost / total + (angle ? TURN_COST : 0);
      });
      const cost = Math.min(...costs), angle = point.angle + TURNS[costs.indexOf(cost)];
      found.push({ x, y, angle, cost: cost + STRAYING * gap({ x, y }, usual) / size });
    }
    return found.sort((a, b) => a.cost - b.cost).slice(0, CANDIDATES);
  });
  // Viterbi's search: the cheapest path through one candidate of each frame.
  type Path = {
    readonly at?: Socket;
    readonly last?: Point;
    readonly cost: number;
    readonly before?: Path;
  };
  let paths: Path[] = [{ cost: 0 }];
  for (const candidates of options) {
    paths = !candidates.length
      ? paths.map((before) => ({ last: before.last, cost: before.cost, before }))
      : candidates.map((at) => {
        const costVia = ({ last, cost }: Path): number =>
          cost + (last ? JUMP * (gap(last, at) / size) ** 2 : 0);
        const before = minBy(paths, costVia);
        return { at: socketAt(at, at.angle), last: at, cost: costVia(before) + at.cost, before };
      });
  }
  const track: (Socket | undefined)[] = [];
  for (let path = minBy(paths, ({ cost }) => cost); path.before; path = path.before) {
    track.unshift(path.at);
  }
  return track;
}
