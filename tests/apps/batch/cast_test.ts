import assert from "node:assert/strict";
import { stepWith } from "../../../lib/apps/batch/in_step.ts";
import { colorsOf, mapPixels, packColor } from "../../../lib/image/bitmap.ts";
import { encodePng } from "../../../lib/image/codec.ts";
import { toHex } from "../../../lib/image/color.ts";
import { flatten, mirror } from "../../../lib/image/geometry.ts";
import { enlarge } from "../../../lib/image/resize.ts";
import { readSprite } from "../../../lib/steps/sprite/read_sprite.ts";
import { bodyOf } from "../../../lib/vision/faults/body.ts";
import { animate, batch, connect, edit, openRun, readRecipe, save, undo } from "../../../mod.ts";
import { startDouble } from "../../double/server.ts";
import { heldPath, readJsonFile, scratch, spritePath } from "../../support/cli.ts";

const [FRONT, BACK, SIDE] = ["front", "back", "side"].map((view) => spritePath(`ranger-${view}`));
const SIDES = { east: SIDE, west: "mirror" };
const GREEN = "#4fae5c", SKIN = "#f6c9a0";

const statuses = ({ items }) => items.map(({ status, error }) => error ?? status[0]).join("");
const reelOf = ({ items }, folder) => items.find((item) => item.folder === folder).reel;
const colorsIn = ({ items }) => colorsOf(...items.flatMap(({ reel }) => reel.frames)).map(toHex);

async function assertRepeats(folder) {
  const again = await animate(await readRecipe(`${folder}/recipe.json`)),
    saved = await openRun(folder);
  for (const key of ["frames", "durations", "pivots"]) {
    assert.deepEqual(again[key], saved[key], folder);
  }
}

Deno.test("mirrors and variants follow their base's edits, keep their own, and repeat", async () => {
  await using dir = await scratch();
  const variants = { odd: { [GREEN]: SKIN, [SKIN]: GREEN } };
  const manifest = { actions: ["walk"], characters: { r: { directions: SIDES, variants } } };
  const run = () => batch(manifest, dir.path);
  const change = async (folder, how) =>
    save(await how(await openRun(dir.join(folder))), dir.join(folder));
  const first = await run();
  const [east, west, odd] = first.items.map(({ reel }) => reel);
  assert.deepEqual(first.items.map(({ folder }) => folder), [
    "r/walk-east",
    "r/walk-west",
    "r-odd/walk-east",
    "r-odd/walk-west",
  ]);
  assert.deepEqual(west.frames, east.frames.map(mirror));
  assert.equal(west.pivots[0].x, east.frames[0].width - east.pivots[0].x);
  const green = packColor([0x4f, 0xae, 0x5c]), skin = packColor([0xf6, 0xc9, 0xa0]);
  const swap = (word) => word === green ? skin : word === skin ? green : word;
  assert.deepEqual(odd.frames, east.frames.map((frame) => mapPixels(frame, swap)));
  assert.equal(statuses(await run()), "kkkk");

  await change("r/walk-west", (reel) => edit(reel, { event: { 1: "dust" } }));
  await change("r/walk-east", (reel) => edit(reel, { drop: [5] }));
  const edited = await run();
  assert.equal(statuses(edited), "kmmm");
  assert.deepEqual(edited.items.map(({ reel }) => reel.frames.length), [7, 7, 7, 7]);
  assert.deepEqual(reelOf(edited, "r-odd/walk-west").events, [{ frame: 1, name: "dust" }]);
  await assertRepeats(dir.join("r-odd/walk-west"));
  assert.equal(statuses(await run()), "kkkk");
  await change("r/walk-east", undo);
  assert.deepEqual(reelOf(await run(), "r/walk-west").frames, west.frames);

  // A direction that gets a drawing of its own is no longer flipped.
  manifest.characters.r.directions = { east: SIDE, west: FRONT };
  assert.ok(!reelOf(await run(), "r/walk-west").recipe.edits?.some(({ flip }) => flip));
});

Deno.test("a recoloured copy of one sprite gives a variant", async () => {
  await using dir = await scratch();
  const { image } = await readSprite(SIDE), green = packColor([0x4f, 0xae, 0x5c]);
  const copy = mapPixels(image, (word) => word === green ? packColor([200, 0, 0]) : word);
  await Deno.writeFile(dir.join("red.png"), await encodePng(copy));
  const r = { directions: { south: FRONT, east: SIDE }, variants: { red: dir.join("red.png") } };
  const { items } = await batch({ actions: ["idle"], characters: { r } }, dir.join("out"));
  const shown = colorsIn({ items: items.slice(2) });
  assert.ok(shown.includes("#c80000") && !shown.includes(GREEN));
});

Deno.test("mistakes in directions and variants are refused before any work", async () => {
  await using dir = await scratch();
  const red = { red: { [GREEN]: SKIN } };
  for (
    const [characters, message] of [
      [
        { r: { sprite: SIDE, variants: { red: { "#4fae5d": SKIN } } } },
        /no colour #4fae5d.*nearest is #4fae5c/,
      ],
      [{ r: { sprite: SIDE, variants: { red: heldPath("sword") } } }, /is no repainting of/],
      [
        { r: { directions: { south: FRONT, north: BACK }, variants: { red: SIDE } } },
        /shows only one direction/,
      ],
      [{ r: { sprite: SIDE, variants: { red: { green: SKIN } } } }, /"green" is no colour/],
      [{ r: { sprite: SIDE, variants: red }, "R red": SIDE }, /share the folder "r-red"/],
      [{ r: { directions: { east: SIDE } } }, /2, 4 or 8/],
      [{ r: { directions: { east: SIDE, wets: SIDE } } }, /"wets" is no direction/],
      [{ r: { directions: { south: FRONT, north: "mirror" } } }, /north cannot be a mirror/],
      [
        { r: { directions: { south: FRONT, west: "mirror" } } },
        /mirror of east, which has no file/,
      ],
      [{ r: { sprite: SIDE, directions: SIDES } }, /One "sprite"/],
    ]
  ) {
    await assert.rejects(batch({ actions: ["idle"], characters }, dir.path), {
      name: "InputError",
      message,
    });
  }
  assert.deepEqual(await Array.fromAsync(Deno.readDir(dir.path)), []);
});

Deno.test("a cycle that starts anywhere, seen from any side, is put on the lead's step", async () => {
  const walk = (sprite, view) => animate({ sprite, view, preset: "walk" });
  const lead = { direction: "east", reel: await walk(SIDE, "side view facing right") };
  const views = {
    east: lead.reel,
    south: await walk(FRONT, "front view"),
    north: await walk(BACK, "back view"),
  };
  for (const [direction, reel] of Object.entries(views)) {
    const starts = reel.frames.map((_, first) => {
      const frames = reel.frames.map((_, i) => reel.frames[(first + i) % 8]);
      const [{ order = [0] } = {}] = stepWith(lead, { direction, reel: { ...reel, frames } });
      // From another side, the left and the right step cannot be told apart.
      return (first + order[0]) % (direction === "east" ? 8 : 4);
    });
    assert.equal(new Set(starts).size, 1, direction);
    // The side view is lowest on frames 0 and 1, and the back view on 1 alone.
    assert.ok(starts[0] <= (direction === "north" ? 1 : 0), direction);
  }
});

Deno.test("Wan's directions get their views and one timing, and a mirror costs no job", async () => {
  await using dir = await scratch();
  await using double = await startDouble();
  const server = connect(double.url);
  const directions = { south: { sprite: FRONT, frames: 3 }, north: BACK, ...SIDES };
  const defaults = { side: 128, length: 17, redraw: "none" };
  const made = await batch(
    { defaults, actions: ["walk"], characters: { r: { directions } } },
    dir.join("out"),
    { server },
  );
  assert.equal(statuses(made), "mmmm");
  assert.deepEqual(double.jobs.map((job) => JSON.stringify(job).match(/(\w+) view/)[1]).sort(), [
    "back",
    "front",
    "side",
  ]);
  assert.equal(new Set(made.items.map(({ reel }) => String(reel.durations))).size, 1);
});

Deno.test("clips share a palette and a scale, and a later action leaves the others alone", async () => {
  await using dir = await scratch();
  const clip = async (preset, zoom, tint) => {
    const { frames } = await animate({ sprite: SIDE, preset });
    await Deno.mkdir(dir.join(preset));
    for (const [i, frame] of [...frames, ...frames].entries()) {
      const tinted = mapPixels(frame, (word) => word && word ^ tint);
      const png = await encodePng(enlarge(flatten(tinted, [255, 0, 255]), zoom));
      await Deno.writeFile(dir.join(preset, `${String(i).padStart(2, "0")}.png`), png);
    }
    return { video: dir.join(preset) };
  };
  const r = { size: 24, colors: 10, actions: { walk: await clip("walk", 6, 0) } };
  const run = () => batch({ characters: { r } }, dir.join("out"));
  await run();
  r.actions = { idle: await clip("idle", 4, 0x030303), ...r.actions };
  const both = await run();
  assert.equal(statuses(both), "mk");
  assert.ok(colorsIn(both).length <= 10);
  const [idle, walk] = both.items.map(({ reel }) => bodyOf(reel.frames).box.height);
  assert.ok(Math.abs(idle - walk) <= 1, `${idle} and ${walk}`);
  await assertRepeats(dir.join("out/r/idle"));
  r.colors = 6;
  const fewer = await run();
  assert.equal(statuses(fewer), "mm");
  assert.ok(colorsIn(fewer).length <= 6);
});

Deno.test("colors caps the effects of all actions together", async () => {
  await using dir = await scratch();
  const r = { sprite: SIDE, colors: 19, actions: ["slash", "explode"] };
  const made = await batch({ characters: { r } }, dir.path);
  assert.ok(colorsIn(made).length <= 19);
  for (const action of r.actions) await assertRepeats(dir.join("r", action));
});

Deno.test("actions keep their names and their order in exports", async () => {
  await using dir = await scratch();
  await Deno.writeTextFile(
    dir.join("game.json"),
    `{"defaults": {"export": ["godot"], "frames": 2}, "characters": {"r": ${JSON.stringify(SIDE)}},
      "actions": {"walk left": "walk", "123": "idle", "Attack (heavy)": "slash"}}`,
  );
  const names = ["walk left", "123", "Attack (heavy)"];
  const { items } = await batch(dir.join("game.json"), dir.join("out"));
  assert.deepEqual(items.map(({ action }) => action), names);
  const { meta } = await readJsonFile(dir.join("out/r/export/sheet/r.json"));
  assert.deepEqual(meta.frameTags.map(({ name }) => name), names);
  assert.match(
    await Deno.readTextFile(dir.join("out/r/export/godot/r.tscn")),
    /autoplay = "walk left"/,
  );
});

Deno.test("an action with fewer colours of its own takes them from the look", async () => {
  await using dir = await scratch();
  const r = { sprite: SIDE, colors: 8, actions: { idle: {}, slash: { colors: 4 } } };
  const made = await batch({ characters: { r } }, dir.path);
  assert.equal(statuses(made), "mm");
  assert.equal(colorsIn(made).length, 8);
  assert.equal(reelOf(made, "r/slash").palette.length, 4);
});

Deno.test("a retimed direction keeps its hand edit when it is made again, and repeats", async () => {
  await using dir = await scratch();
  const directions = { south: { sprite: FRONT, frames: 4 }, east: SIDE };
  const manifest = { defaults: { fps: 10 }, actions: ["walk"], characters: { r: { directions } } };
  await batch(manifest, dir.path);
  const south = dir.join("r/walk-south");
  await save(await edit(await openRun(south), { pixels: { 2: { "0,0": "#123456" } } }), south);
  manifest.defaults.fps = 5;
  const again = await batch(manifest, dir.path),
    [front, side] = again.items.map(({ reel }) => reel);
  assert.equal(statuses(again), "mm");
  assert.deepEqual(front.durations, side.durations);
  assert.deepEqual(front.frames.map(({ data }) => data[0]), [0, 0, 0x12, 0, 0, 0, 0, 0]);
  await assertRepeats(south);
});
