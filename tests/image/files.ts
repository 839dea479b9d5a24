import { deflateSync } from "node:zlib";
import { colorsOf, packColor, packedPixels } from "../../lib/image/bitmap.ts";

/** Little-endian numbers of `size` bytes each. */
export const le = (size, ...values) =>
  values.flatMap((value) => Array.from({ length: size }, (_, i) => value >> 8 * i & 255));
const zeros = (count) => new Array(count).fill(0);

/** A BMP file around `body`, its pixel data. */
export function bmpFile({ width, height, bits, coding = 0, palette = [] }, body) {
  const table = palette.flatMap(([r, g, b]) => [b, g, r, 0]), start = 54 + table.length;
  const header = [...le(4, start + body.length, 0, start, 40, width, height), ...le(2, 1, bits)];
  const details = le(4, coding, 0, 0, 0, palette.length, 0);
  return Uint8Array.from([66, 77, ...header, ...details, ...table, ...body]);
}

/** An image as a plain BMP. */
export function bmp(image, bits, topDown = false) {
  const { width, height } = image, palette = bits <= 8 ? colorsOf(image) : [], rows = [];
  for (let y = 0; y < height; y++) {
    const row = zeros(Math.ceil(width * bits / 32) * 4);
    packedPixels(image).subarray(y * width, (y + 1) * width).forEach((word, x) => {
      const [r, g, b, a] = le(4, word), index = palette.map(packColor).indexOf(word);
      if (bits <= 8) row[x * bits >> 3] |= index << 8 - bits - x * bits % 8;
      else row.splice(x * bits / 8, bits / 8, ...[b, g, r, a].slice(0, bits / 8));
    });
    rows[topDown ? y : height - 1 - y] = row;
  }
  return bmpFile({ width, height: topDown ? -height : height, bits, palette }, rows.flat());
}

/** A chunk of an Aseprite file. */
export const chunk = (type, body) => [...le(4, body.length + 6), ...le(2, type), ...body];

/** A layer chunk. */
export const layer = (
  { flags = 1, type = 0, level = 0, blend = 0, opacity = 255, name = "L" } = {},
) => chunk(0x2004, [...le(2, flags, type, level, 0, 0, blend), opacity, 0, 0, 0, ...text(name)]);

const celChunk = (index, x, type, body) =>
  chunk(0x2005, [...le(2, index, x, 0), 255, ...le(2, type), ...zeros(7), ...body]);

/** A compressed cel on layer `index`. */
export const cel = (index, { width, height, data }, x = 0) =>
  celChunk(index, x, 2, [...le(2, width, height), ...deflateSync(Uint8Array.from(data))]);

/** A cel that repeats that of another frame. */
export const link = (index, frame) => celChunk(index, 0, 1, le(2, frame));

const text = (value) => [...le(2, value.length), ...new TextEncoder().encode(value)];

/** A tags chunk. Each tag is `[name, from, to, direction, repeat]`, with Aseprite's numbers. */
export const tags = (...all) =>
  chunk(0x2018, [
    ...le(2, all.length),
    ...zeros(8),
    ...all.flatMap(([name, from, to, direction = 0, repeat = 0]) => [
      ...le(2, from, to),
      direction,
      ...le(2, repeat),
      ...zeros(10),
      ...text(name),
    ]),
  ]);

/** A slice chunk. Each key is the numbers that the file has for it. */
export const slice = (name, flags, ...keys) =>
  chunk(0x2022, [...le(4, keys.length, flags, 0), ...text(name), ...le(4, ...keys.flat())]);

/** An Aseprite file of frames, each a list of chunks. */
export function aseprite({ width, height, bits = 32, durations = [] }, ...frames) {
  const body = frames.flatMap((chunks, i) => {
    const all = chunks.flat();
    return [
      ...le(4, all.length + 16),
      ...le(2, 0xf1fa, chunks.length, durations[i] ?? 100),
      ...zeros(6),
      ...all,
    ];
  });
  const header = [
    ...le(4, body.length + 128),
    ...le(2, 0xa5e0, frames.length, width, height, bits),
  ];
  return Uint8Array.from([...header, 1, ...zeros(113), ...body]);
}
