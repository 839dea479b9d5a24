import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import Aseprite from "ase-parser";
import { readAsepriteReel } from "../../lib/image/aseprite/reel.ts";
import { colorsOf, createBitmap } from "../../lib/image/bitmap.ts";
import { decodeImage } from "../../lib/image/codec.ts";
import { crop } from "../../lib/image/geometry.ts";
import { exportFiles, writeExport } from "../../lib/export/export.ts";
import { packSheet } from "../../lib/export/sheet.ts";
import { framesOnSheet } from "../../lib/export/sheet_json.ts";
import { openRun } from "../../lib/document/open_run.ts";
import { DOCUMENT } from "../../lib/document/document.ts";
import { saveRun } from "../../lib/document/save.ts";
import { animate, save } from "../../mod.ts";
import { cli, listFolder, readJsonFile, readPng, scratch, spritePath } from "../support/cli.ts";
import { grid, letters } from "../support/grid.ts";
import { KNIGHT, PADDED, reel, STRIKE } from "./knight.ts";

async function sheetOf(animations, options) {
  const files = await exportFiles(animations, { to: ["sheet"], name: "a", ...options });
  const image = await decodeImage(files["sheet/a.png"]), json = JSON.parse(files["sheet/a.json"]);
  return { image, json, frames: framesOnSheet(image, json) };
}

Deno.test("however a sheet is packed, it gives the frames back and keeps its limits", async () => {
  for (let bits = 0; bits < 32; bits++) {
    const [trim, power_of_two, padding, extrude, narrow] = [0, 1, 2, 3, 4].map((n) =>
      bits >> n & 1
    );
    const options = { trim, power_of_two, padding, extrude, max_width: narrow ? 13 : undefined };
    const { image, frames } = await sheetOf(KNIGHT, options);
    assert.deepEqual(frames.map(letters), PADDED);
    if (narrow) assert.ok(image.width <= 13);
    if (power_of_two) assert.ok(Number.isInteger(Math.log2(image.width * image.height)));
  }
});

Deno.test("trimmed frames are extruded, and the padding lies between their rims", async () => {
  const frames = [".... .rg.", "b... ....", ".... ...."].map(grid);
  const { png } = await packSheet(frames, { trim: true, extrude: 1, padding: 1 });
  assert.equal(letters(await decodeImage(png)), Array(3).fill("rrgg.bbb....").join("\n"));
});

Deno.test("options that cannot be met are refused", async () => {
  await using dir = await scratch();
  await assert.rejects(sheetOf(KNIGHT, { max_width: 5, extrude: 1 }), /6 px, but max_width is 5/);
  await assert.rejects(sheetOf(KNIGHT, { padding: -1 }), /padding must be a whole number/);
  await assert.rejects(sheetOf(KNIGHT, { frame_size: "4x2" }), /frame 0 of .* by 1 px at the top/s);
  await assert.rejects(writeExport(KNIGHT, dir.path, { to: ["gif"], trim: true }), /no sheet/);
});

Deno.test("a frame size and a number of colours hold for all animations, and boxes follow", async () => {
  const options = { frame_size: "8x5", colors: 2 };
  const { frames, json } = await sheetOf({ ...KNIGHT, walk: STRIKE }, options);
  for (const { width, height } of frames) assert.deepEqual([width, height], [8, 5]);
  assert.equal(colorsOf(...frames).length, 2);
  const { anchor, events, hit, offset } = json.frames[1];
  assert.deepEqual({ anchor, events, hit, offset }, {
    anchor: { x: 0.5, y: 1 },
    events: ["hit"],
    hit: { x: 4, y: 3, w: 1, h: 1 },
    offset: { x: 4, y: -8 },
  });
});

Deno.test("Aseprite gets boxes as slices and events as user data, and reads as before", async () => {
  const bytes = (await exportFiles(STRIKE, { to: ["aseprite"], name: "a" }))["aseprite/a.aseprite"];
  const file = new Aseprite(Buffer.from(bytes), "a");
  file.parse();
  assert.deepEqual(file.slices.map(({ name }) => name), ["pivot", "body", "hit"]);
  const keys = file.slices[2].keys.map(({ frameNumber, x, width }) => [frameNumber, x, width]);
  assert.deepEqual(keys, [[0, 0, 0], [1, 1, 1], [2, 0, 0]]);
  // Each text has its length before it, and so is the whole of a cel's user data.
  for (const text of ["event:hit", "offset:4,-8"]) {
    assert.ok(Buffer.from(bytes).includes(`${String.fromCharCode(text.length, 0)}${text}`), text);
  }
  const { frames, pivots } = await readAsepriteReel(bytes, "a");
  assert.deepEqual([frames.map(letters), pivots], [STRIKE.frames.map(letters), STRIKE.pivots]);
});

Deno.test("Godot's textures have the pivot in their middle, and names keep their order", async () => {
  const off = reel(["r... r#.."], [100], { x: 1, y: 2 });
  const files = await exportFiles([["Attack (heavy)", off], ["123", off]], {
    to: ["godot"],
    name: "a",
    trim: true,
  });
  assert.match(files["godot/a.tres"], /region = Rect2\(0, 0, 2, 2\)\nmargin = Rect2\(2, 0, 4, 0\)/);
  assert.match(files["godot/a.tscn"], /autoplay = "Attack \(heavy\)".*Vector2\(-3, -2\)/s);
});

Deno.test("Godot 3 repeats frames as few times as keeps each within 4 ms", async () => {
  const timing = async (durations) => {
    const uneven = reel(durations.map(() => "r"), durations, { x: 0, y: 1 });
    const text = (await exportFiles(uneven, { to: ["godot3"], name: "a" }))["godot3/a.tres"];
    return [text.match(/SubResource/g).length, Number(/"speed": (.*)/.exec(text)[1])];
  };
  assert.deepEqual(await timing([83.333, 83.333, 83.333]), [3, 12]);
  assert.deepEqual(await timing([80, 85, 83, 85]), [4, 12.012]);
  assert.deepEqual(await timing([83.333, 200, 83.333]), [9, 24.545]);
});

Deno.test("a run's exports keep their own options when they follow an edit", async () => {
  await using dir = await scratch();
  const recipe = { sprite: spritePath("slime"), action: "hops", frames: 4 };
  await save(await animate(recipe), dir.join("run"));
  const run = async (line) => {
    const { code, err } = await cli(dir, line.split(" "));
    assert.equal(code, 0, err);
  };
  await run("export run --to sheet --trim --frame-size 80x96 --colors 3");
  await run("export run --to godot");
  await run("edit run --drop 1");
  const { frames } = await readJsonFile(dir.join("run/sheet/run.json"));
  assert.deepEqual(Object.keys(frames), ["0", "1", "2"]);
  assert.deepEqual([frames[0].trimmed, frames[0].sourceSize], [true, { w: 80, h: 96 }]);
  assert.equal(colorsOf(await readPng(dir.join("run/sheet/run.png"))).length, 3);
  assert.equal((await listFolder(dir.join("run/godot"))).length, 3);
  await run("export run --to sheet");
  assert.deepEqual(await listFolder(dir.join("run/sheet")), ["run.json", "run.png"]);
});

Deno.test("a run's sheet wraps with a note when a row is too wide, and still reads back", async () => {
  await using dir = await scratch();
  const run = await animate({ sprite: spritePath("slime"), action: "hops", frames: 9 });
  const wide = run.frames.map((frame) => crop(frame, { ...createBitmap(1000, 64), x: 0, y: 0 }));
  const notes = [];
  const saved = await saveRun({ ...run, frames: wide }, dir.path, { say: (n) => notes.push(n) });
  assert.equal((await readPng(dir.join("spritesheet.png"))).width, 2000);
  assert.match(notes.join(), /several rows, because one row of 9000 px/);
  await Deno.remove(dir.join(DOCUMENT));
  assert.deepEqual((await openRun(dir.path)).frames.map(letters), saved.frames.map(letters));
});
