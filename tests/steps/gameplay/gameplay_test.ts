import assert from "node:assert/strict";
import * as reel from "../../../mod.ts";
import { boundsOf, crop, mirror } from "../../../lib/image/geometry.ts";
import { boxesOf, suggestEvents } from "../../../lib/steps/gameplay/mod.ts";
import { cli, scratch, spritePath } from "../../support/cli.ts";

const knight = (options) =>
  reel.animate({ sprite: spritePath("knight"), motion: "puppet", ...options });
const named = (events) => events.map(({ frame, name }) => `${frame}=${name}`).join(" ");
const withTravel = ({ frames, offsets }) =>
  frames.map((frame, i) => crop(frame, { ...frame, x: -offsets[i].x, y: -offsets[i].y }));

Deno.test("gaits suggest footsteps, an attack a hit, and other actions nothing", async () => {
  const expected = { walk: "0=footstep 4=footstep", run: "0=footstep 4=footstep", slash: "3=hit" };
  for (const preset of ["walk", "run", "slash", "idle", "fly", "jump", "collapse", "explode"]) {
    const run = await knight({ preset });
    assert.equal(named(suggestEvents(run)), expected[preset] ?? "", preset);
    assert.equal(
      named(suggestEvents(await reel.edit(run, { flip: true }))),
      expected[preset] ?? "",
    );
    assert.deepEqual(run.events, []);
  }
  assert.deepEqual(suggestEvents(await knight({ action: "is hit", mode: "once" })), []);
  assert.equal(named(suggestEvents(await knight({ action: "attacks", mode: "loop" }))), "3=hit");
});

Deno.test("events auto takes the suggestions, which edits then change", async () => {
  const run = await knight({ preset: "walk", events: "auto" });
  assert.equal(named(run.events), "0=footstep 4=footstep");
  const moved = await reel.edit(run, { event: { 4: "", 5: "footstep" } });
  assert.equal(named(moved.events), "0=footstep 5=footstep");
  assert.deepEqual(suggestEvents(moved), []);
  assert.match((await knight({ preset: "idle", events: "auto" })).notes.join(), /no footstep/);
});

Deno.test("the hit box is on the hit's frame, ahead of the body", async () => {
  const run = await knight({ preset: "slash", events: "auto" });
  const boxes = boxesOf(run), { body, hit } = boxes[3], all = boundsOf(run.frames[3]);
  assert.deepEqual(boxes.flatMap(({ hit }, i) => hit ? [i] : []), [3]);
  assert.ok(hit.x > body.x + body.width / 2);
  assert.equal(hit.x + hit.width, all.x + all.width);
  assert.equal(
    boxesOf(await reel.edit(run, { flip: true }))[3].hit.x,
    run.frames[3].width - hit.x - hit.width,
  );
});

Deno.test("a set box follows shift, flip, order and drop, until it is measured again", async () => {
  const run = await knight({ preset: "walk" }), { width } = run.frames[0];
  const edited = await reel.edit(
    run,
    { box: { 2: { hit: [4, 5, 8, 6] } } },
    { shift: { 2: [1, -2] } },
    { flip: true },
    { order: [3, 0, 2, 2] },
    { drop: [0] },
  );
  const box = { x: width - 13, y: 3, width: 8, height: 6 };
  assert.deepEqual(boxesOf(edited).map(({ hit }) => hit), [undefined, box, box]);
  const reset = await reel.edit(edited, { box: { 1: { hit: "auto" } } });
  assert.deepEqual(boxesOf(reset).map(({ hit }) => hit), [undefined, undefined, box]);
  for (const wrong of [{ hit: [1, 2, 0, 4] }, { hit: [900, 2, 3, 4] }, { head: [1, 2, 3, 4] }]) {
    await assert.rejects(reel.edit(run, { box: { 0: wrong } }), reel.InputError);
  }
});

Deno.test("frames and offsets give back the original, through edits too", async () => {
  for (const preset of ["jump", "slash"]) {
    const [whole, run] = [await knight({ preset }), await knight({ preset, travel: "offsets" })];
    assert.deepEqual(withTravel(run), whole.frames);
    const edited = await reel.edit(run, { flip: true, order: [5, 3, 1] });
    assert.deepEqual(withTravel(edited), [5, 3, 1].map((i) => mirror(whole.frames[i])));
  }
  const { frames, offsets } = await knight({ preset: "jump", travel: "offsets" });
  assert.ok(Math.min(...offsets.map(({ y }) => y)) <= -8);
  assert.equal(new Set(frames.map(boundsOf).map(({ y, height }) => y + height)).size, 1);
});

Deno.test("a gait's bounce is not travel", async () => {
  for (const preset of ["walk", "run"]) {
    const run = await knight({ preset, travel: "offsets" });
    assert.equal(run.offsets, undefined);
    assert.deepEqual(run.frames, (await knight({ preset })).frames);
  }
});

Deno.test("a saved run keeps its offsets and boxes, and the command prints suggestions", async () => {
  await using dir = await scratch();
  const run = await knight({ preset: "slash", travel: "offsets" });
  await reel.save(run, dir.path);
  const { out } = await cli(dir, ["edit", dir.path, "--box", "1-2=body:4,5,8,6"]);
  assert.match(out, /Suggested events, for edit: --event 3=hit/);
  const opened = await reel.openRun(dir.path);
  const meta = JSON.parse(await Deno.readTextFile(`${dir.path}/meta.json`));
  assert.deepEqual([opened.offsets, meta.offsets], [run.offsets, run.offsets]);
  assert.deepEqual(opened.boxes[2], { body: { x: 4, y: 5, width: 8, height: 6 } });
  assert.deepEqual(meta.boxes, boxesOf(opened));
  assert.deepEqual([meta.events, named(meta.suggested_events)], [[], "3=hit"]);
  const again = await reel.animate(await reel.readRecipe(`${dir.path}/recipe.json`));
  assert.deepEqual([again.offsets, again.boxes], [opened.offsets, opened.boxes]);
});
