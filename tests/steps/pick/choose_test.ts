import assert from "node:assert/strict";
import { range, sum } from "../../../lib/base/numbers.ts";
import { puppetPoses } from "../../../lib/steps/motion/puppet/perform.ts";
import { resample } from "../../../lib/steps/pick/resample.ts";
import { spritePath } from "../../support/cli.ts";
import { filmed, pick, walk } from "./clips.ts";
import * as reel from "../../../mod.ts";

Deno.test("noisy twins become one frame with a longer hold", () => {
  const { holds, cycle } = pick(filmed(walk(8, 24).flatMap((frame) => [frame, frame])));
  assert.deepEqual([cycle.period, holds], [16, Array(8).fill(2)]);
});

Deno.test("thinning even motion gives exactly equal holds", () => {
  const { holds } = pick(filmed(walk(25, 60)));
  assert.deepEqual([holds.length, new Set(holds).size], [12, 1]);
});

Deno.test("thinning keeps a pause and steps around a blurred frame", () => {
  const poses = range(0, 9).map((frame) => ({ frame, hold: frame === 8 ? 6 : 1 }));
  const sharpness = poses.map(({ frame }) => frame === 2 ? 0.4 : 1);
  const kept = resample(poses, { most: 5, cyclic: false, sharpness });
  assert.deepEqual(kept.map(({ frame }) => frame), [0, 1, 4, 6, 8]);
  assert.deepEqual(kept.map(({ hold }) => hold), [2, 2, 2, 2, 6]);
});

Deno.test("a GIF's delays are its rhythm, unless rhythm is off", () => {
  const facts = { source: "video", delays: [50, 50, 250, 50, 50, 150] };
  assert.deepEqual(pick(walk(6, 6), {}, facts).holds, [0.5, 0.5, 2.5, 0.5, 0.5, 1.5]);
  assert.deepEqual(pick(walk(6, 6), { rhythm: false }, facts).holds, Array(6).fill(1));
});

Deno.test("reverse plays backwards, and pingpong doubles neither end", () => {
  assert.deepEqual(pick(walk(6, 6), { reverse: true }).picked, [5, 4, 3, 2, 1, 0]);
  assert.deepEqual(pick(walk(6, 6), { pingpong: true }).picked, [0, 1, 2, 3, 4, 5, 4, 3, 2, 1]);
  for (const frames of range(1, 10)) {
    assert.ok(pick(walk(6, 6), { pingpong: true, frames }).picked.length <= frames);
  }
});

Deno.test("named frames are used as given", () => {
  const { picked, cycle } = pick(walk(6, 6), { pick: [4, 4, 1], frames: 2 });
  assert.deepEqual([picked, cycle.finding], [[4, 4, 1], "by-hand"]);
  assert.throws(() => pick(walk(6, 6), { pick: [6] }), /frames 0 to 5/);
});

Deno.test("a single action played there and back loops", async () => {
  const recipe = { sprite: spritePath("slime"), action: "explodes", pingpong: true };
  const { loop, selection } = await reel.animate(recipe);
  assert.deepEqual([loop, selection.cycle.finding, selection.picked[0]], [true, "once", 0]);
});

Deno.test("the puppet's poses keep their order and holds", async () => {
  for (const action of ["idles", "walks", "runs", "hops", "explodes"]) {
    const recipe = { sprite: spritePath("fox"), action };
    const clip = await reel.makeClip(reel.startImage(await reel.readSprite(recipe.sprite), recipe));
    const { picked, holds } = await reel.pickFrames(clip);
    const posed = puppetPoses(clip.start, clip.recipe).holds;
    assert.deepEqual(holds, posed, action);
    assert.deepEqual(picked, posed.map((_, i) => sum(posed.slice(0, i))), action);
  }
});
