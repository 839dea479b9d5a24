// Each fault is one row: how it is measured and worded, where it shows, and what to try.

import { mean, range, sum } from "../../base/numbers.ts";
import {
  type Bitmap,
  colorsOf,
  createBitmap,
  packColor,
  packedPixels,
} from "../../image/bitmap.ts";
import { boundsOf } from "../../image/geometry.ts";
import { likenesses, offPaletteShare } from "../../vision/faults/colors.ts";
import { difference, flickerMap } from "../../vision/faults/difference.ts";
import { sameLegLeads } from "../../vision/faults/leading_leg.ts";
import type { Measurement, MeasureOptions, Measures, Spots } from "../../vision/faults/measures.ts";
import { areaOf, tornOff } from "../../vision/faults/silhouette.ts";
import type { SourceName, SOURCES } from "../motion/mod.ts";
import type { Finding } from "../pick/mod.ts";
import { SIMPLER_RIG } from "../sprite/mod.ts";
import type { Tip, tipsFor } from "./advice.ts";
import { atPixels, beside, changesAt, type Place, ranked, wherever, worst } from "./places.ts";

/** An animation with all that is known of it. Its pixels are opaque or all zero. */
export interface Case extends Measurement, Measures, Pick<MeasureOptions, "sprite" | "palette"> {
  readonly frames: readonly Bitmap[];
  readonly loop: boolean;
  readonly source?: SourceName;
  readonly kind?: typeof SOURCES[SourceName]["kind"];
  /** What the picker made of the clip. */
  readonly finding?: Finding;
  /** Whether the frames play in the order of their clip, which then needs no judging. */
  readonly inOrder?: boolean;
  /** Whether the puppet gave up some of its parts, so as not to tear. */
  readonly simplified?: boolean;
}

/** How much of a fault an animation has. */
export interface Reading {
  readonly value: number;
  /** Where it is flawless, worth a look, and spoils the animation. `Infinity` is never. */
  readonly limits: readonly [fine: number, check: number, bad: number];
  readonly text: string;
  /** Set if it is no fault here. It still counts towards the score, as it would in bare frames. */
  readonly excused?: boolean;
  /** What the score is multiplied by, besides. */
  readonly rank?: number;
}

interface Row {
  /** `false` where the fault does not apply. */
  read(of: Case): Reading | false;
  place(of: Case): Place;
  /** What may help, the likeliest first. */
  tips(can: ReturnType<typeof tipsFor>): Tip[];
}

/** Shares of the subject that move: `FROZEN` is none, a blink is `SLIGHT`, and `LIVELY` is plenty. */
const FROZEN = 0.005, SLIGHT = 0.02, LIVELY = 0.4;
/** A loop's last step over its largest other. */
const SEAM = [1.15, 1.5, 4] as const;
/** Pixels of steady travel that explain a loop's seam. */
const TRAVEL = 2;
/** The frames of a short loop. */
const SHORT = 8;
/** More colours than this are no pixel artist's palette. */
const MANY_COLORS = 64;
/** The share of the pixels that flicker in a result which is worth a look. */
const FLICKER = 0.03;

const percent = (share: number): string => `${+(100 * share).toPrecision(2)}%`;
const shareOf = (spots: Spots, area: number): number =>
  mean(spots.map(({ length }) => length)) / area;
/** Sparks and debris are specks by design. */
const sparksIn = ({ transforms }: Case): number => transforms ? 4 : 1;
const atSeam = ({ frames }: Case): Place => ({
  ...changesAt(frames, true, [0]),
  frames: [...new Set([frames.length - 1, 0])],
});

const tornIn = ({ frames, sprite }: Case): Spots => frames.map((frame) => tornOff(frame, sprite!));

/** All that can be wrong with an animation. */
export const FAULTS: Readonly<Record<string, Row>> = {
  motion: {
    read({ motion, frozen, finding }) {
      const still = finding === "still",
        slight = Math.min(still ? 0.6 : 1, Math.sqrt(motion / 0.05));
      return {
        value: motion < FROZEN ? 2 : +(motion < SLIGHT || still),
        limits: [0, 1, 2],
        text: frozen ? "does not move" : "barely moves",
        // A frozen clip passes every other test, and calm frames are smooth for free.
        rank: slight * (0.6 + 0.4 * Math.min(1, motion / LIVELY)),
      };
    },
    place: ({ frames }) => ({ frames: range(0, frames.length) }),
    tips: (can) => [
      can.more(2),
      can.byHand && can.pick,
      can.unpin,
      can.unhold,
      can.recorded ? "a clip with more motion" : "a livelier --action",
      can.seed,
    ],
  },
  flicker: {
    // In two frames every change is taken back.
    read: (of) =>
      of.frames.length > 2 && {
        value: of.flicker / sparksIn(of),
        limits: [0, FLICKER, 3 * FLICKER],
        text: `${percent(of.flicker)} of the pixels flicker`,
      },
    place({ frames, loop }) {
      const heat = flickerMap(frames, loop);
      const isLone = (word: number, i: number, t: number): boolean =>
        [-1, 1].every((by) => word !== packedPixels(beside(frames, loop, t, by))[i]);
      return wherever(frames, (word, i, t) => heat[i] > 0 && isLone(word, i, t));
    },
    tips: (can) => [
      can.gentler,
      can.generated && can.lock,
      can.recorded && "a smaller --size",
      can.seed,
      can.action,
      can.clip,
    ],
  },
  speckle: {
    read(of) {
      const share = shareOf(of.spots.speckle, of.area);
      // Real clips' fine detail reaches 0.35%. Of 1% speckle, about 0.6% is found.
      return of.flicker / sparksIn(of) < FLICKER && {
        value: share / sparksIn(of),
        limits: [0.001, 0.004, 0.02],
        text: `${percent(share)} of the pixels are stray specks`,
        // Sparks are specks on purpose.
        excused: of.source === "effect",
      };
    },
    place: ({ spots }) => atPixels(spots.speckle),
    tips: (can) => [
      can.gentler,
      can.recorded && "a smaller --size",
      can.seed,
      "edit --replace with a retouched frame",
    ],
  },
  mush: {
    read({ spots, area, spriteMush, colors }) {
      const share = shareOf(spots.mush, area);
      return {
        value: share - spriteMush,
        // Artists shade up to 14% of the pixels in steps, and real clips reach 23%.
        limits: colors > MANY_COLORS ? [0.05, 0.1, 0.4] : [0.15, 0.25, 0.5],
        text: `is mushy, with ${percent(share)} of the pixels blends of their neighbours`,
      };
    },
    place: ({ spots }) => atPixels(spots.mush),
    tips: (can) => [can.lock, "fewer --colors"],
  },
  backdrop: {
    read({ spots, area }) {
      const count = sum(spots.backdrop.map(({ length }) => length));
      return count > 0 && {
        value: shareOf(spots.backdrop, area),
        limits: [-1, 0, 0.05],
        text: `keeps ${count} ${count > 1 ? "pixels" : "pixel"} of backdrop`,
      };
    },
    place: ({ spots }) => atPixels(spots.backdrop),
    tips: (can) => [can.lock, "edit --recolor or --replace", can.seed],
  },
  watermark: {
    read({ spots, area }) {
      const value = shareOf(spots.watermark, area);
      return value > 0 && { value, limits: [-1, 0, 0.1], text: "shows a watermark or logo" };
    },
    place: ({ spots }) => atPixels(spots.watermark),
    tips: (
      can,
    ) => [can.recorded && "a clip without it", can.seed, "edit --replace with retouched frames"],
  },
  travel: {
    read: ({ seam, travel }) =>
      seam !== null && travel >= TRAVEL &&
      { value: seam, limits: SEAM, text: `travels ${Math.round(travel)} px and jumps back` },
    place: atSeam,
    tips: (can) => [can.undrift, can.hold, can.pin, can.once],
  },
  seam: {
    read: ({ seam, travel }) =>
      seam !== null && travel < TRAVEL &&
      { value: seam, limits: SEAM, text: "jumps where the loop starts again" },
    place: atSeam,
    tips: (
      can,
    ) => [
      can.byHand && can.pick,
      can.longer,
      can.pingpong,
      can.pin,
      can.seed,
      can.pick,
      can.action,
    ],
  },
  smoothness: {
    // Only a shake is a fault, since artists draw rough motion too. Smoothness decides the rank.
    read({ shakes, smoothness, loop, kind, inOrder }) {
      const drawn = kind === "drawn", count = shakes.length;
      // In three frames every sway turns at once, and so does the puppet's once it is thinned.
      const unclear = loop && count < (drawn ? SHORT - 1 : 4);
      // The puppet's hop rocks by 0.05 px a frame. Artists' short loops reach 0.02.
      const allowed = count < SHORT ? 0.03 : 0.055;
      return {
        // A one-shot cannot turn at its ends.
        value: unclear ? 0 : sum(shakes) / Math.max(1, count - (loop ? 0 : 2)),
        limits: [allowed / 2, allowed, 0.5],
        text: "shakes back and forth",
        // The puppet winds back, lunges and sways on purpose.
        excused: drawn && inOrder,
        rank: smoothness,
      };
    },
    place: ({ frames, loop, shakes }) => changesAt(frames, loop, ranked(shakes)),
    tips: (can) => [can.more(SHORT), can.plant, can.seed, can.pick, can.action],
  },
  order: {
    // A shuffled loop's disorder is anywhere from 0 to 1, so the limit is the share that passes.
    read({ disorder, frames, inOrder }) {
      // The more frames, the more order shows. Artists' walks of six reach 0.38, and of eight 0.13.
      const allowed = frames.length > SHORT ? 0.05 : frames.length === SHORT ? 0.15 : 0.4;
      const text = "the poses do not follow from each other";
      return { value: disorder, limits: [allowed / 2, allowed, 1.5], text, excused: inOrder };
    },
    place: ({ frames, loop }) =>
      changesAt(
        frames,
        loop,
        worst(frames.map((frame, t) => difference(beside(frames, loop, t, -1), frame))),
      ),
    tips: (
      can,
    ) => [can.byHand && can.pick, !can.action && "more --frames", can.seed, can.pick, can.action],
  },
  leadingLeg: {
    // An artist may use one step twice on purpose.
    read: ({ frames, loop, source }) =>
      loop && source === "sheet" && sameLegLeads(frames) &&
      { value: 1, limits: [0, 1, Infinity], text: "the same leg leads in every step" },
    place: ({ frames }) => ({ frames: range(0, frames.length) }),
    tips: () => ["a sheet drawn over the poses that the template command writes"],
  },
  tear: {
    // A single action may throw or drop something.
    read: (of) =>
      of.loop && !!of.sprite && tornIn(of).some(({ length }) => length) &&
      { value: 1, limits: [0, 1, Infinity], text: "a part comes off the body" },
    place: (of) => atPixels(tornIn(of)),
    tips: (can) => [can.points, can.seed, "edit --replace with a retouched frame"],
  },
  simplified: {
    read: ({ simplified }) =>
      !!simplified &&
      { value: 1, limits: [0, 1, Infinity], text: `a pose tore, so ${SIMPLER_RIG}` },
    place: ({ frames }) => ({ frames: range(0, frames.length) }),
    tips: (can) => [can.points],
  },
  likeness: {
    read: ({ likeness }) =>
      likeness !== null &&
      { value: likeness, limits: [0.9, 0.6, 0.3], text: "looks unlike the sprite" },
    place: ({ frames, sprite }) => ({
      frames: worst(likenesses(frames, sprite!).map((one) => 1 - one)),
    }),
    tips: (can) => [can.gentler, can.hold, can.lock, can.seed, can.action, can.clip],
  },
  sizeDrift: {
    read({ sizeDrift, frames, loop }) {
      // Wings and smears add to the area for a while, where a zoom ends at another size.
      const [first, last] = [frames[0], frames.at(-1)!].map((frame) => Math.sqrt(areaOf(frame)));
      const returns = Math.abs(last - first) < (sizeDrift ?? 0) / 2 * first;
      // A coin that spins grows narrow, but a zoom changes the height too.
      const heights = frames.map((frame) => boundsOf(frame)?.height ?? 0);
      const spins = Math.max(...heights) - Math.min(...heights) <= Math.max(1, heights[0] / 16);
      return sizeDrift !== null && !(loop && spins) && {
        value: sizeDrift,
        limits: [0.1, returns ? 0.5 : loop ? 0.22 : 0.3, returns ? 1 : 0.6],
        text: `its size drifts by ${percent(sizeDrift)}`,
      };
    },
    place({ frames }) {
      const areas = frames.map(areaOf), shown = areas.filter(Boolean);
      return { frames: [Math.max(...shown), Math.min(...shown)].map((n) => areas.indexOf(n)) };
    },
    tips: (can) => [can.rescale, can.hold, can.seed, can.action, can.clip],
  },
  offPalette: {
    read: ({ offPalette }) =>
      offPalette !== null && {
        value: offPalette,
        limits: [0, 0.1, Infinity],
        text: `${percent(offPalette)} of the pixels are off the palette`,
      },
    place({ frames, sprite, palette = colorsOf(sprite!) }) {
      const foreign = colorsOf(...frames).filter((color) =>
        offPaletteShare([createBitmap(1, 1, color)], palette)
      );
      const words = new Set(foreign.map((color) => packColor(color) >>> 0));
      return wherever(frames, (word) => words.has(word));
    },
    tips: (can) => [can.lock, "--extra-colors for those that belong"],
  },
  crumbs: {
    // A single action may throw something.
    read: ({ crumbs, loop, source }) => ({
      excused: source === "effect",
      value: crumbs,
      limits: [0, loop ? 0.15 : 1, 10],
      text: `${+crumbs.toFixed(1)} loose specks a frame`,
    }),
    place: ({ spots }) => atPixels(spots.crumbs),
    tips: (
      can,
    ) => [can.gentler, can.seed, can.recorded && "a clip on a plainer backdrop", can.action],
  },
  edge: {
    read({ edge, side, kind }) {
      // Artists draw up to the edge of a cell. A generated clip reaches it only by running out of room.
      const touch = kind === "generated" ? 0.1 : 0.4;
      // A drawn clip fits each pose to the canvas, so it may touch the edge but never crosses it.
      return edge !== null && kind !== "drawn" &&
        { value: edge, limits: [touch * 0.75, touch, Infinity], text: `cut off at the ${side}` };
    },
    place({ frames, side }) {
      const { width, height } = frames[0];
      const [x, y] =
        { top: [-1, 0], bottom: [-1, height - 1], left: [0, -1], right: [width - 1, -1] }[side];
      return wherever(
        frames,
        (word, i) => word !== 0 && (i % width === x || Math.floor(i / width) === y),
      );
    },
    tips: (can) => [can.wider || "a clip that shows the whole subject"],
  },
  repeat: {
    read: ({ loop, finding }) =>
      loop && finding === "no-repeat" &&
      { value: 1, limits: [0, 1, Infinity], text: "the clip never repeats" },
    place: atSeam,
    tips: (can) => [can.longer, can.pingpong, can.once, can.pin, can.seed],
  },
  blanks: {
    read: ({ blanks }) => ({
      value: blanks,
      limits: [0, 1, Infinity],
      text: "the subject vanishes during the loop",
    }),
    place: ({ frames }) => ({ frames: range(0, frames.length).filter((t) => !areaOf(frames[t])) }),
    tips: (can) => [can.once, can.pick],
  },
};
