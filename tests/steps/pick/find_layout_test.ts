import assert from "node:assert/strict";
import { range } from "../../../lib/base/numbers.ts";
import { createBitmap, sameBitmap } from "../../../lib/image/bitmap.ts";
import { boundsOf, crop, flatten, paste } from "../../../lib/image/geometry.ts";
import { enlarge } from "../../../lib/image/resize.ts";
import { clipFromFrames } from "../../../lib/steps/motion/clip.ts";
import { findLayout } from "../../../lib/steps/pick/find_layout.ts";
import { readSprite } from "../../../lib/steps/sprite/read_sprite.ts";
import { cutOut } from "../../../lib/vision/matte/cut_out.ts";
import { exactPixels } from "../../../lib/vision/raster/cells.ts";
import { pickFrames, rasterize } from "../../../mod.ts";
import { spritePath } from "../../support/cli.ts";
import { degraded, enlarged, KEY, knight } from "../../vision/grid/pictures.ts";

const { image } = knight, SIDE = 72, LONGER = Math.max(image.width, image.height);

function layoutOf(picture, recipe = {}, sprite = undefined) {
  const [frame] = cutOut([picture]);
  const clip = clipFromFrames([picture], { source: "video", fps: 16, sprite });
  return { ...findLayout(clip, frame, [frame], recipe), frame };
}

Deno.test("the sprite gives the scale and offset, despite blur and a spark", async () => {
  const large = enlarged(image, SIDE, 4.25), { x, y } = boundsOf(large);
  const picture = crop(large, { x: -37, y: -11, width: 420, height: 330 });
  paste(picture, createBitmap(8, 8, [255, 240, 90]), { x: 350, y: 100 });
  const { grid, notes } = layoutOf(await degraded(picture), {}, knight);
  assert.ok(Math.abs(grid.cell - 4.25) < 0.03);
  for (const cells of [(x + 37 - grid.x) / grid.cell, (y + 11 - grid.y) / grid.cell]) {
    assert.ok(Math.abs(cells - Math.round(cells)) < 0.2);
  }
  assert.deepEqual(notes, []);
});

Deno.test("a grid that fills the frame is kept whole, with or without the sprite", async () => {
  const picture = await degraded(enlarged(image, SIDE, 384 / SIDE));
  for (const sprite of [knight, undefined]) {
    const { grid } = layoutOf(picture, {}, sprite);
    assert.deepEqual(grid, { x: 0, y: 0, cell: 384 / SIDE, width: SIDE, height: SIDE });
  }
});

Deno.test("a sprite that is not in the clip is reported", async () => {
  const slime = await readSprite(spritePath("slime"));
  assert.match(layoutOf(enlarged(image, SIDE, 3), {}, slime).notes[0], /not found/);
});

Deno.test("native and exactly enlarged clips come back pixel for pixel", () => {
  for (const cell of [1, 2, 3, 4.5]) {
    for (const sprite of [knight, undefined]) {
      const large = enlarged(image, SIDE, cell);
      const picture = crop(large, { ...large, x: -5, y: 0, width: large.width + 9 });
      const { grid, frame } = layoutOf(picture, {}, sprite), art = exactPixels(frame, grid);
      assert.ok(art && sameBitmap(crop(art, boundsOf(art)), image), `cell ${cell}`);
    }
  }
});

Deno.test("size is the subject's longer side, and 64 where the clip has no grid", async () => {
  assert.equal(layoutOf(enlarged(image, SIDE, 5), { size: 20 }).grid.cell, LONGER * 5 / 20);
  const turn = (picture) => picture.rotate(23, { background: "#e600e6" });
  const { grid, notes } = layoutOf(await degraded(enlarged(image, SIDE, 6), turn));
  assert.equal(grid.width, 66);
  assert.match(notes[0], /no pixel grid/);
});

Deno.test("canvas and margin set the side, but cut nothing off and stop at 512", () => {
  const picture = enlarged(image, SIDE, 2);
  assert.equal(layoutOf(picture, { canvas: 90, margin: 3 }).grid.width, 96);
  const tight = layoutOf(picture, { canvas: 8 });
  assert.equal(tight.grid.width, LONGER + 2);
  assert.match(tight.notes[0], /does not fit/);
  assert.throws(() => layoutOf(picture, { margin: 250 }), /limit is 512/);
});

Deno.test("the subject as it stands sets the scale, not what it swings or throws", () => {
  const pose = (reach = 0, thrown = undefined) => {
    const frame = paste(createBitmap(400, 200), createBitmap(40, 120, [200, 60, 60]), {
      x: 40,
      y: 60,
    });
    paste(frame, createBitmap(reach || 1, 6, [90, 90, 120]), { x: 79, y: 100 });
    return thrown ? paste(frame, createBitmap(9, 9, [250, 220, 90]), { x: thrown, y: 70 }) : frame;
  };
  const clip = clipFromFrames([pose()], { source: "video", fps: 16 });
  const cellOf = (first, frames) => findLayout(clip, first, frames, { size: 32 }).grid.cell;
  assert.equal(cellOf(pose(), [pose(), pose(200), pose(260)]), 120 / 32);
  assert.equal(cellOf(pose(0, 380), [pose(), pose(0, 300), pose(0, 380)]), 120 / 32);
  assert.equal(cellOf(pose(200), [pose(200), pose(), pose()]), 120 / 32);
  assert.equal(cellOf(createBitmap(400, 200), [pose()]), 120 / 32);
});

Deno.test("a wide clip gives the art that a close one gives, and keeps a spark far from the body", async () => {
  const posesOn = (width) =>
    range(0, 6).map((t) => {
      const frame = paste(createBitmap(width, 300), enlarge(image, 4), {
        x: 100,
        y: 120 + 4 * (t % 3),
      });
      return flatten(
        paste(frame, createBitmap(8, 8, [255, 240, 90]), { x: 300 + 20 * t, y: 140 }),
        KEY,
      );
    });
  const [close, wide] = await Promise.all([500, 1400].map(async (width) => {
    const clip = clipFromFrames(posesOn(width), { source: "video", fps: 16 });
    return await rasterize(await pickFrames(clip, { mode: "once" }));
  }));
  assert.ok(wide.selection.frames[0].width < 600);
  assert.deepEqual(wide.frames, close.frames);
});
