import assert from "node:assert/strict";
import march from "../../../recipes/guides/march.json" with { type: "json" };
import { colorsOf, sameBitmap } from "../../../lib/image/bitmap.ts";
import { toHex } from "../../../lib/image/color.ts";
import { fitGuide, LEAD_IN, leadOf } from "../../../lib/steps/motion/guide/lead.ts";
import { drawKeypoints, keypointsOf } from "../../../lib/steps/motion/guide/openpose.ts";
import { BONES, skeletonOf, turnTowards } from "../../../lib/puppet/keyframes/body.ts";
import { keyframesText, stanceAt, withKey } from "../../../lib/puppet/keyframes/timeline.ts";
import * as reel from "../../../mod.ts";
import { startDouble } from "../../double/server.ts";
import { ROOT, scratch, spritePath } from "../../support/cli.ts";

const MARCH = `${ROOT}/recipes/guides/march.json`;
const knight = { sprite: spritePath("knight"), action: "marches", guide: MARCH };
const body = {
  height: 30,
  ground: { x: 10, y: 29 },
  leg: 10,
  arm: 8,
  trunk: 8,
  neck: 5,
  face: 0,
  hips: 1,
  shoulders: 3,
};
const near = (a, b) => assert.ok(Math.abs(a - b) < 1e-6, `${a} is not ${b}`);

async function lead(options) {
  const start = reel.startImage(await reel.readSprite(knight.sprite), { ...knight, ...options });
  return await leadOf(start, start.recipe);
}

Deno.test("keys hold, ease, loop, and pass over joints that they leave out", () => {
  const keys = [
    { at: 0, hold: 1, ease: "in", angles: { spine: 0, neck: 0 } },
    { at: 3, angles: { spine: 40 } },
    { at: 4, ease: "step", angles: { neck: 8 } },
  ];
  const track = (joint, loop) =>
    [0, 1, 2, 3, 4, 5, 6].map((t) => stanceAt(keys, { length: 7, loop }, t).angles[joint]);
  assert.deepEqual(track("spine", true), [0, 0, 10, 40, 30, 20, 10]);
  assert.deepEqual(track("spine", false), [0, 0, 10, 40, 40, 40, 40]);
  assert.deepEqual(track("neck", true).slice(4), [8, 8, 8]);
  const added = withKey(keys, 1, { root: [0, 0], angles: {} });
  assert.deepEqual(added.map(({ at, hold = 0 }) => at + hold), [0, 1, 3, 4]);
  assert.deepEqual(JSON.parse(keyframesText(march)), march);
});

Deno.test("a dragged bone points at the pointer and keeps its length, and a foot stays down", () => {
  for (const view of ["side", "front"]) {
    for (const [joint, tip] of Object.entries(BONES)) {
      const stance = stanceAt(march.views.side, march, 5), from = skeletonOf(body, stance, view);
      const target = { x: from[joint].x + 3, y: from[joint].y - 4 };
      const angle = (stance.angles[joint] ?? 0) + turnTowards(from, joint, target, view);
      const to = skeletonOf(
        body,
        { ...stance, angles: { ...stance.angles, [joint]: angle } },
        view,
      );
      const length = Math.hypot(from[tip].x - from[joint].x, from[tip].y - from[joint].y);
      near(to[tip].x - to[joint].x, 0.6 * length);
      near(to[tip].y - to[joint].y, -0.8 * length);
      near(Math.max(...Object.values(to).map(({ y }) => y)), body.ground.y);
    }
  }
});

Deno.test("skeletons have OpenPose's colours, sizes and sides", () => {
  const hues = ("ff0000 ff5500 ffaa00 ffff00 aaff00 55ff00 00ff00 00ff55 00ffaa 00ffff 00aaff " +
    "0055ff 0000ff 5500ff aa00ff ff00ff ff00aa ff0055").split(" ");
  const points = hues.map((_, i) => ({ x: 10 + 20 * i, y: 10 + i * i }));
  const image = drawKeypoints(points, 384);
  const at = (x, y) => image.data.subarray(4 * (y * 384 + x)).slice(0, 3).toHex();
  assert.deepEqual(points.map(({ x, y }) => at(x, y - 4)), hues);
  const limb = drawKeypoints([undefined, { x: 10, y: 20 }, { x: 50, y: 20 }], 64);
  assert.deepEqual(colorsOf(limb).map(toHex).sort(), ["#000000", "#990000", "#ff5500", "#ffaa00"]);
  const upright = skeletonOf(body, { root: [0, 0], angles: {} }, "front");
  const [front, back] = ["front", "back"].map((view) => keypointsOf(upright, body, view, false));
  assert.ok(front[2].x < front[5].x && back[2].x > back[5].x);
  assert.ok(front[0] && !back[0]);
});

Deno.test("the skeletons start at rest, fill the video and repeat with the guide", async () => {
  const { pictures } = await lead({}), other = await lead({ guide: "puppet", action: "runs" });
  assert.equal(pictures.length, 33);
  assert.ok(sameBitmap(pictures[LEAD_IN], pictures[LEAD_IN + 16]));
  assert.ok(!sameBitmap(pictures[LEAD_IN], pictures[LEAD_IN + 8]));
  assert.ok(sameBitmap(other.pictures[LEAD_IN], other.pictures[LEAD_IN + 16]));
  const [one, two] = await Promise.all([lead({ margin: 2 }), lead({ margin: 2, guide: "puppet" })]);
  assert.ok(sameBitmap(one.pictures[0], two.pictures[0]));
  assert.equal((await lead({ length: 17 })).pictures.length, 21);
});

Deno.test("without a server the puppet acts a guide, and the run's folder repeats it", async () => {
  await using dir = await scratch();
  const run = await reel.animate(knight);
  assert.deepEqual([run.selection.clip.source, run.selection.cycle.period], ["puppet", 16]);
  assert.deepEqual(run.events.map(({ name }) => name), ["footstep", "footstep"]);
  await reel.save(run, dir.path);
  const recipe = await reel.readRecipe(`${dir.path}/recipe.json`);
  assert.match(recipe.guide, /guide\.json$/);
  assert.deepEqual((await reel.animate(recipe)).frames, run.frames);
  assert.deepEqual((await reel.animate({ ...knight, guide: march })).frames, run.frames);
});

Deno.test("with a server a guide leads Fun Control, and its period is picked", async () => {
  await using double = await startDouble();
  await using dir = await scratch();
  const server = reel.connect(double.url, { cache: dir.path });
  const { selection } = await reel.animate({ ...knight, side: 128, redraw: "none" }, { server });
  const { clip, cycle } = selection;
  assert.deepEqual([clip.source, cycle.start, cycle.period], ["guide", LEAD_IN, 16]);
});

Deno.test("what a guide cannot do is refused with advice", async () => {
  const side = (...keys) => ({ guide: { ...march, views: { side: keys } } });
  for (
    const [options, message] of [
      [{ sprite: spritePath("slime") }, /blob.*--rig legs=2/],
      [{ guide: { ...march, version: 2 } }, /version must be 1/],
      [{ guide: { ...march, views: { front: [{ at: 0 }] } } }, /no keys for a side view/],
      [side({ at: 0, angles: { trunk: 3 } }), /trunk is no joint/],
      [side({ at: 0, hold: 4 }, { at: 4 }), /before the next key, at 4/],
      [side({ at: 16 }), /before the length of 16/],
      [{ guide: "absent.json" }, /absent\.json/],
    ]
  ) await assert.rejects(reel.animate({ ...knight, ...options }), message);
  const { image: fox } = await reel.readSprite(spritePath("fox"));
  await assert.rejects(
    fitGuide(fox, { guide: march, view: "side" }),
    /human skeleton.*quadruped.*--polish/,
  );
  assert.ok((await reel.animate({ ...knight, sprite: spritePath("fox") })).frames.length > 4);
  await assert.rejects(lead({ guide: "puppet", action: "explodes" }), /no skeleton to give/);
});

Deno.test("a guided video is 512 px or more, and its sprite is found wherever the model put it", async () => {
  await using double = await startDouble();
  const options = { ...knight, length: 21, redraw: "none", pick: [0] };
  const { frames: [frame], pivots, selection } = await reel.animate(options, {
    server: reel.connect(double.url),
  });
  const { width, start: { native, grid, at, sprite } } = selection.clip;
  assert.ok(width >= 512 && width % grid === 0, `${width} for a grid of ${grid}`);
  assert.ok(sameBitmap(frame, native));
  assert.equal(pivots[0].y, at.y + sprite.image.height);
});
