import { createBitmap, packColor, packedPixels } from "../../lib/image/bitmap.ts";

/** The colours of literal test images. A dot is transparent. */
export const INK = {
  "#": [24, 20, 37],
  r: [228, 59, 68],
  g: [62, 160, 72],
  b: [18, 78, 137],
  y: [254, 231, 97],
  w: [255, 255, 255],
};

/** An image from rows of `INK` letters. */
export function grid(text) {
  const rows = text.trim().split(/\s+/);
  const image = createBitmap(rows[0].length, rows.length);
  [...rows.join("")].forEach((letter, i) => {
    if (letter !== ".") packedPixels(image)[i] = packColor(INK[letter]);
  });
  return image;
}

/** The reverse of `grid`, for failures that can be read. Other colours become `?`. */
export function letters(image) {
  const names = new Map(Object.entries(INK).map(([letter, color]) => [packColor(color), letter]));
  const all = [...packedPixels(image)].map((word) => word ? names.get(word) ?? "?" : ".").join("");
  return all.match(new RegExp(`.{${image.width}}`, "g")).join("\n");
}
