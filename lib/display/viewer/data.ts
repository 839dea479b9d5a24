// What the viewer in the browser is given. It is plain JSON.

import { clamp, median } from "../../base/numbers.ts";
import type { Run } from "../../engine/results.ts";
import { type Bitmap, colorsOf, mapPixels, packedPixels, type Point } from "../../image/bitmap.ts";
import { toHex } from "../../image/color.ts";
import { encodeDataUrl } from "../../image/data_url.ts";
import { crop, longerSide, mirror } from "../../image/geometry.ts";
import { showsAtFirst } from "../../image/layers.ts";
import type { FrameBoxes, FrameEvent, FramePoints } from "../../image/reel.ts";
import { resizeNearest } from "../../image/resize.ts";
import { sharp } from "../../image/sharp.ts";
import { appliedIn } from "../../steps/edit/mod.ts";
import { boxesOf, suggestEvents } from "../../steps/gameplay/mod.ts";
import { actedFacing, facingOf, isFinished } from "../../steps/motion/mod.ts";
import type { RedrawnSelection } from "../../steps/redraw/mod.ts";
import { type Place, wherever } from "../../steps/verdict/places.ts";
import type { Score, Verdict } from "../../steps/verdict/score.ts";
import { plate } from "../../vision/grid/plate.ts";

/** An animation to look at. */
export interface ViewerData {
  readonly width: number;
  readonly height: number;
  /** Each frame as a `data:` URL of a PNG. */
  readonly frames: readonly string[];
  readonly durations: readonly number[];
  readonly pivots: readonly Point[];
  readonly loop: boolean;
  /** The way that the frames face, by the recipe and the flips since. The default is right. */
  readonly facing?: "left" | "right";
  readonly events: readonly FrameEvent[];
  /** The events that the motion suggests, besides those. */
  readonly suggested: readonly FrameEvent[];
  /** Each frame's, measured where none was set. */
  readonly boxes: readonly FrameBoxes[];
  readonly offsets?: readonly Point[];
  readonly points?: readonly FramePoints[];
  /** The layers that are apart, each frame as a `data:` URL. */
  readonly overlays?: readonly {
    name: string;
    behind: boolean;
    visible: boolean;
    /** The point that it hangs on, which shows one thing at a time. */
    point?: string;
    frames: readonly string[];
  }[];
  /** The pixels that a skin had to guess at. */
  readonly unsure?: Place;
  /** The colours in the frames as `#rrggbb`, commonest first. */
  readonly palette: readonly string[];
  readonly verdict: Verdict;
  readonly score: number;
  readonly reasons: readonly Reason[];
}

/** A reason of the verdict, with the frames and pixels that it means. */
export interface Reason extends Place {
  readonly text: string;
}

/**
 * What each frame was before it became the result, as `data:` URLs that cover the same canvas. A
 * frame that a person added has `null`.
 */
export type Layers = Partial<Record<"video" | "mask" | "redraw", readonly (string | null)[]>>;

/** What the viewer's element holds. */
export interface Embedded {
  readonly title: string;
  readonly data: ViewerData;
  readonly layers?: Layers;
  /** Makes it a card, which plays at this zoom and opens the viewer on a click. */
  readonly cardZoom?: number;
  /** The character that a card is an action of. */
  readonly character?: string;
}

/** What the element holds to be the Try it button instead. It names a character of the page's cards. */
export interface TryItButton {
  readonly tries: string;
}

/** A run, or the less that a report knows of one. */
export type Viewable =
  & Pick<Run, "frames" | "durations">
  & Partial<Pick<Run, "pivots" | "loop" | "events" | "tags" | "offsets" | "boxes" | "points">>
  & Partial<Pick<Run, "layers" | "unsure" | "recipe" | "provenance">>
  & { readonly score: Pick<Score, "score" | "verdict" | "reasons" | "places"> };

/** Layers are stored in notebooks, so they have few pixels an art pixel, and a longest side. */
const MOST_LAYER_CELL = 4;
const LAYER_SIDE = 256;

/** An animation as the viewer takes it. `reword` puts the verdict's advice in the reader's terms. */
export async function viewerData(
  viewable: Viewable,
  reword: (reason: string) => string = (reason) => reason,
): Promise<ViewerData> {
  const { frames, durations, pivots = [], loop = true, events = [], offsets, score } = viewable;
  const { verdict, reasons, places } = score;
  const reel = { ...viewable, loop, pivots: frames.map((_, i) => pivots[i] ?? { x: 0, y: 0 }) };
  return {
    width: frames[0].width,
    height: frames[0].height,
    frames: await Promise.all(frames.map(encodeDataUrl)),
    durations,
    pivots,
    loop,
    facing: facingIn(viewable),
    events,
    suggested: suggestEvents(reel),
    boxes: boxesOf(reel),
    offsets,
    points: viewable.points,
    overlays: viewable.layers &&
      await Promise.all(
        viewable.layers.filter(({ apart }) => apart).map(async (layer, _, all) => ({
          ...{ name: layer.name, behind: !!layer.behind, visible: showsAtFirst(layer, all) },
          point: layer.held?.point,
          frames: await Promise.all(layer.frames.map(encodeDataUrl)),
        })),
      ),
    unsure: viewable.unsure && wherever(viewable.unsure, Boolean),
    palette: colorsOf(...frames).map(toHex),
    verdict,
    score: score.score,
    reasons: reasons.map((reason, i) => ({ text: reword(reason), frames: [], ...places?.[i] })),
  };
}

function facingIn({ recipe, provenance }: Viewable): ViewerData["facing"] {
  if (!recipe || !provenance) return undefined;
  const { motion, edited } = provenance;
  const isActed = ["puppet", "polish"].includes(motion) && !recipe.guide;
  const drawn = isActed ? actedFacing(recipe) : facingOf(recipe.view);
  const isLeft = recipe.effect ? /left|west/.test(recipe.direction ?? "") : drawn === "left";
  const isFlipped = appliedIn(edited).filter(({ flip }) => flip).length % 2 === 1;
  return isLeft !== isFlipped ? "left" : "right";
}

/** What lies behind each of a run's frames, in their edited order, direction and canvas. */
export async function layersOf(selection: RedrawnSelection, run: Run): Promise<Layers> {
  const { clip, frames, layouts, grid, redrawn, key } = selection;
  const { baked, edited: { origins } } = run.provenance;
  // Finished art has nothing behind it, and baked edits no longer say which frame was which.
  if (isFinished(clip.motion) || baked) return {};
  const cell = clamp(
    Math.floor(LAYER_SIDE / longerSide(grid)),
    1,
    MOST_LAYER_CELL,
  );
  const { frames: results, offsets } = run.provenance.unedited;
  const masks = frames.map((frame, i) => {
    const white = mapPixels(frame, (word) => word >>> 24 ? 0xffffffff : 0);
    return plate(white, layouts[i], { cell, fill: [0, 0, 0], repaint: true });
  });
  // The result was laid out about its pivot, which moved every frame alike.
  const [x, y] = (["x", "y"] as const).map((axis) =>
    Math.round(
      median(results.map((result, i) =>
        middleOf(masks[i], axis, (word) => word === 0xffffffff) / cell -
          middleOf(result, axis, Boolean) - (offsets?.[i][axis] ?? 0) || 0
      )),
    )
  );
  const asLaidOut = (image: Bitmap, i: number): Bitmap =>
    crop(image, {
      x: (x + (offsets?.[i].x ?? 0)) * cell,
      y: (y + (offsets?.[i].y ?? 0)) * cell,
      width: results[i].width * cell,
      height: results[i].height * cell,
    });
  const layer = (draw: (index: number) => Bitmap, lossless = false): Promise<(string | null)[]> =>
    Promise.all(
      origins.map((i) =>
        i < 0 ? null : webpUrl(asEdited(asLaidOut(draw(i), i), run, cell), lossless)
      ),
    );
  const [video, mask, redraw] = await Promise.all([
    layer((i) => plate(frames[i], layouts[i], { cell, fill: key.color, repaint: false })),
    layer((i) => masks[i], true),
    redrawn &&
    layer((i) => resizeNearest(redrawn.frames[i], grid.width * cell, grid.height * cell)),
  ]);
  return { video, mask, redraw };
}

/** The mean place along an axis of the pixels that count. */
function middleOf(image: Bitmap, axis: "x" | "y", counts: (word: number) => boolean): number {
  let total = 0, count = 0;
  packedPixels(image).forEach((word, i) => {
    if (!counts(word)) return;
    total += axis === "x" ? i % image.width : Math.floor(i / image.width);
    count++;
  });
  return total / count + 0.5;
}

function asEdited(image: Bitmap, { provenance }: Run, cell: number): Bitmap {
  for (const { canvas, flip } of appliedIn(provenance.edited)) {
    if (canvas) {
      image = crop(image, { x: 0, y: 0, width: canvas[0] * cell, height: canvas[1] * cell });
    }
    if (flip) image = mirror(image);
  }
  return image;
}

async function webpUrl({ width, height, data }: Bitmap, lossless: boolean): Promise<string> {
  const file = await sharp(data, { raw: { width, height, channels: 4 } })
    .webp({ lossless, quality: 80, effort: 2, smartSubsample: true }).toBuffer();
  return `data:image/webp;base64,${file.toString("base64")}`;
}
