import assert from "node:assert/strict";
import * as fc from "fast-check";
import { createBitmap } from "../../lib/image/bitmap.ts";
import { paste } from "../../lib/image/geometry.ts";
import { parseRecipe } from "../../lib/recipe/recipe.ts";
import { findRig } from "../../lib/puppet/autorig/mod.ts";
import { boxOf } from "../../lib/puppet/autorig/shape.ts";
import { toSprite } from "../../lib/steps/sprite/sprite.ts";
import { grid } from "../support/grid.ts";
import { act, BEAST, BIPED, BLOB } from "./figures.ts";

Deno.test("the silhouette tells two legs from four and from none", () => {
  assert.deepEqual([BIPED, BEAST, BLOB].map((sprite) => findRig(sprite).legs.length), [2, 4, 0]);
  assert.equal(findRig(BIPED).hipRow, 14);
});

Deno.test("a staff that reaches the floor is not a leg", () => {
  const sprite = paste(createBitmap(15, 20), BIPED);
  paste(sprite, createBitmap(1, 18, [90, 60, 30]), { x: 14, y: 2 });
  paste(sprite, createBitmap(3, 1, [90, 60, 30]), { x: 11, y: 9 });
  assert.deepEqual(findRig(sprite).legs.map((leg) => leg.joint.x), [2.5, 8.5]);
});

Deno.test("legs drawn together are parted at the line between them", () => {
  const sprite = paste(createBitmap(11, 16), createBitmap(11, 11, [228, 59, 68]));
  paste(sprite, grid("#gg#gg# #gg#gg# #gg#gg# #gg#gg# #######"), { x: 2, y: 11 });
  assert.deepEqual(findRig(sprite).legs.map((leg) => leg.joint.x), [3.5, 7]);
});

const MOTH = grid(`
  ......rrrr......
  ww....rrrr....ww
  wwww..rrrr..wwww
  wwwwwwrrrrwwwwww
  .wwwwwrrrrwwwww.
  ......rrrr......
  ......rrrr......
  .......rr.......`);

Deno.test("wings end where the body begins, and plain figures have none", () => {
  const found = findRig(MOTH, { sideView: false }).wings;
  assert.deepEqual(found.map((w) => [Math.sign(w.tip.x - w.joint.x), w.joint.x, w.pixels.length]), [
    [-1, 5, 17],
    [
      1,
      10,
      17,
    ],
  ]);
  assert.deepEqual([BIPED, BEAST, BLOB].flatMap((sprite) => findRig(sprite).wings), []);
});

Deno.test("the face holds both eyes, and the trunk lies between head and hips", () => {
  const { face, skin, parts, hipRow } = findRig(BIPED);
  const [trunk, head] = parts.map(({ pixels }) => boxOf(skin, pixels));
  assert.ok(face.x <= 5 && face.x + face.width >= 9 && face.y <= 4 && face.y + face.height >= 6);
  assert.deepEqual([head.y + head.height, trunk.y + trunk.height], [trunk.y, hipRow]);
});

Deno.test("one stub under an end of the trunk is enough for two steps", () => {
  const sprite = paste(createBitmap(12, 14), createBitmap(12, 12, [228, 59, 68]));
  paste(sprite, grid("### ###"), { x: 1, y: 12 });
  const { bones } = act(sprite, "walks").beats[0].figure;
  assert.ok(bones.right_leg.tip.x - bones.left_leg.tip.x >= 3);
});

Deno.test("the rows of a small emblem cost more than the plain ones around it", () => {
  const { rowCosts } = findRig(
    paste(paste(createBitmap(12, 20), BIPED), grid("ww ww"), { x: 5, y: 9 }),
  );
  assert.ok(Math.min(rowCosts[9], rowCosts[10]) > rowCosts[11] + 0.3);
});

Deno.test("a correction sets the number of legs and their hip", () => {
  for (const sprite of [BIPED, BEAST, BLOB]) {
    for (const legs of [0, 2, 4]) {
      const { bones } = act(sprite, "walks", { rig: { legs } }).beats[0].figure;
      assert.equal(Object.keys(bones).filter((name) => name.endsWith("leg")).length, legs);
    }
    assert.equal(findRig(sprite, { correction: { hip: 8 } }).hipRow, 8);
  }
});

Deno.test("boxes are read from text, and flip with the sprite", () => {
  const { rig: correction } = parseRecipe({ rig: { face: "1,2,3,4", wings: [[0, 1, 3, 4]] } });
  const { face, wings } = findRig(MOTH, { correction, mirrored: true });
  assert.deepEqual(face, { x: 12, y: 2, width: 3, height: 4 });
  assert.deepEqual(wings.map((wing) => Math.sign(wing.tip.x - wing.joint.x)), [1]);
  assert.deepEqual(
    findRig(MOTH, { correction: parseRecipe({ rig: { wings: "none" } }).rig }).wings,
    [],
  );
});

Deno.test("a correction that misses the sprite says how large the sprite is", () => {
  for (const correction of [{ hip: 20 }, { face: [8, 0, 5, 5] }, { wings: [0, 0, 1, 1] }]) {
    assert.throws(() => findRig(BIPED, { correction }), /rig\.\w+ .*12×20/);
  }
  assert.throws(() => parseRecipe({ rig: { face: "1,2,3" } }), /x,y,width,height/);
  assert.throws(() => parseRecipe({ rig: { legs: 3 } }), /0, 2 or 4/);
});

Deno.test("any scatter of pixels has a rig that lies within it", async () => {
  const rows = fc.integer({ min: 1, max: 12 }).chain((width) =>
    fc.array(fc.stringMatching(new RegExp(`^[.#wr]{${width}}$`)), { minLength: 1, maxLength: 12 })
  ).filter((all) => /[^.]/.test(all.join("")));
  await fc.assert(
    fc.property(rows, fc.boolean(), fc.constantFrom(undefined, 2, 4), (all, sideView, legs) => {
      const { image } = toSprite(grid(all.join(" ")));
      const { face, skin, parts } = findRig(image, { sideView, correction: { legs } });
      for (
        const { x, y, width, height } of [
          face,
          ...parts.map(({ pixels }) => boxOf(skin, pixels)),
        ]
      ) {
        assert.ok(x >= 0 && y >= 0 && width > 0 && height > 0);
        assert.ok(x + width <= image.width && y + height <= image.height);
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});
