import assert from "node:assert/strict";
import { createBitmap } from "../../../lib/image/bitmap.ts";
import { toSprite } from "../../../lib/steps/sprite/sprite.ts";
import { startImage } from "../../../mod.ts";
import { grid, letters } from "../../support/grid.ts";

const block = (width, height, color = [200, 40, 40]) =>
  toSprite(createBitmap(width, height, color));

Deno.test("the trimmed sprite stands bottom centre, one cell above the floor", () => {
  const start = startImage(toSprite(grid("...rr ...## .....")), { canvas: 8 });
  assert.deepEqual(letters(start.native).split("\n").slice(4), [
    "........",
    "...rr...",
    "...##...",
    "........",
  ]);
  assert.deepEqual([start.image.width, ...start.image.data.slice(0, 4)], [
    384,
    ...start.key.color,
    255,
  ]);
});

Deno.test("the canvas is 32 up to 30 px, then 64, then whatever fits", () => {
  assert.deepEqual([30, 31, 62, 70].map((n) => startImage(block(9, n)).canvas), [32, 64, 64, 80]);
  assert.equal(startImage(block(9, 9), { margin: 6 }).grid, 44);
  assert.equal(startImage(block(64, 80), { canvas: 80 }).at.y, 0);
});

Deno.test("a green sprite does not get the green key", () => {
  assert.equal(startImage(block(4, 4, [20, 190, 40])).key.name, "magenta");
});

Deno.test("a sprite that is empty or too big for its canvas is refused", () => {
  assert.throws(() => toSprite(grid(".. ..")), /fully transparent/);
  assert.throws(() => startImage(block(40, 9), { canvas: 32 }), /canvas to 40 or more/);
});
