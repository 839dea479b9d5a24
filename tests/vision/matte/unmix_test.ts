import assert from "node:assert/strict";
import { colorsOf } from "../../../lib/image/bitmap.ts";
import { distance } from "../../../lib/image/color.ts";
import { flatten } from "../../../lib/image/geometry.ts";
import { cutOut } from "../../../lib/vision/matte/cut_out.ts";
import { grid, INK } from "../../support/grid.ts";
import { filmed, GREEN, SIDE, staged, WHITE } from "./scene.ts";

/** How far the left edge of a filmed block is from the block's ink, before and after. */
function edgeError(letter, key) {
  const block = staged(grid(`${letter.repeat(6)} `.repeat(6)));
  const frame = filmed(flatten(block, key)), at = 4 * (72 * SIDE + 66);
  return [frame, ...cutOut([frame])].map(({ data }) => distance(data.slice(at), INK[letter]));
}

Deno.test("an outline loses the tint of a vivid, dull or white backdrop", () => {
  for (const key of [GREEN, [255, 0, 255], [200, 150, 170], WHITE]) {
    const [before, after] = edgeError("#", key);
    assert.ok(before > 40 && after < 15, `${key}: ${before} became ${after}`);
  }
});

Deno.test("a green subject on green stays green", () => {
  assert.ok(edgeError("g", GREEN)[1] < 15);
});

Deno.test("an edge without blur is left alone", () => {
  const [cutout] = cutOut([flatten(grid("..... .ggg. .grg. .ggg. ....."), GREEN)]);
  assert.deepEqual(colorsOf(cutout), [INK.g, INK.r]);
});
