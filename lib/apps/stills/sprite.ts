import { clamp } from "../../base/numbers.ts";
import { parseOptions } from "../../base/options/parse.ts";
import type { RunOptions } from "../../comfy/server.ts";
import { type Bitmap, packedPixels } from "../../image/bitmap.ts";
import type { Rgb } from "../../image/color.ts";
import type { Sprite } from "../../steps/sprite/mod.ts";
import { toSprite } from "../../steps/sprite/sprite.ts";
import { pixelateImage } from "../../steps/sprite/pixelate.ts";
import { COLORS_BEFORE_LOCK, lockColors } from "./colors.ts";
import { planStill, type StillPlan } from "./job.ts";
import { DEFAULT_COLORS, type SpriteOptions, spriteSchema } from "./schema.ts";

/** A drawn grid up to this much coarser than the one asked for is followed. */
const COARSEST = 1.5;
/** The words that have either LoRA draw an object. */
const ITEM_TRIGGER = "8-bit pixel art icon";

/** Has Krea 2 draw a character or an item, and makes a true sprite of the picture. */
export async function drawSprite(
  subject: string,
  options: SpriteOptions = {},
  run: RunOptions = {},
): Promise<Sprite> {
  return await (await planSprite(subject, options)).draw(run);
}

/** `drawSprite` up to where it needs the server. */
export function planSprite(subject: string, options: SpriteOptions): Promise<StillPlan<Sprite>> {
  const settings = parseOptions(spriteSchema, options), { size, item, view } = settings;
  return planStill({
    kind: "sprite",
    subject,
    trigger: item ? ITEM_TRIGGER : undefined,
    style: "white background",
    framing: [view, "no ground shadow"].filter(Boolean).join(", "),
    width: size,
    height: size,
    // Each LoRA draws its own number of art pixels across 1024.
    cell: 1024 / (size <= 32 ? 32 : 64),
    settings,
  }, (picture, palette) => spriteOf(picture, { ...settings, palette }));
}

/** The subject of a picture that is `size` art pixels across, without its backdrop. */
export function spriteOf(
  picture: Bitmap,
  { size, colors, palette }: { size: number; colors?: number; palette?: readonly Rgb[] },
): Sprite {
  const free = palette ? COLORS_BEFORE_LOCK : colors ?? DEFAULT_COLORS.sprite;
  const cell = Math.max(picture.width, picture.height) / size;
  const own = pixelateImage(picture, { colors: free }, "Krea's picture");
  const longer = Math.max(own.image.width, own.image.height);
  // Following the grid that was drawn keeps every pixel, so it wins wherever it fits.
  const fits = own.grid !== "none" && longer <= size && own.cell <= cell * COARSEST;
  const wanted = clamp(Math.round(longer * own.cell / cell), 1, size);
  const { image } = fits ? own : pixelateImage(picture, { colors: free, size: wanted });
  const whole = wanted >= size - 1 && packedPixels(image).every(Boolean);
  const notes = whole
    ? ["The picture has no plain backdrop, so none was removed. Try another seed."]
    : fits
    ? []
    : [`The picture is not drawn on a grid of ${size}, so it was resampled to one.`];
  return toSprite(palette ? lockColors(image, palette, colors) : image, "Krea's picture", notes);
}
