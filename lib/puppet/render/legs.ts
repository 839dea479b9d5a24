// Legs are drawn anew in each pose, as pixel artists draw them: a stroke from the hip over the knee
// to the ankle, in the leg's own colours and thickness, and its own foot at the end. Pixels that
// were turned would be mush at this size.

import { clamp, mean, median, minBy, range } from "../../base/numbers.ts";
import type { Point } from "../../image/bitmap.ts";
import { gap } from "../../image/points.ts";
import type { Rig } from "../autorig/mod.ts";
import type { Part } from "../autorig/parts.ts";
import { byRow } from "../autorig/shape.ts";
import {
  brightness,
  closeOutline,
  colorAt,
  pixelsWhere,
  plot,
  runsOf,
  tally,
  widthOf,
} from "../layer.ts";
import { boxAround, type Cel, emptyCel, grown, paintCel, trim } from "./cel.ts";
import { shadesOf } from "./pieces.ts";

/** How a leg looks, without its outline. */
export interface LegArt {
  /** The colours across each row, from the hip to the ankle. */
  readonly rows: readonly (readonly number[])[];
  /** The foot's rows, each with its first column from the middle of the ankle. */
  readonly foot: readonly { readonly left: number; readonly colors: readonly number[] }[];
  readonly ink: number;
  /** The outline's thickness, which is 0 if there is none. */
  readonly rim: number;
  /** The leg's usual thickness and the foot's height, both with the outline. */
  readonly thickness: number;
  readonly footHeight: number;
  /** The rows of the sprite's leg that it is drawn after, as words of a map. */
  readonly sources?: readonly (readonly number[])[];
}

/** How many pixels thick the sprite's outline is, and its commonest colour. */
function outlineOf({ skin }: Rig): { ink: number; rim: number } {
  const inks = new Set(skin.inks.filter(Boolean));
  if (!inks.size) return { ink: 0, rim: 0 };
  const runs = range(0, skin.height).flatMap((y) => runsOf(skin, y));
  const depths = runs.map(({ y, left, right }) =>
    range(left, right + 1).findIndex((x) => !inks.has(colorAt(skin, x, y)))
  ).filter((depth) => depth > 0);
  const edge = tally(skin, runs.map(({ y, left }) => y * skin.width + left));
  const ink = minBy([...inks], (color) => -(edge.get(color) ?? 0));
  return { ink, rim: clamp(Math.floor(median(depths) || 1), 1, Math.ceil(skin.height / 30)) };
}

function artFrom(
  rows: LegArt["rows"],
  foot: LegArt["foot"],
  line: Pick<LegArt, "ink" | "rim">,
): LegArt {
  const thickness = median(rows.map(({ length }) => length)) + 2 * line.rim;
  return { rows, foot, ...line, thickness, footHeight: foot.length + line.rim };
}

/** Rows of a leg in few tones and no wider than `widest`. A buckle or a blade over it would smear. */
function plain(rows: readonly number[][], widest: number): number[][] {
  return rows.map((row, y) => {
    const near = [row, ...rows.slice(Math.max(0, y - 2), y + 3)].flat();
    const share = (color: number): number =>
      near.filter((one) => one === color).length / near.length;
    const ground = minBy(row, (color) => -share(color)),
      cut = Math.max(0, row.length - widest) >> 1;
    return row.slice(cut, cut + widest).map((color) => share(color) < 0.22 ? ground : color);
  });
}

/** The look of a leg that the sprite shows. */
export function artOf(rig: Rig, { pixels }: Part): LegArt {
  const { width, height, colors } = rig.skin, inks = new Set(rig.skin.inks), line = outlineOf(rig);
  const drawn = byRow(rig.skin, pixels);
  const isInk = (i: number): boolean => inks.has(colors[i]);
  // A leg that is no thicker than two outlines is a line itself.
  const isLine = median(drawn.map(({ length }) => length)) <= 2 * line.rim && pixels.every(isInk);
  const edged = drawn.filter((row) => [row[0], row.at(-1)!].some((i) => colors[i] === line.ink));
  const rim = isLine || 2 * edged.length < drawn.length ? 0 : line.rim;
  for (let n = 0; n < rim && drawn.length > 1 && drawn.at(-1)!.every(isInk); n++) drawn.pop();
  const fills = drawn.map((row) => {
    for (let n = 0; n < rim; n++) {
      if (row.length > 1 && isInk(row[0])) row = row.slice(1);
      if (row.length > 1 && isInk(row.at(-1)!)) row = row.slice(0, -1);
    }
    return row;
  });
  const usual = median(fills.map(({ length }) => length));
  const footRows = clamp(
    Math.round(Math.max(fills.length, usual) * 0.3),
    1,
    Math.max(2, Math.round(height / 14)),
  );
  const shin = fills.length > footRows ? fills.slice(0, -footRows) : fills;
  const ankle = mean(shin.at(-1)!.map((i) => i % width)) + 0.5;
  const colorsIn = (row: readonly number[]): number[] => row.map((i) => colors[i]);
  // The shadow or the line under a hem is no stripe on the leg.
  const first = Math.max(0, shin.findIndex((row) => !row.every(isInk)));
  const art = artFrom(
    plain(shin.slice(first <= rim ? first : 0).map(colorsIn), Math.ceil(usual * 1.25)),
    fills.slice(-footRows).map((row) => ({ left: row[0] % width - ankle, colors: colorsIn(row) })),
    { ink: line.ink, rim },
  );
  return { ...art, sources: fills.map((row) => row.map((i) => rig.skin.sources[i])) };
}

/** The look of feet that the sprite hides, as under a robe: a dark colour of its lowest quarter. */
export function hiddenArt(rig: Rig): LegArt {
  const { skin } = rig, line = outlineOf(rig), inks = new Set(skin.inks);
  const low = pixelsWhere(skin, (_, y, i) => y >= skin.height * 0.75 && !inks.has(skin.colors[i]));
  const tones = [...tally(skin, low)].filter(([color, count]) =>
    count * 16 >= low.length && brightness(color) > brightness(line.ink) + 20
  );
  const color = tones.length
    ? minBy(tones, ([color]) => brightness(color))[0]
    : skin.colors.findLast(Boolean)!;
  const colors = Array(Math.max(2, Math.round(skin.height / 11))).fill(color);
  const foot = Array(Math.max(1, Math.round(skin.height / 22))).fill({
    left: -colors.length / 2,
    colors,
  });
  return artFrom([colors], foot, line);
}

/** A leg in shadow, flat and a tone darker, so that the eye can follow two that cross. */
export function shaded(rig: Rig, art: LegArt): LegArt {
  const shade = shadesOf(rig);
  const flat = (row: readonly number[]): number[] => {
    const middling = row.toSorted((a, b) => brightness(a) - brightness(b))[row.length - 1 >> 1];
    return row.map(() => shade(middling));
  };
  return {
    ...art,
    rows: art.rows.map(flat),
    foot: art.foot.map((row) => ({ ...row, colors: flat(row.colors) })),
  };
}

/** A leg whose toes point to the right. One that has none is given a short toe. */
export function facingForward(art: LegArt): LegArt {
  const ahead = mean(art.foot.map(({ left, colors }) => left + colors.length / 2));
  const foot = ahead > -0.4 ? art.foot : art.foot.map(({ left, colors }) => ({
    left: -left - colors.length,
    colors: colors.toReversed(),
  }));
  const shin = art.rows.at(-1)!.length, toe = Math.abs(ahead) < 0.4 ? Math.ceil(shin / 4) : 0;
  return {
    ...art,
    foot: foot.map(({ left, colors }, n) => ({
      left,
      colors: n < foot.length >> 1 || colors.length > shin + 1
        ? colors
        : [...colors, ...Array(toe).fill(colors.at(-1))],
    })),
  };
}

/** Where a leg is drawn, in sprite pixels. A whole coordinate lies between two pixels. */
export interface LegPose {
  readonly hip: Point;
  readonly knee: Point;
  readonly ankle: Point;
  /** The share of its length that the trunk hides when it stands. */
  readonly hidden: number;
  /** The toes point down, as when the foot trails. */
  readonly trails: boolean;
}

/** Draws a leg with its outline. */
export function drawLeg(art: LegArt, { hip, knee, ankle, hidden, trails }: LegPose): Cel {
  const { rows, foot, ink, rim } = art;

  const reach = Math.max(
    ...rows.map(({ length }) => length / 2),
    ...foot.flatMap(({ left, colors }) => [foot.length, -left, left + colors.length]),
  );
  const box = grown(boxAround(hip, knee, ankle), reach + rim + 2);
  const bones = ([[knee, ankle, 0.5], [hip, knee, 0]] as const)
    .map(([from, to, start]) => ({ from, to, start, length: gap(from, to) })).filter(({ length }) =>
      length
    );
  const stroke = paintCel(box, (x, y) => {
    for (const { from, to, start, length } of bones) {
      const share = ((x - from.x) * (to.x - from.x) + (y - from.y) * (to.y - from.y)) / length ** 2;
      const t = clamp(share, 0, 1), shown = (start + t / 2 - hidden) / (1 - hidden);
      const row = rows[clamp(Math.floor(shown * rows.length), 0, rows.length - 1)];
      const across = ((x - from.x) * (to.y - from.y) - (y - from.y) * (to.x - from.x)) / length;
      const beyond = (share - t) * length, half = row.length / 2;
      // The ends are round, apart from the ankle, which must not show under the sole.
      if (start && beyond > Math.min(half, foot.length - 0.5)) continue;
      if (Math.abs(across) > half || beyond && Math.hypot(beyond, across) > half) continue;
      const color = row[Math.floor(across + half)];
      if (color && y < Math.max(ankle.y + foot.length, knee.y + half)) return color;
    }
    return 0;
  });
  const leg = emptyCel(box);
  const put = (x: number, y: number, color: number): void =>
    plot(leg, Math.floor(x) - leg.x, Math.floor(y) - leg.y, color, rim ? ink : 0);
  stroke.colors.forEach((color, i) =>
    color && put(stroke.x + i % stroke.width, stroke.y + (i / stroke.width | 0), color)
  );
  foot.forEach(({ left, colors }, down) =>
    colors.forEach((color, n) => {
      const ahead = left + n + 0.49;
      if (trails) put(ankle.x - down - 0.49, ankle.y + ahead, color);
      else put(ankle.x + ahead, ankle.y + down + 0.5, color);
    })
  );
  const fill = leg.inks.slice();
  if (art.sources) trace(leg, art.sources, hip.y + hidden * (ankle.y - hip.y));
  for (let n = 0; n < rim; n++) {
    closeOutline(leg).colors.forEach((color, i) => leg.inks[i] = color && ink);
  }
  return trim({ ...leg, inks: fill });
}

/** Gives each pixel of a leg, which shows from the row `top`, the like place on the sprite's leg. */
function trace(leg: Cel, rows: NonNullable<LegArt["sources"]>, top: number): void {
  const bottom = leg.y + Math.floor(leg.colors.findLastIndex(Boolean) / leg.width) + 1;
  const at = <T>(all: readonly T[], share: number): T =>
    all[clamp(Math.floor(share * all.length), 0, all.length - 1)];
  for (const run of range(0, leg.height).flatMap((y) => runsOf(leg, y))) {
    const row = at(rows, (leg.y + run.y + 0.5 - top) / Math.max(1, bottom - top));
    for (let x = run.left; x <= run.right; x++) {
      leg.sources[run.y * leg.width + x] = at(row, (x + 0.5 - run.left) / widthOf(run));
    }
  }
}
