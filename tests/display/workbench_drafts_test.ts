import assert from "node:assert/strict";
import { decodeDataUrl, encodeDataUrl } from "../../lib/image/data_url.ts";
import * as reel from "../../mod.ts";
import { startDouble } from "../double/server.ts";
import { scratch, spritePath } from "../support/cli.ts";
import { knight } from "../support/runs.ts";
import { pageOf } from "../support/workbench.ts";

const run = await knight();
const rig = { points: { hips: [10, 20] } };
const repair = { frame: 1, marks: [3], width: 48, candidates: 2, denoise: 0.5, seed: 1 };

async function open(...args) {
  const bench = await reel.workbench(...args), page = pageOf(bench);
  const preview = async (guide) =>
    await (await fetch(`${bench.url}guide`, { method: "POST", body: JSON.stringify({ guide }) }))
      .json();
  const draft = (drafts) => page.act("draft", { drafts });
  return { bench, page, preview, draft, [Symbol.asyncDispose]: bench.close };
}

Deno.test("drafts outlast a restart, make no takes, and are undone in turn with edits", async () => {
  await using dir = await scratch();
  {
    await using first = await open(run, dir.path);
    await first.draft({ rig });
    await first.draft({ rig: null });
    await first.page.act("undo");
    assert.equal((await reel.history(dir.path)).length, 1);
    await first.page.edit({ flip: true });
    await first.draft({ repair });
  }
  await using second = await open(run, dir.path);
  assert.deepEqual((await second.page.saved()).drafts, { rig, repair });
  const seen = [];
  for (const type of ["undo", "undo", "undo", "redo", "redo", "redo"]) {
    const { drafts, edits } = await second.page.act(type);
    seen.push([...Object.keys(drafts), ...edits].join());
  }
  assert.deepEqual(seen, ["rig,flip", "rig", "", "rig", "rig,flip", "rig,repair,flip"]);
  assert.deepEqual((await second.page.act("restore", { take: 1 })).drafts, { rig, repair });
});

Deno.test("with no server a job is neither quoted nor started, and its options are kept", async () => {
  await using dir = await scratch();
  {
    await using first = await open(run, dir.path);
    const { pending } = await first.page.set({ motion: "wan" });
    assert.equal(pending.possible, false);
    assert.match(pending.cost, /COMFY_URL/);
    assert.doesNotMatch(pending.cost, /4090|minute/);
    assert.match((await first.page.act("generate")).error, /none is connected/);
  }
  await using second = await open(run, dir.path);
  assert.deepEqual((await second.page.saved()).pending.options, ["motion"]);
  assert.equal((await second.page.act("undo")).pending, undefined);
});

Deno.test("a guide begun from a preset plays whole, and its loop and length count", async () => {
  await using dir = await scratch();
  const walk = await reel.animate({ sprite: spritePath("knight"), preset: "walk" });
  await using opened = await open(walk, dir.path);
  const { bench, page, preview, draft } = opened, { motion } = await preview();
  const side = [motion.views.side[0], { ...motion.views.side[4], at: 19 }];
  const guide = { ...motion, length: 20, loop: false, views: { side } };
  await draft({ guide });
  assert.deepEqual((await page.set({ guide, motion: "puppet" })).drafts, {});
  const { frames, durations, loop, events = [] } = bench.animation;
  assert.deepEqual([frames.length, loop, events], [20, false, []]);
  assert.deepEqual(new Set(durations), new Set([1000 / 16]));
  assert.deepEqual((await page.act("undo")).drafts, { guide });
  assert.equal(bench.animation.recipe.guide, undefined);
});

Deno.test("the skeleton lies on the drawn limbs in every frame", async () => {
  await using dir = await scratch();
  await using opened = await open(run, dir.path);
  const { frames, skeletons, origin, side, unseen } = await opened.preview();
  assert.ok(!unseen.includes("right_leg") && frames.length === skeletons.length);
  for (const [i, skeleton] of skeletons.entries()) {
    const { data } = await decodeDataUrl(frames[i]);
    for (const name of ["head", "right_knee", "left_knee", "right_ankle", "left_ankle"]) {
      const [x, y] = ["x", "y"].map((axis) => Math.floor(skeleton[name][axis] + origin[axis]));
      const isOn = [0, -1, 1, -side, side].some((by) => data[(y * side + x + by) * 4 + 3]);
      assert.ok(isOn, `${name} on frame ${i}`);
    }
  }
});

Deno.test("key poses are sent as pictures, and the run keeps its own copies", async () => {
  await using dir = await scratch();
  await using double = await startDouble();
  const small = await reel.animate({
    sprite: spritePath("knight"),
    action: "runs",
    side: 128,
    length: 9,
    redraw: "none",
  });
  await using opened = await open(small, dir.join("run"), {
    server: reel.connect(double.url, { cache: dir.join("cache") }),
  });
  const { bench, page, draft } = opened;
  assert.match((await page.set({ to: [spritePath("slime")] })).error, /opens no file/);
  assert.match((await draft({ poses: [spritePath("slime")] })).error, /not a path/);
  assert.match((await draft({ poses: ["data:text/plain;base64,aGVsbG8="] })).error, /That file/);
  const poses = await Promise.all([2, 5].map((i) => encodeDataUrl(small.frames[i])));
  const { drafts } = await draft({ poses });
  assert.match((await page.set({ to: drafts.poses })).pending.cost, /^2 Wan jobs/);
  await page.act("generate");
  const done = await page.until(({ job }) => !job);
  assert.deepEqual([done.error, done.pending, done.drafts, done.poses.length], [
    undefined,
    undefined,
    {},
    2,
  ]);
  assert.deepEqual(
    bench.animation.recipe.to,
    ["to_1.png", "to_2.png"].map((name) => dir.join("run", name)),
  );
  assert.equal((await page.set({ frames: 5 })).animation.frames.length, 5);
  const shorter = await draft({ poses: done.poses.slice(0, 1) });
  assert.equal((await page.set({ to: shorter.drafts.poses })).error, undefined);
});
