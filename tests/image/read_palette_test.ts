import assert from "node:assert/strict";
import { encodePng } from "../../lib/image/codec.ts";
import { readPalette } from "../../lib/image/read_palette.ts";
import { scratch } from "../support/cli.ts";
import { grid, INK } from "../support/grid.ts";

const hex = (text) => Uint8Array.fromHex(text.replaceAll(" ", ""));
const RIFF = hex("52494646 18000000 50414c20 64617461 0c000000 0003 0200 ff000000 0000ff00");
const adobe = (model) =>
  hex(
    `41534546 00010000 00000003 c002 00000000
     0001 00000016 0001 0000 ${model} 3f800000 00000000 00000000 0002
     0001 00000016 0001 0000 ${model} 00000000 00000000 3f800000 0002`.replaceAll("\n", ""),
  );

async function read(content) {
  await using folder = await scratch();
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  await Deno.writeFile(folder.join("colours"), bytes);
  return await readPalette(folder.join("colours"));
}

Deno.test("every palette format gives the same colours, with a BOM and CRLF too", async () => {
  for (
    const content of [
      "\uFEFFGIMP Palette\r\nName: Two\r\nColumns: 2\r\n#\r\n255   0 0\tRed 1\r\n0 0 255\r\n",
      "JASC-PAL\r\n0100\r\n3\r\n255 0 0\r\n0 0 255 255\r\n255 0 0\r\n",
      "\uFEFF; two\r\nff0000\r\n#0000FF",
      RIFF,
      adobe("52474220"),
    ]
  ) assert.deepEqual(await read(content), [[255, 0, 0], [0, 0, 255]]);
});

Deno.test("a picture gives its visible colours in reading order", async () => {
  assert.deepEqual(await read(await encodePng(grid(".rb bbg"))), [INK.r, INK.b, INK.g]);
});

Deno.test("a palette that cannot be used is refused with the reason", async () => {
  await assert.rejects(read(""), /holds no colour/);
  await assert.rejects(read(RIFF.slice(0, -3)), /cut short/);
  await assert.rejects(read("JASC-PAL\n0100\n2\n0 0 0"), /cut short/);
  await assert.rejects(read("GIMP Palette\n300 0 0"), /no colour/);
  await assert.rejects(read(adobe("4c414220")), /Adobe swatches in LAB/);
});

Deno.test("a transparent entry is no colour, in every format that has alpha", async () => {
  const data = Uint8Array.of(0, 0, 0, 0, 255, 0, 0, 255, 9, 9, 9, 127, 0, 0, 255, 128);
  for (
    const content of [
      "GIMP Palette\nChannels: RGBA\n#\n0 0 0 0\tClear\n255 0 0 255\n9 9 9 127\n0 0 255 128 Blue",
      "JASC-PAL\n0100\n4\n0 0 0 0\n255 0 0\n9 9 9 127\n0 0 255 128",
      "; paint.net Palette File\n00000000\nFFFF0000\n7F090909\n800000FF",
      "00000000\nFFFF0000\nFF0000FF",
      "00000000\nff0000ff\n0909097f\n0000ffff",
      "#00000000, #ff0000ff, #0000ff80 // the last is glass",
      await encodePng({ width: 4, height: 1, data }),
    ]
  ) assert.deepEqual(await read(content), [[255, 0, 0], [0, 0, 255]], String(content));
});

Deno.test("a fourth column that is a name or padding hides no colour", async () => {
  for (const content of ["GIMP Palette\n0 0 0 0\n9 9 9 1", "JASC-PAL\n0100\n2\n0 0 0 0\n9 9 9 0"]) {
    assert.deepEqual(await read(content), [[0, 0, 0], [9, 9, 9]]);
  }
});
