import assert from "node:assert/strict";
import * as fc from "fast-check";
import sharp from "sharp";
import { InputError } from "../../lib/base/errors.ts";
import { decodeFrames, decodeImage, encodePng, openImage } from "../../lib/image/codec.ts";
import { grid, INK, letters } from "../support/grid.ts";
import { aseprite, bmp, bmpFile, cel, chunk, layer, le, link } from "./files.ts";

const ART = grid("#r#rr r##r# ##rr#");
const raw = () => sharp(ART.data, { raw: { width: 5, height: 3, channels: 4 } });
const read = async (bytes) => letters(await decodeImage(bytes));
const text = (words) => new TextEncoder().encode(words);

Deno.test("indexed, 16-bit and interlaced PNG, GIF and WebP hold the same pixels", async () => {
  const files = [
    raw().png({ palette: true }),
    raw().png({ progressive: true }),
    raw().toColourspace("rgb16").png(),
    raw().gif(),
    raw().webp({ lossless: true }),
  ];
  for (const file of files) assert.equal(await read(await file.toBuffer()), letters(ART));
});

Deno.test("a JPEG is turned as its EXIF says", async () => {
  const image = await decodeImage(await raw().withMetadata({ orientation: 6 }).jpeg().toBuffer());
  assert.deepEqual([image.width, image.height], [3, 5]);
});

Deno.test("BMP is read at every depth, either way up, and run-length coded", async () => {
  for (const bits of [1, 4, 8, 24, 32]) {
    for (const down of [false, true]) assert.equal(await read(bmp(ART, bits, down)), letters(ART));
  }
  const header = { width: 3, height: 2, bits: 8, coding: 1, palette: [INK.r, INK.g] };
  assert.equal(await read(bmpFile(header, [3, 1, 0, 0, 0, 3, 0, 1, 0, 0, 0, 1])), "rgr\nggg");
  const noAlpha = bmpFile({ width: 1, height: 1, bits: 32 }, [255, 255, 255, 0]);
  assert.equal(await read(noAlpha), "w");
  const clearTop = bmpFile({ width: 1, height: 2, bits: 32 }, [255, 255, 255, 255, 0, 0, 0, 0]);
  assert.equal(await read(clearTop), ".\nw");
});

const LAYERED = aseprite({ width: 4, height: 1 }, [
  layer(),
  layer({ type: 1, flags: 0 }),
  layer({ level: 1 }),
  layer(),
  layer({ flags: 65 }),
  cel(3, grid("gg"), -1),
  cel(0, grid("rrr")),
  cel(2, grid("yyyy")),
  cel(4, grid("bbbb")),
], [link(0, 0)]);

Deno.test("Aseprite frames leave out hidden groups and references, and follow links", async () => {
  const { count, frame } = await openImage(LAYERED, "a.ase");
  assert.deepEqual([count, letters(await frame(0)), letters(await frame(1))], [2, "grr.", "rrr."]);
});

Deno.test("Aseprite's opacity, blend modes, grey and old palettes are honoured", async () => {
  const size = { width: 2, height: 1 };
  const over = (top) =>
    aseprite(size, [layer(), layer(top), cel(0, grid("r")), cel(1, grid("ww"))]);
  assert.equal(await read(over({ blend: 1 })), "rw");
  assert.equal((await decodeImage(over({ opacity: 51 }))).data[7], 51);
  await assert.rejects(read(over({ blend: 12 })), /layer "L".*blend mode/);
  const grey = [layer(), cel(0, { ...size, data: [255, 255, 9, 0] })];
  assert.equal(await read(aseprite({ ...size, bits: 16 }, grey)), "w.");
  const palette = chunk(4, [...le(2, 1), 0, 2, ...INK.r, ...INK.g]);
  const indexed = [palette, layer(), cel(0, { ...size, data: [0, 1] })];
  assert.equal(await read(aseprite({ ...size, bits: 8 }, indexed)), ".g");
});

Deno.test("a file that is no picture is named for what it is", async () => {
  const cases = [
    [text(""), /is empty/],
    [text("ASEF\0\x01"), /Adobe swatch/],
    [text("<!DOCTYPE html>"), /web page/],
    [text("version https://git-lfs.github.com/spec/v1"), /Git LFS/],
    [text("hello"), /no known picture format/],
    [(await encodePng(ART)).slice(0, 60), /PNG file is damaged or cut short/],
    [bmp(ART, 24).slice(0, 70), /BMP file is damaged or cut short/],
    [LAYERED.slice(0, 200), /Aseprite file is damaged or cut short/],
  ];
  for (const [bytes, message] of cases) await assert.rejects(read(bytes), message);
});

Deno.test("too many pixels are refused from the header", async () => {
  const png = await encodePng(ART), size = { width: 9000, height: 9000 };
  for (const at of [16, 20]) new DataView(png.buffer).setUint32(at, 9000);
  const gif = (side, frames) => {
    const frame = [44, ...le(2, 0, 0, side, side), 0, 2, 2, 0x44, 1, 0];
    const header = [...text("GIF89a"), ...le(2, side, side), 128, 0, 0, 0, 0, 0, 9, 9, 9];
    return Uint8Array.from([...header, ...new Array(frames).fill(frame).flat(), 59]);
  };
  for (const bytes of [png, gif(9000, 1), bmpFile({ ...size, bits: 8 }, []), aseprite(size, [])]) {
    await assert.rejects(read(bytes), /9000×9000, and the limit is/);
  }
  await assert.rejects(decodeFrames(gif(2000, 70), "a.gif"), /70 frames of 2000×2000/);
});

Deno.test("a damaged file gives a picture or advice, and nothing else", async () => {
  const encoded = [raw().png(), raw().gif(), raw().webp(), raw().jpeg()].map((f) => f.toBuffer());
  const files = [...await Promise.all(encoded), bmp(ART, 4), bmp(ART, 32), LAYERED];
  const edits = fc.array(fc.tuple(fc.nat(500), fc.nat(255)), { maxLength: 6 });
  const damage = async (file, changes, length) => {
    const bytes = new Uint8Array(file);
    for (const [at, value] of changes) bytes[at % bytes.length] = value;
    const result = await decodeImage(bytes.subarray(0, length)).catch((error) => error);
    assert.ok(
      result instanceof InputError || result.data.length === result.width * result.height * 4,
    );
  };
  const property = fc.asyncProperty(fc.constantFrom(...files), edits, fc.nat(2000), damage);
  await fc.assert(property, { seed: 7, numRuns: 400 });
});
