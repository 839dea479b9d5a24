// What to give an image model so that it draws a good sheet: the sprite, a pose for each frame, and
// the words that go with them.

import { join } from "node:path";
import { InputError } from "../../base/errors.ts";
import { exists, hashOfContent, writeFiles } from "../../base/files/write.ts";
import { range } from "../../base/numbers.ts";
import { showable } from "../../base/showable.ts";
import { type Bitmap, createBitmap, sameBitmap } from "../../image/bitmap.ts";
import { encodePng } from "../../image/codec.ts";
import { toHex } from "../../image/color.ts";
import { paste } from "../../image/geometry.ts";
import type { RecipeInput } from "../../recipe/schema.ts";
import { subjectOf } from "../../steps/motion/mod.ts";
import { poseCharacter } from "../compare/character.ts";
import { drawPicture } from "../compare/pictures.ts";

/** A picture and a prompt for an image model. */
export interface SheetTemplate {
  readonly kind: "template";
  /** The sprite in the first cell, and a grey figure in each other. */
  readonly image: Bitmap;
  readonly prompt: string;
  /** The options that make the model's sheet the animation, beside `sprite` and `sheet`. */
  readonly options: { readonly mode: "loop" | "once"; readonly pick?: readonly number[] };
  readonly notes: readonly string[];
}

/** The side that image models draw best at. */
const SIDE = 1024;
/** A cell's side over the canvas's, so that figures do not touch. */
const ROOM = 1.15;

/** The template for `options.sprite` doing `options.action`, which the puppet must know. */
export async function sheetTemplate(options: RecipeInput): Promise<SheetTemplate> {
  const character = await poseCharacter(options), { start, mode, poses } = character;
  // A walk never shows the sprite as it stands, so there the first cell is no frame.
  const opensAtRest = sameBitmap(poses[0].figure, start.native);
  const posed = range(+opensAtRest, poses.length), count = posed.length + 1;
  const columns = Math.ceil(Math.sqrt(count)), rows = Math.ceil(count / columns);
  const room = Math.ceil(ROOM * start.grid), cell = Math.max(1, Math.floor(SIDE / columns / room));
  const step = cell * room, inset = cell * (room - start.grid >> 1);
  const side = Math.max(SIDE, columns * step), image = createBitmap(side, side, start.key.color);
  [
    drawPicture("sprite", character, 0, cell),
    ...posed.map((frame) => drawPicture("template", character, frame, cell)),
  ].forEach((picture, n) =>
    paste(image, picture, {
      x: inset + (side - columns * step >> 1) + n % columns * step,
      y: inset + (side - rows * step >> 1) + Math.floor(n / columns) * step,
    })
  );
  const { description, action, view } = subjectOf(start.recipe), { name, color } = start.key;
  const prompt = [
    `This is a pixel art sprite sheet. At the top left is ${description}, ${view}.`,
    `The ${posed.length} grey figures are the frames, in reading order, in which it ${action}.`,
    "Draw the character in place of each grey figure, in exactly that pose and at that place and " +
    "size. Leave the character at the top left as it is.",
    ...poses[0].joints.legs.length
      ? [
        "A light grey limb is the near one and a dark grey limb the far one. Follow them in every " +
        "frame, so that the legs take turns in front.",
      ]
      : [],
    "Keep its face, colours, outline and the size of its pixels the same in every frame.",
    `Keep the background flat ${name} (${toHex(color)}), and let no two figures touch.`,
    "Add no grid lines, text, numbers, shadows or checkerboard.",
  ].join("\n");
  const pick = opensAtRest ? undefined : range(1, count);
  const notes = [...start.sprite.notes];
  return showable<SheetTemplate>({
    kind: "template",
    image,
    prompt,
    options: { mode, pick },
    notes,
  });
}

/** Writes `template.png` and `prompt.txt` into a folder. It replaces no other file of those names. */
export async function saveTemplate(
  { image, prompt }: SheetTemplate,
  folder: string,
): Promise<void> {
  const files = { "template.png": await encodePng(image), "prompt.txt": `${prompt}\n` };
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    if (await exists(path) && hashOfContent(await Deno.readFile(path)) !== hashOfContent(content)) {
      throw new InputError(
        `${path} exists, and may be changed by now. Delete it or name another folder.`,
      );
    }
  }
  await writeFiles(folder, files);
}
