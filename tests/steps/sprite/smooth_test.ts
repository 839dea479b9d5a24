import assert from "node:assert/strict";
import sharp from "sharp";
import { packedPixels, sameBitmap } from "../../../lib/image/bitmap.ts";
import { encodePng } from "../../../lib/image/codec.ts";
import { flatten } from "../../../lib/image/geometry.ts";
import { animate, readSprite, save } from "../../../mod.ts";
import { scratch, spritePath } from "../../support/cli.ts";
import { enlarged, KEY, knight } from "../../vision/grid/pictures.ts";

const longer = ({ image }) => Math.max(image.width, image.height);

/** Writes the knight, turned so that it has no grid. */
async function turned(path, cell) {
  const picture = sharp(await encodePng(flatten(enlarged(knight.image, 36, cell), KEY)));
  await picture.rotate(23, { background: "#e600e6" }).blur(0.8).toFile(path);
  return path;
}

Deno.test("a small smooth picture is pixelated, to the size if one is given", async () => {
  await using dir = await scratch();
  for (const name of ["a.png", "a.jpg"]) {
    const path = await turned(dir.join(name), 4);
    for (const size of [undefined, 48]) {
      const sprite = await readSprite(path, { size });
      assert.equal(longer(sprite), size ?? 64);
      assert.ok(sprite.palette.length <= 32);
      assert.ok(!sprite.palette.some(([r, g, b]) => Math.min(r, b) - g > 120));
    }
  }
});

Deno.test("a blurred sprite loses the halo of its backdrop, and keeps its grid of 2 px", async () => {
  await using dir = await scratch();
  const picture = sharp(await encodePng(flatten(enlarged(knight.image, 36, 2), [255, 255, 255])));
  await picture.blur(0.7).toFile(dir.join("a.png"));
  const sprite = await readSprite(dir.join("a.png")), pixels = packedPixels(sprite.image);
  const rim = pixels.filter((word, i) => word && !(pixels[i - 1] && pixels[i + 1]));
  assert.ok(rim.filter((word) => (word >> 8 & 255) > 180).length < 0.1 * rim.length);
  assert.ok(Math.abs(longer(sprite) - longer(knight)) <= 1, `${longer(sprite)} px`);
});

Deno.test("native art in hundreds of colours stays, and says that size does nothing", async () => {
  await using dir = await scratch();
  const data = knight.image.data.map((v, at) => at % 4 < 3 && v ? v ^ at % 251 >> 5 : v);
  const art = { ...knight.image, data };
  await Deno.writeFile(dir.join("a.png"), await encodePng(art));
  const sprite = await readSprite(dir.join("a.png"), { size: 48 });
  assert.ok(sameBitmap(sprite.image, art));
  assert.match(sprite.notes.join(), /--size has no effect/);
});

Deno.test("size applies to a picture given with a video, and the recipe repeats it", async () => {
  await using dir = await scratch();
  await save(await animate({ sprite: spritePath("knight"), action: "runs" }), dir.join("clip"));
  const options = { video: dir.join("clip/video"), size: 24 };
  const run = await animate({ ...options, sprite: await turned(dir.join("a.png"), 9) });
  assert.equal(longer(run.selection.clip.sprite), 24);
  await save(run, dir.join("out"));
  const again = await animate({ ...options, sprite: dir.join("out/input.png") });
  assert.deepEqual(again.frames, run.frames);
});
