import assert from "node:assert/strict";
import { boundsOf, crop } from "../../lib/image/geometry.ts";
import { posedJoints } from "../../lib/puppet/render/joints.ts";
import { readSprite } from "../../lib/steps/sprite/read_sprite.ts";
import { spritePath } from "../support/cli.ts";
import { act, PAD } from "./figures.ts";

Deno.test("the head and the leg joints lie on the figure that the puppet draws", async () => {
  for (const name of ["knight", "fox", "slime"]) {
    const { image } = await readSprite(spritePath(name));
    const { frames, beats, rig } = act(image, "runs");
    beats.forEach((beat, i) => {
      const { head, legs } = posedJoints(rig, beat);
      assert.equal(legs.length > 0, name !== "slime");
      for (const { x, y } of [head, ...legs.flat()]) {
        const spot = { x: Math.floor(x) + PAD, y: Math.floor(y) + PAD, width: 1, height: 1 };
        assert.ok(boundsOf(crop(frames[i], spot)), `${name} at ${x}, ${y} in ${i}`);
      }
    });
  }
});
