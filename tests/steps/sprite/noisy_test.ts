import assert from "node:assert/strict";
import { seededRandom } from "../../../lib/base/random.ts";
import { createBitmap } from "../../../lib/image/bitmap.ts";
import { encodePng } from "../../../lib/image/codec.ts";
import { boundsOf, crop, flatten, paste } from "../../../lib/image/geometry.ts";
import { enlarge } from "../../../lib/image/resize.ts";
import { clipFromFrames } from "../../../lib/steps/motion/clip.ts";
import { pickFrames, pixelate, rasterize, readSprite } from "../../../mod.ts";
import { scratch } from "../../support/cli.ts";
import { enlarged, KEY, knight, likeness } from "../../vision/grid/pictures.ts";

function noisy(image, seed = 1, levels = 9) {
  const random = seededRandom(seed);
  const data = Uint8ClampedArray.from(
    image.data,
    (v, i) => i % 4 < 3 ? v + levels * (random() - 0.5) : v,
  );
  return { ...image, data: new Uint8Array(data) };
}

/** Knights on each other's shoulders: 111 px of detail as fine as a pixel. */
const tower = [81, 54, 27, 0].reduce(
  (image, y) => paste(image, knight.image, { x: 0, y }),
  createBitmap(knight.image.width, knight.image.height + 81),
);
const doubled = (x) => flatten(paste(createBitmap(100, 250), enlarge(tower, 2), { x, y: 11 }), KEY);

function assertSame(image, art) {
  assert.deepEqual([image.width, image.height], [art.width, art.height]);
  assert.ok(likeness(image, art) > 0.97, `${likeness(image, art)} alike`);
}

Deno.test("a tall sprite at twice its size keeps its grid, with and without noise", async () => {
  await using dir = await scratch();
  for (const picture of [doubled(20), noisy(doubled(21))]) {
    await Deno.writeFile(dir.join("a.png"), await encodePng(picture));
    assertSame((await pixelate(picture)).image, tower);
    assertSame((await readSprite(dir.join("a.png"))).image, tower);
  }
});

Deno.test("a noisy clip of a tall sprite at twice its size keeps its grid", async () => {
  const frames = [20, 22, 25, 28].map((x) => noisy(doubled(x), x));
  const clip = clipFromFrames(frames, { source: "video", fps: 10 });
  const result = await rasterize(await pickFrames(clip, { mode: "once" }));
  for (const frame of result.frames) assertSame(crop(frame, boundsOf(frame)), tower);
});

Deno.test("a noisy sprite gets a small palette, unless its scale is given", async () => {
  await using dir = await scratch();
  const path = dir.join("a.png"), art = enlarged(knight.image, 36, 1);
  for (const picture of [art, flatten(art, KEY)]) {
    await Deno.writeFile(path, await encodePng(noisy(picture)));
    const { image, palette, notes } = await readSprite(path);
    assertSame(image, knight.image);
    assert.ok(palette.length <= 24, `${palette.length} colours`);
    assert.match(notes.join(), /is noisy/);
    assert.ok((await readSprite(path, { sprite_scale: 1 })).palette.length > 256);
  }
});

Deno.test("a sprite under heavy noise passes on no more than 64 colours", async () => {
  await using dir = await scratch();
  await Deno.writeFile(dir.join("a.png"), await encodePng(noisy(knight.image, 1, 90)));
  assert.ok((await readSprite(dir.join("a.png"))).palette.length <= 64);
});
