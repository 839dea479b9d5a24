// What is drawn once and shows in every frame: a skin, closed eyes, an open mouth, points and effects.

import type { z } from "zod";
import { choice, socketsField, text } from "../../base/options/fields.ts";
import { stackOf, withStack } from "../../image/layers.ts";
import { motionStep, SOURCE_CHOICE, sourceOf, SOURCES } from "../motion/mod.ts";
import type { Raster } from "../raster/mod.ts";
import { redrawStep } from "../redraw/mod.ts";
import { DRAWINGS, type Sprite, spriteStep } from "../sprite/mod.ts";
import { only, type Step } from "../step.ts";
import { readDrawing, withDrawing } from "./drawings.ts";
import { withPoint } from "./points.ts";
import { paintedOver, readPainting, withSkin } from "./skin.ts";

export { defaultGrip, rehung, withHeld } from "./held.ts";
export { readDrawing };
export { withPoint } from "./points.ts";
export { LEAST_OVERLAP, paintedOver, readPainting, withSkin } from "./skin.ts";

const picture = (description: string, auto?: string): z.ZodOptional<z.ZodType<string, string>> =>
  text().optional().meta({ path: true, value: "file", description, auto });

const own = {
  skin: picture("The sprite, repainted; every frame follows, and no new video is made"),
  closed_eyes: picture(
    "The sprite's closed eyes, for a blink in an idle, a hit and a death",
    'a hidden Aseprite layer called "closed eyes"',
  ),
  open_mouth: picture(
    "The sprite's open mouth, for an attack, a spell, a hit and a death",
    'a hidden Aseprite layer called "open mouth"',
  ),
  points: socketsField.optional().meta({
    value: "hand:X,Y",
    description:
      "Named pixels of the trimmed sprite, or of frame 0 without one, to follow through the frames",
    auto: "the puppet's hands, head and muzzle",
  }),
  effects: choice("baked", "layer", "none").optional().meta({
    description: "Where the puppet's smears and sparks go",
    auto: "baked",
  }),
};

const reads = {
  ...SOURCE_CHOICE,
  ...only(motionStep.options, "action"),
  ...only(redrawStep.options, "redraw"),
  ...only(spriteStep.options, "sprite"),
};

type Input = { raster: Raster; sprite?: Sprite };

/** Puts the sprite's other drawings, its skin and its points on the frames, and sorts out the effects. */
export const dressStep: Step<Input, Raster, typeof own, typeof reads> = {
  name: "dress",
  call: "rasterize",
  makes: "raster",
  options: own,
  reads,
  ignores(options) {
    const isPuppet = sourceOf(options) === SOURCES.puppet && options.redraw !== "krea";
    return [...Object.keys(reads), ...isPuppet ? [] : ["effects"]];
  },
  async run({ raster, sprite }, options) {
    const notes: string[] = [];
    if (options.effects && options.effects !== "baked") {
      raster = withEffects(raster, options.effects);
    }
    for (const [name, [x, y, angle = 0]] of Object.entries(options.points ?? {})) {
      raster = withPoint(raster, name, { x, y, angle });
    }
    for (const name of DRAWINGS) {
      const drawing = options[name]
        ? await readDrawing(options[name], options.sprite, sprite)
        : sprite?.drawings?.[name];
      if (drawing) raster = await withDrawing(raster, name, drawing, sprite!, options.action);
    }
    if (options.skin) {
      const skin = await readPainting(options.skin, raster);
      raster = withSkin(raster, paintedOver(raster, skin, options.skin), skin, {
        say: (note) => notes.push(note),
      });
    }
    return notes.length ? { ...raster, notes: [...raster.notes ?? [], ...notes] } : raster;
  },
};

function withEffects(raster: Raster, where: "layer" | "none"): Raster {
  const { body, layers } = stackOf(raster);
  return withStack(raster, {
    body,
    layers: where === "none" ? [] : layers.map((layer) => ({ ...layer, apart: true })),
  });
}
