import assert from "node:assert/strict";
import AseParser from "ase-parser";
import { Buffer } from "node:buffer";
import imagescript from "imagescript";
import sharp from "sharp";
import { animate, exportAnimations, importAnimation, readRecipe, save } from "../../mod.ts";
import { encodeApng } from "../../lib/image/apng.ts";
import { createBitmap, mapPixels } from "../../lib/image/bitmap.ts";
import { encodePng } from "../../lib/image/codec.ts";
import { crop, paste, row } from "../../lib/image/geometry.ts";
import { encodeGif } from "../../lib/image/gif.ts";
import { aseprite, cel, layer, slice, tags } from "../image/files.ts";
import { cli, readFrames, readJsonFile, readPng, scratch, spritePath } from "../support/cli.ts";
import { put } from "../support/folders.ts";

const FOX = await readPng(spritePath("fox"));
const SIZE = { width: 40, height: 30 };
const foxAt = (x) => crop(FOX, { ...SIZE, x: -x, y: -2 });
const faded = (frame, alpha) => mapPixels(frame, (word) => word && word & 0xffffff | alpha << 24);
const EMPTY = createBitmap(SIZE.width, SIZE.height);

/** More frames than `frames` allows, with a repeated and an empty one. */
const HARD = [foxAt(1), foxAt(1), EMPTY, ...[2, 3, 4, 5, 6, 7, 8, 9, 10, 0].map(foxAt)];
const SOFT = HARD.map((frame, i) => faded(frame, 255 - 19 * i));
const DURATIONS = HARD.map((_, i) => 40 + 30 * (i % 4));
const PIVOTS = HARD.map(() => ({ x: 7, y: 25 }));

/** Which of `SOFT` each frame is. */
const indices = ({ frames }) =>
  frames.map(({ data }) => SOFT.findIndex((frame) => !Buffer.compare(frame.data, data)));

function asepriteOf(...chunks) {
  const [first, ...rest] = SOFT.map((frame) => [cel(0, frame)]);
  return aseprite({ ...SIZE, durations: DURATIONS }, [layer(), ...chunks, ...first], ...rest);
}

const TAGS = tags(["walk", 3, 5], ["back", 4, 6, 1, 1], ["sway", 7, 9, 2], ["nod", 7, 9, 3, 2]);

function assertReel(actual, frames, durations, loop) {
  assert.deepEqual(actual.frames, frames);
  assert.deepEqual(actual.durations, durations);
  assert.equal(actual.loop, loop);
}

/** Saves a run, moves it, and makes it again from its recipe alone. */
async function repeated(run, dir) {
  const moved = dir.join(crypto.randomUUID());
  await save(run, dir.join("saved"));
  await Deno.rename(dir.join("saved"), moved);
  return animate(await readRecipe(`${moved}/recipe.json`));
}

Deno.test("every kind of file keeps its pixels and timing, also through its recipe", async () => {
  await using dir = await scratch();
  const reel = { frames: SOFT, durations: DURATIONS, pivots: PIVOTS, loop: false };
  const gif = encodeGif({ ...reel, frames: HARD });
  // The WebP encoder merges equal frames.
  const webp = await sharp(gif, { page: 1, pages: 12 })
    .webp({ lossless: true, loop: 1, delay: DURATIONS.slice(1) }).toBuffer();
  const files = {
    "a.aseprite": [asepriteOf(tags(["all", 0, 12, 0, 1])), SOFT, DURATIONS, false],
    "loop.ase": [asepriteOf(), SOFT, DURATIONS, true],
    "a.png": [encodeApng(reel), SOFT, DURATIONS, false],
    "a.gif": [gif, HARD, DURATIONS, false],
    "loop.gif": [encodeGif({ ...reel, frames: HARD, loop: true }), HARD, DURATIONS, true],
    "a.webp": [webp, HARD.slice(1), DURATIONS.slice(1), false],
    "still.png": [await encodePng(SOFT[5]), [SOFT[5]], [100], true],
  };
  for (const [name, [bytes, ...expected]] of Object.entries(files)) {
    await put(dir.join(name), bytes);
    const run = await importAnimation(dir.join(name));
    assertReel(run, ...expected);
    assertReel(await repeated(run, dir), ...expected);
  }
  assert.deepEqual((await importAnimation(dir.join("a.png"))).pivots, PIVOTS);
});

Deno.test("a folder loses the colour under transparency, and takes delays from names", async () => {
  await using dir = await scratch();
  for (const [i, frame] of SOFT.entries()) {
    const png = await encodePng(mapPixels(frame, (word) => word || 0xff00ff));
    await put(dir.join("plain", `fox${i}.png`), png);
    await put(dir.join("split", `frame_${i}_delay-${DURATIONS[i] / 1000}s.png`), png);
  }
  assertReel(await importAnimation(dir.join("plain")), SOFT, SOFT.map(() => 100), true);
  assertReel(await repeated(await importAnimation(dir.join("split")), dir), SOFT, DURATIONS, true);
});

Deno.test("a grid is cut along its rows, and only its last empty cells are dropped", async () => {
  await using dir = await scratch();
  const sheet = createBitmap(5 * SIZE.width, 4 * SIZE.height);
  SOFT.forEach((frame, i) => paste(sheet, frame, { x: i % 5 * 40, y: Math.floor(i / 5) * 30 }));
  const path = dir.join("grid.png");
  await put(path, await encodePng(sheet));
  const run = await importAnimation(path, { sheet_cell: "40x30", fps: 20, mode: "once" });
  assertReel(await repeated(run, dir), SOFT, SOFT.map(() => 50), false);
  assert.match(
    (await importAnimation(path, { sheet_cell: 48 })).notes[0],
    /no whole number of 48×48/,
  );
  await assert.rejects(importAnimation(path, { sheet_cell: 128 }), /holds no cell of 128×128/);

  await put(path, await encodePng(row(HARD.slice(3, 8))));
  const found = await importAnimation(path);
  assert.deepEqual(found.frames, HARD.slice(3, 8));
  assert.match(found.notes[0], /5 frames of 40×30.*--sheet-cell 200x30 keeps it as one/);
  assert.equal((await importAnimation(path, { sheet_cell: "200x30" })).frames.length, 1);
});

Deno.test("a tag plays in its direction, with its durations and its mode", async () => {
  await using dir = await scratch();
  const path = dir.join("fox.aseprite");
  await put(path, asepriteOf(TAGS));
  const expected = {
    Walk: [[3, 4, 5], true],
    back: [[6, 5, 4], false],
    sway: [[7, 8, 9, 8], true],
    nod: [[9, 8, 7, 8, 9], false],
  };
  for (const [tag, [order, loop]] of Object.entries(expected)) {
    const run = await repeated(await importAnimation(path, { tag }), dir);
    assertReel(run, order.map((i) => SOFT[i]), order.map((i) => DURATIONS[i]), loop);
  }
  await assert.rejects(importAnimation(path, { tag: "wlak" }), /did you mean "walk"/);
  await assert.rejects(importAnimation(spritePath("fox"), { tag: "walk" }), /has no tags/);
});

Deno.test("tags become actions, and the Aseprite export keeps them as they are", async () => {
  await using dir = await scratch();
  const box = [1, 2, 9, 9];
  const centre = [1, 1, 2, 2];
  const feet = slice("Pivot", 3, [0, ...box, ...centre, 5, 20], [10, ...box, ...centre, 6, 20]);
  const hand = slice("hand", 2, [0, ...box, 0, 0]);
  await put(dir.join("fox.ase"), asepriteOf(TAGS, slice("hitbox", 0, [0, ...box]), hand, feet));
  const run = await importAnimation(dir.join("fox.ase"));
  assert.match(run.notes[0], /has 4 tags .* --tag NAME takes one/);
  assert.deepEqual(run.pivots, SOFT.map((_, i) => ({ x: i < 10 ? 6 : 7, y: 22 })));

  await exportAnimations(run, dir.path, { to: ["aseprite", "sheet"], name: "fox" });
  const { frames, animations, meta } = await readJsonFile(dir.join("sheet", "fox.json"));
  assert.deepEqual(
    meta.frameTags.map(({ name, from, to, repeat }) => [name, to - from + 1, !repeat]),
    [
      ["walk", 3, true],
      ["back", 3, false],
      ["sway", 4, true],
      ["nod", 5, false],
      ["untagged", 3, true],
      ["untagged_2", 3, true],
    ],
  );
  assert.deepEqual(animations.back.map((i) => frames[i].duration), DURATIONS.slice(4, 7).reverse());

  const exported = dir.join("aseprite", "fox.aseprite");
  const parsed = new AseParser(Buffer.from(await Deno.readFile(exported)), "fox");
  parsed.parse();
  assert.deepEqual(parsed.frames.map(({ frameDuration }) => frameDuration), DURATIONS);
  assert.deepEqual(parsed.tags.map(({ from, repeat }) => [from, repeat]), [[3, 0], [4, 1], [7, 0], [
    7,
    2,
  ]]);
  const again = await importAnimation(exported);
  assert.deepEqual([again.frames, again.tags, again.pivots], [SOFT, run.tags, run.pivots]);

  await put(dir.join("fox.ase"), asepriteOf(feet));
  const untagged = await importAnimation(dir.join("fox.ase"));
  await exportAnimations(untagged, dir.path, { to: ["aseprite"], name: "fox" });
  const back = await importAnimation(exported);
  assert.deepEqual([back.frames, back.pivots], [SOFT, run.pivots]);
});

Deno.test("--mode reaches the exports of a file that is all one tag", async () => {
  await using dir = await scratch();
  await put(dir.join("fox.ase"), asepriteOf(tags(["all", 0, 12])));
  const run = await importAnimation(dir.join("fox.ase"), { mode: "once" });
  await exportAnimations(run, dir.path, { to: ["aseprite", "apng"], name: "fox" });
  for (const file of ["aseprite/fox.aseprite", "apng/fox@all.png"]) {
    assertReel(await importAnimation(dir.join(file)), SOFT, DURATIONS, false);
  }
});

Deno.test("picked frames keep their own durations", async () => {
  await using dir = await scratch();
  await put(dir.join("fox.ase"), asepriteOf());
  const run = await importAnimation(dir.join("fox.ase"), { pick: [3, 4, 9], reverse: true });
  assert.deepEqual([indices(run), run.durations], [[9, 4, 3], [70, 40, 130]]);
});

Deno.test("an import leaves a character's sprite alone, and names the options that do nothing", async () => {
  await using dir = await scratch();
  await put(dir.join("strip.png"), await encodePng(row(HARD)));
  const idle = { size: 16, frames: 4, stabilize: "pos", palette: "base" };
  const options = { ...idle, sprite: spritePath("fox"), sheet_cell: "40x30" };
  const run = await importAnimation(dir.join("strip.png"), options);
  assert.deepEqual(run.frames, HARD);
  assert.match(run.notes.join(), /^size, frames, stabilize, palette had no effect/);
});

Deno.test("a GIF shows soft pixels from half of the greatest alpha", async () => {
  const shown = async (...alphas) => {
    const frames = alphas.map((alpha) => faded(HARD[0], alpha));
    const gif = await imagescript.GIF.decode(
      encodeGif({ frames, durations: [100, 100], loop: true }),
    );
    return [...gif].map(({ bitmap }) => !Buffer.compare(Buffer.from(bitmap), HARD[0].data));
  };
  assert.deepEqual(await shown(255, 128), [true, true]);
  assert.deepEqual(await shown(255, 127), [true, false]);
  assert.deepEqual(await shown(90, 60), [true, true]);
});

Deno.test("as a video, an Aseprite file is thinned and lasts as long as before", async () => {
  await using dir = await scratch();
  await put(dir.join("fox.ase"), asepriteOf(tags(["walk", 3, 5, 0, 1])));
  const total = (durations) => Math.round(durations.reduce((a, b) => a + b));
  const run = await animate({ video: dir.join("fox.ase"), frames: 5 });
  assert.deepEqual([run.frames.length, total(run.durations)], [5, total(DURATIONS)]);
  const walk = await animate({ video: dir.join("fox.ase"), tag: "walk" });
  assert.deepEqual([walk.durations, walk.loop], [DURATIONS.slice(3, 6), false]);
});

Deno.test("as a video, a run keeps its timing, also with frames added and deleted", async () => {
  await using dir = await scratch();
  const reel = {
    frames: HARD.slice(3, 7),
    durations: [30, 50, 70, 90],
    pivots: PIVOTS,
    loop: false,
  };
  await put(dir.join("fox.png"), encodeApng(reel));
  await save(await importAnimation(dir.join("fox.png")), dir.join("run"));
  const frame = (name) => dir.join("run", "frames", `frame_${name}.png`);
  await Deno.remove(frame("02"));
  await put(frame("00 copy"), await encodePng(HARD[8]));
  await put(frame("04"), await encodePng(HARD[9]));
  const durations = [30, 30, 50, 90, 90];
  for (const video of [dir.join("run"), dir.join("run", "frames")]) {
    const run = await repeated(await animate({ video }), dir);
    assert.deepEqual([run.durations, run.loop], [durations, false]);
  }
  const imported = await importAnimation(dir.join("run"));
  assertReel(imported, [3, 8, 4, 6, 9].map((i) => HARD[i]), durations, false);
  assert.deepEqual(imported.pivots[4], PIVOTS[0]);

  await put(dir.join("run", "meta.json"), '{"version": 1, "mode": "once", "durations": [-1]}');
  await assert.rejects(
    animate({ video: dir.join("run") }),
    /meta.json does not give the frames' timing/,
  );
});

Deno.test("the import command writes a run, and refuses what is no drawn animation", async () => {
  await using dir = await scratch();
  await put(dir.join("fox.aseprite"), asepriteOf(TAGS));
  const done = await cli(dir, ["import", "fox.aseprite", "--tag", "back"]);
  assert.match(done.out, /fox-back: 3 frames of 40×30/);
  assert.deepEqual(indices({ frames: await readFrames(dir.join("out", "fox-back")) }), [6, 5, 4]);

  await put(dir.join("empty.gif"), "");
  const refused = await cli(dir, ["import", "empty.gif"]);
  assert.equal(refused.code, 2);
  assert.match(refused.err, /it is empty/);
});
