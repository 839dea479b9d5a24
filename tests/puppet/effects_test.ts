import assert from "node:assert/strict";
import { boundsOf } from "../../lib/image/geometry.ts";
import { maskOf, regionsOf } from "../../lib/image/mask.ts";
import { drawEffect } from "../../lib/puppet/effects/effects.ts";

const areaOf = ({ data }) => data.filter((alpha, i) => i % 4 === 3 && alpha).length;

Deno.test("dust rolls out both ways from the ground, stays low and light, and soon thins", () => {
  for (const size of [16, 32, 48]) {
    for (const seed of [1, 2, 3, 4]) {
      const { frames } = drawEffect("dust", { size, seed }), which = `${size} px, seed ${seed}`;
      const areas = frames.map(areaOf), boxes = frames.map((frame) => boundsOf(frame));
      assert.equal(boxes[0].y + boxes[0].height, size, which);
      assert.ok(boxes.every(({ y }) => y >= size * 2 / 3), which);
      assert.ok(boxes.every(({ x, width }) => x < size / 3 && x + width > size * 2 / 3), which);
      assert.ok(boxes[3].width > boxes[0].width * 1.5, which);
      assert.equal(regionsOf(maskOf(frames[1])).length, 2, which);
      assert.ok(areas[3] < areas[1] * 0.6 && areas[5] < areas[1] / 4, `${which}: ${areas}`);
      assert.ok(frames.every(({ data }) => data.every((n) => !n || n >= 180)), which);
    }
  }
});
