import { z } from "zod";
import { text, whole } from "../../base/options/fields.ts";
import { colors } from "../../image/color_fields.ts";
import type { Step } from "../step.ts";
import { partsField } from "../../puppet/parts/format.ts";
import { readSprite } from "./read_sprite.ts";
import type { Sprite } from "./sprite.ts";

export { jointsField, pointsField, type RigFile } from "../../puppet/parts/format.ts";
export * from "../../puppet/parts/names.ts";
export { canvasOf, standOn } from "./place.ts";
export { type DrawingName, DRAWINGS, encodeSprite, toSprite } from "./sprite.ts";
export { readSprite, type Sprite };

const own = {
  sprite: text().optional().meta({
    path: true,
    value: "file",
    description: "The sprite to animate",
  }),
  sheet_cell: z.coerce.string<string | number>().trim()
    .regex(/^[1-9]\d*(\s*[x×,]\s*[1-9]\d*)?$/i, "must be a width and a height, such as 32x32")
    .optional().meta({
      value: "WxH",
      description: "Take the sprite from a sheet with cells of this size, in the file's pixels",
    }),
  sheet_index: whole(0, 1_000_000).optional().meta({
    description: "The cell of the sheet, or the frame of a GIF, WebP or Aseprite file, from 0",
    auto: "0",
  }),
  sprite_scale: whole(1, 64).optional().meta({
    description: "The factor that the sprite's file is enlarged by; 1 keeps its size",
    auto: "found from its pixels",
  }),
  sprite_backdrop: z.coerce.string<string | readonly number[]>().trim().refine(
    (value) => /^none$/i.test(value) || colors().safeParse(value).data?.length === 1,
    "must be none or one colour, such as #ff00ff",
  ).optional().meta({
    value: "colour",
    description: "The colour of the sprite's file to make transparent, or none",
    auto: "a flat backdrop, if the file is opaque",
  }),
  size: whole(8, 256).optional().meta({
    description:
      "Longer side of the subject in art pixels, for a video alone or a picture of a sprite",
    auto: "its own grid",
  }),
  parts: partsField.optional().meta({
    path: true,
    words: ["none"],
    value: "file|none",
    description: "The sprite's parts for the puppet: a painted mask or a rig file",
    auto: "the named layers of an Aseprite file, else found",
  }),
};

/** Reads the sprite. A run from a video may have none. */
export const spriteStep: Step<object, Sprite | undefined, typeof own, Record<never, never>> = {
  name: "sprite",
  call: "readSprite",
  makes: "sprite",
  options: own,
  reads: {},
  ignores: ({ sprite }) => sprite ? [] : ["parts"],
  run: (_, options) => options.sprite ? readSprite(options.sprite, options) : undefined,
  // A run keeps only the flat sprite, so its recipe holds the rig itself.
  settles: (sprite) => sprite?.parts ? { parts: sprite.parts } : {},
};
