import workflow from "../../../workflows/refiner.json" with { type: "json" };
import { InputError } from "../../base/errors.ts";
import { mean, minBy } from "../../base/numbers.ts";
import { choice, list, number, whole } from "../../base/options/fields.ts";
import type { RunOptions } from "../../comfy/server.ts";
import { type Bitmap, type Point, sameBitmap } from "../../image/bitmap.ts";
import type { Rgb } from "../../image/color.ts";
import { paletteColors, paletteSource } from "../../image/color_fields.ts";
import { frameSize } from "../../image/frame_size.ts";
import { mirror } from "../../image/geometry.ts";
import { artAt, besideFrames, type Drawn, moveArt } from "../../image/layers.ts";
import { minus } from "../../image/points.ts";
import { eventsAfter, type Reel, tagsAfter } from "../../image/reel.ts";
import { type EdgeContact, edgeContact } from "../../vision/faults/silhouette.ts";
import { takeOutTravel } from "../../vision/gameplay/travel.ts";
import { type PaletteRule, VIDEO_COLORS } from "../../vision/raster/palette.ts";
import { distinctIds, isFinished, motionStep, pixelIds, SOURCES, spriteOf } from "../motion/mod.ts";
import type { RedrawnSelection as Selection } from "../redraw/mod.ts";
import { type StartImage, startStep } from "../start/mod.ts";
import { only, type Parsed, type Step } from "../step.ts";
import { clipColors, collapseRedrawn, collapseVideo, referenceArt } from "./collapse_selection.ts";
import { footPoint, layOut } from "./framing.ts";
import { withKeyPoses } from "./key_poses.ts";
import { lockColors } from "./lock_colors.ts";
import { refineFrames, refinerJob } from "./refiner.ts";
import { clipSubject, spriteSubject } from "./subject.ts";

export { clipSubject, isSameSubject, spriteSubject } from "./subject.ts";

const USUAL_FPS = 10;
/** Frames a second under which a motion that was thinned reads as a row of stills. */
const CHOPPY = 4;
/** A file with no more colours than this was drawn, not filmed. */
const ARTIST_COLORS = 64;
/** Up to this share of a subject's breadth on an edge is a tip or a spark, which no verdict minds. */
const SLIGHT_TOUCH = 0.075;

/** Frames on the exact grid, with their timing. */
export interface Raster extends Reel {
  /** Where each frame came from, so that an edit finds it in a later result. No two are equal. */
  readonly ids: readonly string[];
  /** Tells this character or clip from others. `isSameSubject` compares two. */
  readonly subject: string;
  /** The sprite as the frames should show it: turned their way, and in their palette. */
  readonly sprite?: Bitmap;
  /** The colours that they were locked to. None, if they keep the video's. */
  readonly lockedTo: readonly Rgb[];
  /** The sprite in its own colours, if the frames have others. A skin may be painted over either. */
  readonly original?: Bitmap;
  /** The clip's cues, on these frames. */
  readonly cues?: Reel["events"];
  /** How the clip's edge cut the subject, if the frames as they are laid out show otherwise. */
  readonly edge?: EdgeContact;
  readonly notes?: readonly string[];
}

/** Clip frames by which a cue may move to a picked frame: a held pose is picked anywhere in its hold. */
const CUE_REACH = 2;

const own = {
  raster: choice("local", "refiner").default("local")
    .describe("Collapse to the grid here, or with the server's refiner node"),
  palette: paletteSource().optional().meta({
    value: "base|video|file",
    description: "Lock colours to the sprite's (base), to 24 from the frames (video), " +
      "or to a .gpl, .hex, .pal or .ase file, a picture or a list of colours",
    auto: "base; video without hold or without a sprite",
  }),
  colors: whole(2, 256).optional().meta({
    description: "Most colours in the frames, effects included",
    auto: "as many as the palette gives",
  }),
  body_palette: paletteColors().optional().meta({
    value: "colours|file",
    description: "Lock the body to these colours; an effect adds its own, up to --colors",
  }),
  frame_size: frameSize().optional().meta({
    value: "WxH",
    description: "Exact size of the frames; art that does not fit is an error, and never cropped",
    auto: "a square that holds the motion",
  }),
  travel: choice("keep", "offsets").optional().meta({
    description: "Keep a jump's arc or a lunge in the frames, or take it out and give offsets",
    auto: "keep",
  }),
  pivot: list(whole(-1024, 1024)).refine((xy) => xy.length === 2, "must be X,Y, such as 12,30")
    .optional().meta({
      value: "X,Y",
      description: "The foot point, in pixels from the top left corner of the trimmed sprite",
      auto: "on the body's centre line, at the feet",
    }),
  fps: number(1, 60).optional().meta({
    description: "Frames a second of the result",
    auto: "the pace of your clip or of the puppet's action, else 10",
  }),
};
const reads = {
  ...only(startStep.options, "canvas", "extra_colors"),
  ...only(motionStep.options, "hold", "video", "as_drawn"),
};

/** The options that the raster reads. */
export type RasterOptions = Parsed<typeof own & typeof reads>;

type Input = { selection: Selection; start?: StartImage };

/** Collapses the picked or redrawn frames to the exact grid, with one palette and no backdrop. */
export const rasterStep: Step<Input, Raster, typeof own, typeof reads> = {
  name: "raster",
  call: "rasterize",
  makes: "raster",
  options: own,
  reads,
  ignores({ video, as_drawn, palette }) {
    if (!video || !as_drawn) return ["as_drawn"];
    return Array.isArray(palette)
      ? ["hold", "canvas"]
      : ["hold", "canvas", "palette", "extra_colors"];
  },
  run: ({ selection }, options, run) => makeRaster(selection, options, run),
  server: {
    needs: {
      workflows: [workflow],
      models: [],
      nodePacks: {
        MiniMaxH3PixelArtRefiner: {
          url: "https://github.com/envy-ai/ComfyUI-Krea2-Pixel-Art-Refiner",
          licence: "no licence given",
          onlyFor: "--raster refiner",
        },
      },
    },
    used: ({ raster }) => raster === "refiner",
    jobs({ selection, start }, options) {
      const grid = selection?.grid ?? { width: start!.grid, height: start!.grid };
      const palette = selection ? refinerPalette(selection, options) : start!.sprite.palette;
      const plates = selection?.plates() ?? [start!.image, start!.image];
      return Promise.resolve([refinerJob(plates, { grid, palette })]);
    },
  },
};

async function makeRaster(
  selection: Selection,
  options: RasterOptions,
  run: RunOptions,
): Promise<Raster> {
  run.onProgress?.({ step: "Raster", message: "collapsing to the grid" });
  const { clip, picked, grid, redrawn } = selection, finished = isFinished(clip.motion);
  const rule = paletteRule(selection, options);
  const plates = options.raster === "refiner"
    ? await refineFrames(redrawn?.frames ?? selection.plates(), {
      grid,
      palette: refinerPalette(selection, options),
    }, run)
    : redrawn?.frames;
  const sprite = spriteOf(clip)?.image;
  const collapsed = plates
    ? collapseRedrawn(plates, selection, rule)
    : collapseVideo(selection, rule);
  const inOwnColors = withKeyPoses(collapsed, selection);
  // What all frames share must not come from the picked ones, or one would change the others.
  const basis = (): readonly Bitmap[] => finished ? inOwnColors : referenceArt(selection, rule);
  // Keying and the colour fit need the colours that the video has, so a given palette comes last.
  const { repaint, lockedTo } = lockColors(
    { frames: inOwnColors, basis, sprite, lockedTo: rule.free ? [] : rule.fixed },
    options,
  );
  const frames = inOwnColors.map(repaint);
  const pivot = footPoint(selection, basis, options);
  const { pivots, tags } = clip.motion;
  const events = (clip.events ?? []).map(({ frame, name }) => (
    { frame: finished ? frame : minBy(picked, (t) => Math.abs(t - frame)), name }
  ));
  const onCanvas = ({ x, y }: Point): Point => ({
    x: x - selection.canvas.x,
    y: y - selection.canvas.y,
  });
  const frameIds = clip.frameIds ?? pixelIds(clip.previews);
  const original = sprite && (clip.mirrored ? mirror(sprite) : sprite),
    shown = original && repaint(original);
  const raster: Raster = {
    ...layersOn(selection, repaint),
    frames,
    durations: durationsOf(selection, options),
    pivots: picked.map((t) => options.pivot || !pivots ? pivot : onCanvas(pivots[t])),
    loop: selection.mode === "loop",
    events: eventsAfter(events, picked),
    cues: clip.cues?.flatMap(({ frame, name }) => {
      const nearest = minBy(picked, (t) => Math.abs(t - frame));
      // A cue of a part of the clip that was not picked does not belong to these frames.
      return Math.abs(nearest - frame) > CUE_REACH
        ? []
        : [{ frame: picked.indexOf(nearest), name }];
    }),
    tags: tags && tagsAfter(tags, picked),
    ids: distinctIds(picked.map((t) => frameIds[t])),
    subject: sprite && SOURCES[clip.source].kind !== "recorded"
      ? spriteSubject(sprite)
      : clipSubject(frameIds, clip.motion.kind === "art" ? clip.previews : []),
    sprite: shown,
    ...shown && !sameBitmap(shown, original) && { original },
    lockedTo,
  };
  const asOffsets = options.travel === "offsets";
  const { reel, notes } = layOut(
    asOffsets ? takeOutTravel(raster) : raster,
    selection,
    basis,
    options,
  );
  if (asOffsets && !reel.offsets) notes.push("The body stays in place, so there are no offsets.");
  const rate = 1000 / mean(raster.durations);
  if (clip.isTimed && !options.fps && rate < CHOPPY && !clip.motion.whole) {
    notes.push(
      `At the clip's own pace these frames play at ${rate.toFixed(1)} a second. ` +
        "More --frames are smoother, and --fps is faster.",
    );
  }
  const edge = edgeContact(frames), now = edgeContact(reel.frames).share;
  const misleads = now !== edge.share && Math.max(now, edge.share) > SLIGHT_TOUCH;
  return {
    ...reel,
    ...misleads && { edge },
    ...notes.length > 0 && { notes },
  };
}

/** The layers, maps and points of the picked art. A redraw has other pixels, and keeps only the points. */
function layersOn(
  { clip: { motion }, picked, canvas, redrawn }: Selection,
  repaint: (image: Bitmap) => Bitmap,
): Omit<Drawn, "frames"> {
  if (motion.kind !== "art") return {};
  const art = artAt(motion, picked);
  const { points, maps, body, layers } = isFinished(motion)
    ? art
    : moveArt(art, canvas, () => minus({ x: 0, y: 0 }, canvas));
  return besideFrames(
    redrawn ? { frames: [], points } : {
      ...{ frames: [], points, maps, body: body?.map(repaint) },
      layers: layers?.map((layer) => ({ ...layer, frames: layer.frames.map(repaint) })),
    },
  );
}

function durationsOf({ clip, holds, stride }: Selection, { fps }: RasterOptions): number[] {
  // Rounding undoes the error of dividing each delay by the mean, which made it a hold.
  if (clip.motion.whole && !clip.tempo && !fps) {
    return holds.map((hold) => +(hold * mean(clip.delays!)).toFixed(6));
  }
  const pace = clip.isTimed ? clip.fps / stride : USUAL_FPS * (clip.tempo ?? 1);
  const tick = 1000 / (fps ?? pace) / mean(holds);
  return holds.map((hold) => hold * tick);
}

function paletteRule({ clip }: Selection, options: RasterOptions): PaletteRule {
  const sprite = spriteOf(clip);
  const { kind } = SOURCES[clip.source];
  const named = typeof options.palette === "string" ? options.palette : undefined;
  const source = isFinished(clip.motion) ? "video" : named ??
    (sprite && (options.hold || kind === "drawn" || clip.keyPoses) ? "base" : "video");
  if (source === "video") {
    const keepUpTo = named || kind !== "recorded" ? VIDEO_COLORS : ARTIST_COLORS;
    return { fixed: options.extra_colors, free: VIDEO_COLORS, keepUpTo };
  }
  const fixed = [...sprite?.palette ?? [], ...clip.extraColors ?? [], ...options.extra_colors];
  if (fixed.length) return { fixed, free: 0 };
  throw new InputError("Palette base needs colours. Give a sprite or extra colours, or use video.");
}

function refinerPalette(selection: Selection, options: RasterOptions): Rgb[] {
  const rule = paletteRule(selection, options);
  const fromVideo = rule.free ? clipColors(selection, rule) : [];
  return [...rule.fixed, ...fromVideo, selection.key.color];
}
