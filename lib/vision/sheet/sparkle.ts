// Gemini signs a picture with a half-transparent white star near its bottom right corner, where a
// sheet has its last figure. What lies under a veil can be worked out.

import { clamp, median, minBy, range } from "../../base/numbers.ts";
import type { Bitmap } from "../../image/bitmap.ts";

/** The star's outline is |x|^p + |y|^p = 1. */
const POWER = 0.64;
/** Its radius as a share of the picture's shorter side, and how many radii from the edges it lies at most. */
const RADIUS = { least: 1 / 70, most: 1 / 20 }, FARTHEST = 6;
/** The alpha of a veil. A drawn spark is opaque. */
const ALPHA = { least: 0.12, most: 0.7 };
/** Pixels on each side of the outline at which it is probed, and the levels by which a probe may miss. */
const PROBE = 1.5, MISS = 14;
/** The share of probes that agree on a star. Those on a figure's own edges do not. */
const AGREED = 0.6;

/** The outline of a star of radius 1, with its outward normals. The tips are too thin to probe. */
const OUTLINE = range(0, 9).flatMap((n) => {
  const share = 0.2 + 0.075 * n, [x, y] = [share, 1 - share].map((one) => one ** (1 / POWER));
  const [u, v] = [x, y].map((one) => one ** (POWER - 1)), length = Math.hypot(u, v);
  return [[1, 1], [1, -1], [-1, 1], [-1, -1]].map((
    [a, b],
  ) => [a * x, b * y, a * u / length, b * v / length]);
});

/** A star whose middle is `inset` from the right and the bottom edge. */
interface Star {
  readonly inset: number;
  readonly radius: number;
  readonly alpha: number;
  readonly agreed: number;
  /** The mean step in levels across its outline, which is greatest where it fits best. */
  readonly step: number;
}

/** Takes the star out of an opaque picture, in place, if it has one. */
export function liftSparkle(image: Bitmap): void {
  const { width, height, data } = image, side = Math.min(width, height);
  const radii = range(Math.max(8, Math.ceil(RADIUS.least * side)), RADIUS.most * side);
  const stars = radii.flatMap((radius) =>
    range(radius + 3, FARTHEST * radius).flatMap((inset) => starAt(image, inset, radius) ?? [])
  );
  if (!stars.length) return;
  const { inset, radius, alpha } = minBy(stars, ({ agreed, step }) => -agreed * step);
  for (const v of range(-radius - 1, radius + 1)) {
    for (const u of range(-radius - 1, radius + 1)) {
      const inside = [-1, 0, 1].flatMap((a) =>
        [-1, 0, 1].filter((b) =>
          Math.abs(u + 0.5 + a / 2) ** POWER + Math.abs(v + 0.5 + b / 2) ** POWER < radius ** POWER
        )
      );
      const veil = alpha * inside.length / 9;
      const at = 4 * ((height - inset + v) * width + width - inset + u);
      for (let c = at; c < at + 3; c++) {
        data[c] = clamp((data[c] - 255 * veil) / (1 - veil), 0, 255);
      }
    }
  }
}

function starAt({ width, height, data }: Bitmap, inset: number, radius: number): Star | undefined {
  const probe = ([x, y, u, v]: number[], by: number): number =>
    4 * (Math.floor(height - inset + y * radius + by * v) * width +
      Math.floor(width - inset + x * radius + by * u));
  const level = (at: number): number => (data[at] + data[at + 1] + data[at + 2]) / 3;
  const alphaOf = (point: number[]): number => {
    const outside = level(probe(point, PROBE));
    return (level(probe(point, -PROBE)) - outside) / (256 - outside);
  };
  // Nearly every place is turned down here, by one probe on each side.
  if (OUTLINE.slice(16, 20).filter((point) => alphaOf(point) > ALPHA.least).length < 3) return;
  const alpha = median(OUTLINE.map(alphaOf));
  if (alpha < ALPHA.least || alpha > ALPHA.most) return;
  const fitting = OUTLINE.map((point) => [probe(point, -PROBE), probe(point, PROBE)]).filter((
    [inside, outside],
  ) =>
    [0, 1, 2].every((c) =>
      Math.abs(data[outside + c] + alpha * (255 - data[outside + c]) - data[inside + c]) < MISS
    ) && level(inside) - level(outside) > MISS
  );
  const agreed = fitting.length / OUTLINE.length;
  const step = median(fitting.map(([inside, outside]) => level(inside) - level(outside)));
  return agreed > AGREED ? { inset, radius, alpha, agreed, step } : undefined;
}
