import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { crc32, deflateSync } from "node:zlib";
import { apngHeader } from "../../lib/image/apng.ts";
import { decodeFrames } from "../../lib/image/codec.ts";
import { grid, letters } from "../support/grid.ts";

const numbers = (...values) =>
  Buffer.from(values.map((value) => value.toString(16).padStart(8, "0")).join(""), "hex");

function chunk(type, ...parts) {
  const body = Buffer.concat([Buffer.from(type), ...parts.map((part) => Buffer.from(part))]);
  return Buffer.concat([numbers(body.length - 4), body, numbers(crc32(body))]);
}

const pixels = (row) => deflateSync(Buffer.from([0, ...grid(row).data]));

/** One row of three pixels, with a long comment and a default picture that is no frame. */
function apng(patches) {
  return Buffer.concat([
    numbers(0x89504e47, 0x0d0a1a0a),
    chunk("IHDR", numbers(3, 1), [8, 6, 0, 0, 0]),
    chunk("tEXt", `Comment\0${"IDAT acTL ".repeat(1000)}`),
    chunk("acTL", numbers(patches.length, 1)),
    chunk("IDAT", pixels("www")),
    ...patches.flatMap(({ row, x = 0, dispose = 0, blend = 0 }, i) => [
      chunk("fcTL", numbers(2 * i, row.length, 1, x, 0), [0, i + 1, 0, 0, dispose, blend]),
      chunk("fdAT", numbers(2 * i + 1), pixels(row)),
    ]),
    chunk("IEND"),
  ]);
}

Deno.test("the patches of an animated PNG are blended and disposed of as it says", async () => {
  const file = apng([
    { row: "yyy", dispose: 2 },
    { row: "rr", blend: 1 },
    { row: "g", dispose: 1 },
    { row: ".b", x: 1, blend: 1, dispose: 2 },
    { row: "y", x: 2 },
    { row: ".", x: 1 },
  ]);
  assert.deepEqual(apngHeader(file), { count: 6, plays: 1 });
  const { frames, delays } = await decodeFrames(file, "it");
  assert.deepEqual(frames.map(letters), ["yyy", "rr.", "gr.", ".rb", ".ry", "..y"]);
  assert.deepEqual(delays, [10, 20, 30, 40, 50, 60]);
});

Deno.test("a patch outside the picture is damage", async () => {
  await assert.rejects(decodeFrames(apng([{ row: "rr", x: 2 }]), "it"), /PNG file is damaged/);
});
