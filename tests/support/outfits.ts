// Repaintings of the example's knight, and ways to compare frames whose canvas has grown.
import { packColor, packedPixels } from "../../lib/image/bitmap.ts";
import { encodePng } from "../../lib/image/codec.ts";
import { crop } from "../../lib/image/geometry.ts";
import { readSprite } from "../../mod.ts";
import { heldPath, spritePath } from "./cli.ts";
import { pixelAt } from "./runs.ts";

export const [UNARMED, HORNED] = ["knight-unarmed", "knight-horned"].map(spritePath);
export const [SWORD, AXE] = ["sword", "axe"].map(heldPath);

/** A colour that no sprite has. */
export const PINK = "#ff00c8";
const WORD = packColor([0xff, 0x00, 0xc8]);

export async function writePng(path, image) {
  await Deno.writeFile(path, await encodePng(image));
  return path;
}

/** A copy of a picture with a pink box. */
export function boxed(image, { x, y, width, height }) {
  const copy = { width: image.width, height: image.height, data: image.data.slice() };
  for (let row = y; row < y + height; row++) {
    packedPixels(copy).fill(WORD, row * image.width + x, row * image.width + x + width);
  }
  return copy;
}

/** The unarmed knight with a pink badge on his chest. */
export async function badged() {
  const { image } = await readSprite(UNARMED);
  return boxed(image, {
    x: image.width >> 1,
    y: Math.round(image.height * 0.6),
    width: 2,
    height: 2,
  });
}

/** The unarmed knight under a pink hat that is `height` px tall. */
export async function hatted(height) {
  const { image } = await readSprite(UNARMED);
  let x = 0;
  while (pixelAt(image, x, 0) === "#00000000") x++;
  const taller = crop(image, {
    x: 0,
    y: -height,
    width: image.width,
    height: image.height + height,
  });
  return boxed(taller, { x, y: 0, width: 4, height });
}

/** A frame's colours by their place from the foot point, as `x,y`. */
export function fromFoot({ pivots }, frame, t) {
  return new Map(
    frame.data.toHex().match(/.{8}/g).flatMap((word, i) =>
      word === "00000000" ? [] : [[
        `${i % frame.width - pivots[t].x},${Math.floor(i / frame.width) - pivots[t].y}`,
        `#${word.slice(0, 6)}`,
      ]]
    ),
  );
}

/** For each frame, the colours that the pixels which differ have now. An erased one has `undefined`. */
export function changes(before, after) {
  return after.frames.map((frame, t) => {
    const was = fromFoot(before, before.frames[t], t), is = fromFoot(after, frame, t);
    return [...new Set([...was.keys(), ...is.keys()])].filter((at) => was.get(at) !== is.get(at))
      .map((at) => is.get(at));
  });
}

/** Whether a picture has a pixel within 3 px of a point. The fist covers those that are nearest. */
export function touches(image, { x, y }) {
  return crop(image, { x: x - 3, y: y - 3, width: 7, height: 7 }).data.some(Boolean);
}

export const layerOf = (reel, name) => reel.layers.find((layer) => layer.name === name);
