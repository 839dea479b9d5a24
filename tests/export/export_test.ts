import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import Aseprite from "ase-parser";
import omggif from "omggif";
import UPNG from "upng-js";
import { exportFiles } from "../../lib/export/export.ts";
import { packSheet } from "../../lib/export/sheet.ts";
import { createBitmap } from "../../lib/image/bitmap.ts";
import { decodeImage } from "../../lib/image/codec.ts";
import { crop, paste } from "../../lib/image/geometry.ts";
import { TARGETS } from "../../lib/recipe/targets.ts";
import { letters } from "../support/grid.ts";
import { KNIGHT, ODD, PADDED } from "./knight.ts";

const files = await exportFiles(KNIGHT, { to: TARGETS, name: "knight" });
const drawn = (pixels) => letters({ width: 4, height: 3, data: new Uint8Array(pixels) });

Deno.test("the JSON sheet holds every animation around one pivot", async () => {
  const { frames, animations, meta } = JSON.parse(files["sheet/knight.json"]);
  const image = await decodeImage(files[`sheet/${meta.image}`]), all = Object.values(frames);
  const cut = ({ frame: { x, y, w, h } }) => letters(crop(image, { x, y, width: w, height: h }));
  assert.deepEqual(all.map(cut), PADDED);
  assert.deepEqual(all.map(({ duration }) => duration), [83, 84, 83, 50, 200]);
  for (const { anchor } of all) assert.deepEqual(anchor, { x: 0.5, y: 1 });
  assert.deepEqual(animations, { walk: ["0", "1", "2"], [ODD]: ["3", "4"] });
  assert.deepEqual(meta.frameTags.map(({ repeat }) => repeat), [undefined, "1"]);
});

Deno.test("ase-parser reads back pixels, timing, tags, palette and pivot", () => {
  const file = new Aseprite(Buffer.from(files["aseprite/knight.aseprite"]), "knight");
  file.parse();
  assert.equal(file.fileSize, files["aseprite/knight.aseprite"].length);
  const placed = ({ xpos: x, ypos: y, w: width, h: height, rawCelData }) =>
    paste(createBitmap(file.width, file.height), {
      width,
      height,
      data: new Uint8Array(rawCelData),
    }, { x, y });
  assert.deepEqual(file.frames.map(({ cels }) => letters(placed(cels[0]))), PADDED);
  assert.deepEqual(file.frames.map((frame) => frame.frameDuration), [83, 84, 83, 50, 200]);
  assert.deepEqual(
    file.tags.map(({ name, from, to, repeat }) => [name, from, to, repeat]),
    [["walk", 0, 2, 0], [ODD, 3, 4, 1]],
  );
  assert.equal(file.palette.colors.length, 6);
  assert.deepEqual(file.slices[0].keys[0].pivot, { x: 2, y: 3 });
});

Deno.test("UPNG reads back each APNG's pixels, timing, plays and pivot", () => {
  const [walk, hit] = Object.keys(files).filter((name) => name.startsWith("apng/"))
    .map((name) => UPNG.decode(new Uint8Array(files[name]).buffer));
  assert.deepEqual([walk, hit].flatMap((png) => UPNG.toRGBA8(png).map(drawn)), PADDED);
  assert.deepEqual(hit.frames.map(({ delay }) => delay), [50, 200]);
  assert.deepEqual([walk, hit].map(({ tabs }) => tabs.acTL.num_plays), [0, 1]);
  assert.equal(walk.tabs.tEXt.pivot, "2,3");
});

Deno.test("each GIF has the shared frame size and its own looping", () => {
  const gifs = Object.keys(files).filter((name) => name.startsWith("gif/"))
    .map((name) => new omggif.GifReader(files[name]));
  assert.deepEqual(
    gifs.map((gif) => [gif.width, gif.height, gif.numFrames(), gif.loopCount()]),
    [[4, 3, 3, 0], [4, 3, 2, null]],
  );
});

Deno.test("Godot 4 gets relative durations, and a scene with the pivot and filter", () => {
  const text = files["godot/knight.tres"];
  const json = text.split("animations = ")[1].replaceAll(/SubResource\((".*?")\)/g, "$1");
  const animations = JSON.parse(json.replaceAll('"name": &', '"name": '));
  const milliseconds = ({ frames, speed }) =>
    frames.map(({ duration }) => Math.round(1000 * duration / speed));
  assert.deepEqual(animations.map(({ name, loop }) => [name, loop]), [["walk", true], [
    ODD,
    false,
  ]]);
  assert.deepEqual(animations.map(milliseconds), [[83, 83, 83], [50, 200]]);
  animations.flatMap(({ frames }) => frames).forEach(({ texture }, i) => {
    const region = `region = Rect2(${4 * i}, 0, 4, 3)`;
    assert.ok(text.includes(`id="${texture}"]\natlas = ExtResource("1")\n${region}`));
  });
  assert.match(files["godot/knight.tscn"], /texture_filter = 1\n.*offset = Vector2\(-2, -3\)/s);
});

Deno.test("no name leaves its folder, or takes another's file", async () => {
  const names = ["a/b", "a\\b", "A:B", "..", "", "CON", "__proto__", "frames", "x".repeat(300)];
  const animations = Object.fromEntries(names.map((name) => [name, KNIGHT.walk]));
  const paths = Object.keys(await exportFiles(animations, { to: ["gif"], name: "../nul" }));
  assert.equal(new Set(paths.map((path) => path.toLowerCase())).size, names.length);
  for (const path of paths) assert.match(path, /^gif\/nul_@\w{1,60}\.gif$/);
});

Deno.test("a sheet wraps at 2048 px, and grows to 4096 only when it must", async () => {
  const size = async (count) => {
    const { width, height } = await packSheet(Array(count).fill(createBitmap(700, 700)));
    return [width, height];
  };
  assert.deepEqual(await size(3), [1400, 1400]);
  assert.deepEqual(await size(6), [3500, 1400]);
  await assert.rejects(size(600), /Export fewer animations/);
});

Deno.test("an unknown target or a broken animation is refused", async () => {
  await assert.rejects(exportFiles(KNIGHT, { to: ["unreal"] }), /Choose from unity, godot/);
  await assert.rejects(exportFiles({}, { to: ["gif"] }), /nothing to export/);
  const broken = { ...KNIGHT.walk, durations: [100] };
  await assert.rejects(exportFiles({ broken }, { to: ["gif"] }), /Cannot export "broken"/);
});
