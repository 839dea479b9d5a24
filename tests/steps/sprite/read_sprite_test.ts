import assert from "node:assert/strict";
import * as fc from "fast-check";
import sharp from "sharp";
import { createBitmap, sameBitmap } from "../../../lib/image/bitmap.ts";
import { encodePng } from "../../../lib/image/codec.ts";
import { flatten, paste, row } from "../../../lib/image/geometry.ts";
import { enlarge } from "../../../lib/image/resize.ts";
import { readSprite } from "../../../lib/steps/sprite/read_sprite.ts";
import { encodeSprite } from "../../../lib/steps/sprite/sprite.ts";
import { aseprite, cel, layer } from "../../image/files.ts";
import { grid, INK, letters } from "../../support/grid.ts";

/** It has a white eye, and a gap under its arm. */
const HERO = grid(`
  ..####. .#yyyy# .#ywyy# .#yyyy# ####### #.#rr#. ###rr#. ..#.##.`);

async function read(file, options) {
  const folder = await Deno.makeTempDir(), path = `${folder}/mon héros.JPG`;
  try {
    await Deno.writeFile(path, file.data ? await encodePng(file) : file);
    return await readSprite(path, options);
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}
const drawn = async (file, options) => letters((await read(file, options)).image);
const framed = (image, x, y, color) =>
  paste(createBitmap(image.width + 2 * x + 1, image.height + 2 * y, color), image, { x, y });

Deno.test("any enlargement, border and backdrop of a sprite reads back the same", async () => {
  const sprites = fc.tuple(fc.integer({ min: 8, max: 20 }), fc.integer({ min: 8, max: 20 }))
    .chain(([width, height]) =>
      fc.array(fc.constantFrom(..."#rgbyw#r."), { minLength: 400, maxLength: 400 }).map((inks) => {
        // A chequered cross through the middle reaches all four sides, and fixes the scale.
        const at = (x, y) => x === 4 || y === 4 ? "#r"[(x + y) % 2] : inks[y * 20 + x];
        const line = (y) => Array.from({ length: width }, (_, x) => at(x, y)).join("");
        return grid(Array.from({ length: height }, (_, y) => line(y)).join(" "));
      })
    );
  const backdrops = fc.option(fc.tuple(fc.nat(255), fc.integer({ min: 70, max: 77 }), fc.nat(255)));
  const border = fc.integer({ min: 3, max: 9 }), scales = fc.integer({ min: 1, max: 16 });
  const same = async (art, scale, x, y, color) => {
    const file = framed(enlarge(art, scale), x * scale + y, y * scale, color ?? undefined);
    assert.equal(await drawn(file), letters(art));
  };
  const property = fc.asyncProperty(sprites, scales, border, border, backdrops, same);
  await fc.assert(property, { seed: 7, numRuns: 60 });
});

Deno.test("a tightly cropped sprite loses its backdrop and gaps, and keeps a white eye", async () => {
  for (const color of [INK.w, [0, 0, 0], [90, 120, 130], [255, 0, 255]]) {
    const sprite = await read(enlarge(flatten(HERO, color), 2));
    assert.equal(letters(sprite.image), letters(HERO));
    assert.match(sprite.notes.join(), /backdrop.*enlarged 2×/);
  }
});

Deno.test("tiles stay whole", async () => {
  const tiles = ["gggggg gyggyg gggggg ggyggg ggggyg gggggg", "##### #ryr# #yrr# #####"];
  for (const tile of tiles.map(grid)) assert.equal(await drawn(tile), letters(tile));
});

Deno.test("the scale and the backdrop can be stated", async () => {
  const double = enlarge(HERO, 2), opaque = flatten(HERO, INK.b);
  assert.equal(await drawn(double, { sprite_scale: 1 }), letters(double));
  assert.equal(await drawn(opaque, { sprite_backdrop: "none" }), letters(opaque));
  assert.doesNotMatch(await drawn(opaque, { sprite_backdrop: "228,59,68" }), /r/);
});

Deno.test("hidden colours and soft edges leave no trace", async () => {
  const soft = framed(HERO, 3, 3);
  for (let at = 0; at < soft.data.length; at += 4) {
    if (soft.data[at + 3]) soft.data[at + 3] = 200 + at % 56;
    else soft.data.set([at, 7, 9, at % 100], at);
  }
  assert.equal(await drawn(soft), letters(HERO));
});

Deno.test("a JPEG gives the sprite's shape in few colours, and says so", async () => {
  const { data, width, height } = framed(enlarge(HERO, 5), 13, 7, [0, 200, 0]);
  const sprite = await read(
    await sharp(data, { raw: { width, height, channels: 4 } }).jpeg().toBuffer(),
  );
  const shape = (image) => letters(image).replace(/[^.\n]/g, "x");
  assert.equal(shape(sprite.image), shape(HERO));
  assert.ok(sprite.palette.length <= 10);
  assert.match(sprite.notes[0], /lossy.*5 px/);
});

Deno.test("a sheet is refused with its cell size, and gives any one cell", async () => {
  const other = grid(letters(HERO).replaceAll("r", "g"));
  const sheet = row(
    [HERO, HERO, other].map((art) => paste(createBitmap(16, 16), art, { x: 4, y: 6 })),
  );
  for (const file of [sheet, flatten(sheet, INK.b)]) {
    await assert.rejects(read(file), /sheet of 3 figures.*--sheet-cell 16x16/);
    assert.equal(await drawn(file, { sheet_cell: "16x16", sheet_index: 2 }), letters(other));
  }
  await assert.rejects(read(sheet, { sheet_cell: "16", sheet_index: 3 }), /from 0 to 2/);
  await assert.rejects(read(sheet, { sheet_cell: "64" }), /holds no cell/);
  await assert.rejects(read(sheet, { sheet_index: 1 }), /needs a --sheet-cell/);
});

Deno.test("sheet_index picks the frame of an animated file", async () => {
  const file = aseprite(HERO, [layer(), cel(0, grid("rg"))], [cel(0, HERO)]);
  assert.match((await read(file)).notes[0], /2 frames/);
  assert.equal(await drawn(file, { sheet_index: 1 }), letters(HERO));
});

Deno.test("a saved sprite is not cleaned or cut a second time", async () => {
  const image = enlarge(flatten(HERO, INK.b), 2);
  const again = await read(await encodeSprite(image), { sheet_cell: "4", sprite_scale: 2 });
  assert.ok(sameBitmap(again.image, image));
});

Deno.test("an empty cell of an opaque sheet is refused, and a plain tile is not", async () => {
  const cells = [paste(createBitmap(16, 16), HERO, { x: 4, y: 6 }), createBitmap(16, 16)];
  const sheet = flatten(row(cells), INK.b), second = { sheet_cell: "16", sheet_index: 1 };
  await assert.rejects(read(sheet, second), /Cell 1 .* is empty/);
  assert.equal((await read(sheet, { ...second, sprite_backdrop: "none" })).image.width, 16);
  const tiles = row([INK.r, INK.g, INK.b].map((color) => createBitmap(16, 16, color)));
  assert.equal((await read(tiles, second)).image.width, 16);
});
