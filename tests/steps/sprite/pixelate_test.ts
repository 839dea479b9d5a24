import assert from "node:assert/strict";
import { InputError } from "../../../lib/base/errors.ts";
import { createBitmap, packedPixels, sameBitmap } from "../../../lib/image/bitmap.ts";
import { encodePng } from "../../../lib/image/codec.ts";
import { crop, flatten } from "../../../lib/image/geometry.ts";
import { enlarge } from "../../../lib/image/resize.ts";
import { readSprite } from "../../../lib/steps/sprite/read_sprite.ts";
import { pixelate } from "../../../lib/steps/sprite/pixelate.ts";
import { cli, scratch } from "../../support/cli.ts";
import { grid, letters } from "../../support/grid.ts";
import { degraded, enlarged, KEY, knight, likeness } from "../../vision/grid/pictures.ts";

const { image } = knight, SIDE = Math.max(image.width, image.height) + 8;
const sizeOf = ({ width, height }) => [width, height];

Deno.test("a native sprite comes back unchanged", async () => {
  const result = await pixelate(image);
  assert.ok(sameBitmap(result.image, image));
  assert.deepEqual([result.cell, result.grid, result.notes], [1, "native", []]);
});

Deno.test("an exact enlargement comes back exactly, by any factor and off any backdrop", async () => {
  for (const cell of [2, 2.5, 3, 3.7, 7.25]) {
    const large = enlarged(image, SIDE, cell);
    for (const picture of [large, flatten(large, KEY)]) {
      const result = await pixelate(picture);
      assert.ok(sameBitmap(result.image, image), `cell ${cell}`);
      assert.ok(Math.abs(result.cell / cell - 1) < 0.01);
    }
  }
});

Deno.test("a blurred picture with uneven cells is read on its own lines", async () => {
  const even = enlarged(image, SIDE, 10), picture = createBitmap(even.width, even.height);
  const bent = (at) => Math.min(even.width - 1, Math.round(at + 7 * Math.sin(at / 50)));
  packedPixels(picture).set(
    packedPixels(even).map((_, i) =>
      packedPixels(even)[bent(Math.floor(i / even.width)) * even.width + bent(i % even.width)]
    ),
  );
  const result = await pixelate(await degraded(picture));
  assert.equal(result.grid, "drawn");
  assert.deepEqual(sizeOf(result.image), sizeOf(image));
  assert.ok(likeness(result.image, image) > 0.95);
});

Deno.test("a picture with no grid says so, and gets 64 pixels", async () => {
  const turn = (picture) => picture.rotate(23, { background: "#e600e6" });
  const result = await pixelate(await degraded(enlarged(image, SIDE, 8), turn));
  assert.equal(result.grid, "none");
  assert.equal(Math.max(...sizeOf(result.image)), 64);
  assert.match(result.notes[0], /no pixel grid/);
});

Deno.test("size and colors are obeyed", async () => {
  const large = enlarged(image, SIDE, 6);
  for (const picture of [image, large, await degraded(large)]) {
    const result = await pixelate(picture, { size: 20, colors: 5 });
    assert.equal(Math.max(...sizeOf(result.image)), 20);
    assert.ok(result.palette.length <= 5);
  }
});

Deno.test("a scene and an outlined tile stay opaque", async () => {
  for (
    const art of [
      grid("bbbwb bybbb ggrgg g#g#r"),
      grid("###### #rywr# #yrrw# #wryr# ######"),
    ]
  ) assert.equal(letters((await pixelate(enlarge(art, 9))).image), letters(art));
});

Deno.test("an empty picture and a wrong option are refused", async () => {
  await assert.rejects(pixelate(createBitmap(9, 9)), InputError);
  await assert.rejects(pixelate(image, { size: 2 }), /size must be a whole number/);
});

Deno.test("readSprite pixelates a picture of a sprite, and leaves a large native one", async () => {
  await using folder = await scratch();
  const read = async (picture) => {
    await Deno.writeFile(folder.join("a.png"), await encodePng(picture));
    return readSprite(folder.join("a.png"));
  };
  const sprite = await read(await degraded(enlarged(image, SIDE, 7.3)));
  assert.deepEqual(sizeOf(sprite.image), sizeOf(image));
  assert.match(sprite.notes[0], /was pixelated/);
  const shaded = createBitmap(200, 200);
  packedPixels(shaded).set(
    packedPixels(shaded).map((_, i) => 0xff000000 + i % 200 + (i / 200 << 8)),
  );
  assert.ok(sameBitmap((await read(shaded)).image, shaded));
});

Deno.test("the command reports the cell, and never overwrites its input", async () => {
  await using folder = await scratch();
  const png = await encodePng(crop(enlarge(image, 5), { x: -3, y: -7, width: 400, height: 400 }));
  await Deno.writeFile(folder.join("in.png"), png);
  const [done, refused] = await Promise.all(
    ["new/out.png", "./in.png"].map((out) =>
      cli(folder, ["pixelate", "in.png", "--out", out, "--json"])
    ),
  );
  const { cell, width, height, colors } = JSON.parse(done.out);
  assert.deepEqual([cell, width, height, colors], [5, ...sizeOf(image), knight.palette.length]);
  assert.ok(sameBitmap((await readSprite(folder.join("new/out.png"))).image, image));
  assert.equal(refused.code, 2);
  assert.deepEqual(await Deno.readFile(folder.join("in.png")), png);
});
