import assert from "node:assert/strict";
import { packColor } from "../../lib/image/bitmap.ts";
import { bitmapOf, colorAt, layerOf } from "../../lib/puppet/layer.ts";
import { rotateAbout } from "../../lib/puppet/render/warp.ts";
import { grid, INK, letters } from "../support/grid.ts";

const celOf = (image) => ({ ...layerOf(image), x: 0, y: 0 });
const rotate = (cel, degrees) =>
  rotateAbout(cel, { x: cel.width >> 1, y: cel.height >> 1 }, degrees);
const BRICK = grid(
  ["#".repeat(12), ...Array(14).fill(`#${"r".repeat(10)}#`), "#".repeat(12)].join(" "),
);

Deno.test("a quarter turn moves every pixel and changes none", () => {
  const cel = celOf(grid("rgb yw."));
  assert.equal(letters(bitmapOf(rotate(cel, 90))), "yr\nwg\n.b");
  assert.equal(letters(bitmapOf(rotate(cel, -90))), "b.\ngw\nry");
  assert.equal(letters(bitmapOf(rotate(cel, 180))), ".wy\nbgr");
});

Deno.test("at any angle the outline stays closed and one pixel thick, and the area stays", () => {
  for (let degrees = 5; degrees < 180; degrees += 7) {
    const cel = rotate(celOf(BRICK), degrees), red = packColor(INK.r);
    cel.colors.forEach((color, i) => {
      const x = i % cel.width, y = i / cel.width | 0;
      const near = [[1, 0], [-1, 0], [0, 1], [0, -1]].map(([u, v]) => colorAt(cel, x + u, y + v));
      if (color === red) assert.ok(!near.includes(0), `open at ${degrees}`);
      else if (color) assert.ok(near.includes(red), `thick at ${degrees}`);
    });
    assert.ok(Math.abs(cel.colors.filter((color) => color === red).length - 140) < 12);
  }
});
