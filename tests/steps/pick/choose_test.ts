import assert from "node:assert/strict";
import { range, sum } from "../../../lib/base/numbers.ts";
import { encodeGif } from "../../../lib/image/gif.ts";
import { puppetPoses } from "../../../lib/steps/motion/puppet/perform.ts";
import { resample } from "../../../lib/vision/period/resample.ts";
import { scratch, spritePath } from "../../support/cli.ts";
import { filmed, pick, walk, walker } from "./clips.ts";
import * as reel from "../../../mod.ts";

Deno.test("noisy twins become one frame with a longer hold", () => {
  const { holds, cycle } = pick(filmed(walk(8, 24).flatMap((frame) => [frame, frame])));
  assert.deepEqual([cycle.period, holds], [16, Array(8).fill(2)]);
});

Deno.test("a thinned loop keeps its pace", () => {
  for (const [period, frames] of [[7, 6], [11, 9], [13, 12], [5, 4]]) {
    const { picked, holds } = pick(filmed(walk(period, 2 * period + 9)), { frames });
    const pace = holds.map((hold, i) => ((picked[i + 1] ?? picked[0] + period) - picked[i]) / hold);
    assert.deepEqual(pace, Array(frames).fill(1));
  }
});

Deno.test("a loop takes as many frames as divide its period", () => {
  const cases = [[8, 6, 4], [12, 9, 6], [16, 12, 8], [25, 12, 8], [14, 4, 4]];
  for (const [period, frames, count] of cases) {
    const { holds } = pick(filmed(walk(period, 2 * period + 9)), { frames });
    assert.deepEqual(holds, Array(count).fill(period / count));
  }
});

/** Half of each picture, as in a frame that a video fades through. */
const blend = (a, b) => ({ ...a, data: a.data.map((value, i) => (value + b.data[i] + 1) >> 1) });

Deno.test("a cross-fade between held drawings is never picked, and a smear is", () => {
  const keys = walk(5, 5);
  const clipWith = (between) =>
    filmed(range(0, 13).flatMap((k) => [...Array(5).fill(keys[k % 5]), between(k % 5)]));
  const { picked, holds } = pick(clipWith((k) => blend(keys[k], keys[(k + 1) % 5])));
  assert.deepEqual([picked.filter((t) => t % 6 === 5), holds], [[], Array(5).fill(6)]);
  const smeared = pick(clipWith((k) => walker(k / 5, { arm: [30, 20] })));
  assert.equal(smeared.picked.filter((t) => t % 6 === 5).length, 5);
});

Deno.test("one breath is a loop with its rests, and its still top is none", () => {
  for (const depth of [5, 7, 9, 14]) {
    const breath = range(0, 33).map((t) => Math.round(depth * Math.sin(Math.PI * t / 32) ** 4));
    const { cycle } = pick(filmed(breath.map((arm) => walker(0, { arm: [arm, 0] }))));
    assert.deepEqual([cycle.finding, cycle.start, cycle.period], ["loop", 0, 32]);
  }
});

Deno.test("an action that the user's clip plays twice is taken once", () => {
  const punch = [0, 8, 16, 24, 28, 22, 12, 4].map((arm) => walker(0, { arm: [arm, arm >> 1] }));
  const clip = filmed([...punch, ...punch, punch[0]]);
  const { picked, notes } = pick(clip, { mode: "once" });
  assert.deepEqual(picked, range(0, 9));
  assert.match(notes[0], /plays its action again after frame 8/);
  assert.equal(pick(clip, { mode: "once" }, { source: "wan" }).picked.at(-1), 16);
});

Deno.test("a second, lower hop is the same action, and a hop after a punch is not", () => {
  const hop = (height) =>
    [0, 0.5, 0.9, 1, 0.9, 0.5].map((up) =>
      walker(0, { y: -height * up, arm: [0, 2 * height * up] })
    );
  const punch = [0, 10, 22, 28, 22, 10].map((arm) => walker(0, { arm: [arm, 0] }));
  const lastOf = (...frames) =>
    pick(filmed([...frames.flat(), walker(0)]), { mode: "once" }).picked.at(-1);
  assert.equal(lastOf(hop(12), hop(11)), 6);
  assert.equal(lastOf(punch, hop(12)), 12);
});

Deno.test("a subject that shrinks to a speck is not watched while that lies there", () => {
  const zooms = [1, 1, 0.85, 0.7, 0.55, 0.4, 0.25, ...range(0, 40).map((t) => 0.1 + t % 3 / 100)];
  const { picked } = pick(filmed(zooms.map((zoom) => walker(0, { zoom }))), { mode: "once" });
  assert.ok(picked.at(-1) <= 9, `${picked}`);
});

Deno.test("drawings that a video holds unevenly do not limp, and keep their period", () => {
  const stride = walk(8, 8).flatMap((frame, k) => Array([4, 2, 3, 3, 1, 3, 5, 3][k]).fill(frame));
  const { holds } = pick(filmed([...stride, ...stride, ...stride]));
  assert.ok(Math.max(...holds) <= 2.001 * Math.min(...holds), `${holds}`);
  assert.equal(Math.round(sum(holds)), 24);
});

Deno.test("gaps that are nearly even get equal holds", () => {
  const poses = range(0, 25).map((frame) => ({ frame, hold: 1 }));
  const kept = resample(poses, { most: 6, cyclic: true, sharpness: poses.map(() => 1) });
  assert.deepEqual(kept.map(({ hold }) => hold), Array(6).fill(25 / 6));
});

Deno.test("an action's frames go where the pose changes", () => {
  const creeping = range(0, 24).map((t) => walker(0, { arm: [4 + t, 0] }));
  const kicking = range(1, 7).map((t) => walker(t / 8, { arm: [28, 4 * t], swing: 20 }));
  const { picked, holds } = pick(filmed([...creeping, ...kicking]), { mode: "once", frames: 8 });
  assert.ok(picked.filter((t) => t >= 24).length >= 4, `${picked}`);
  assert.ok(holds[0] > 2 * holds.at(-2), `${holds}`);
});

Deno.test("thinning keeps a pause and steps around a blurred frame", () => {
  const poses = range(0, 9).map((frame) => ({ frame, hold: frame === 8 ? 6 : 1 }));
  const sharpness = poses.map(({ frame }) => frame === 2 ? 0.4 : 1);
  const kept = resample(poses, { most: 5, cyclic: false, sharpness });
  assert.deepEqual(kept.map(({ frame }) => frame), [0, 1, 4, 6, 8]);
  assert.deepEqual(kept.map(({ hold }) => hold), [1, 3, 2, 2, 6]);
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

/** A GIF of a walk whose stride of 16 frames lasts 640 ms. */
async function walkFile(dir) {
  const frames = filmed(walk(16, 41));
  const gif = encodeGif({ frames, durations: frames.map(() => 40), loop: true });
  await Deno.writeFile(dir.join("walk.gif"), gif);
  return dir.join("walk.gif");
}

Deno.test("the user's clip keeps its pace unless fps is given", async () => {
  await using dir = await scratch();
  const video = await walkFile(dir);
  const lasts = async (more) => Math.round(sum((await reel.animate({ video, ...more })).durations));
  for (const more of [{}, { frames: 4 }, { rhythm: false }, { pick: [0, 4, 8, 12] }]) {
    assert.equal(await lasts(more), 640, JSON.stringify(more));
  }
  assert.equal(await lasts({ frames: 4, fps: 10 }), 400);
});

Deno.test("a preset works on a clip without a sprite, and a palette that was asked for stands", async () => {
  await using dir = await scratch();
  const video = await walkFile(dir);
  assert.equal((await reel.animate({ video, preset: "jump" })).loop, false);
  await assert.rejects(reel.animate({ video, preset: "jump", palette: "base" }), /needs colours/);
});
