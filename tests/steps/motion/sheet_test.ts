import assert from "node:assert/strict";
import sharp from "sharp";
import * as reel from "../../../mod.ts";
import { range } from "../../../lib/base/numbers.ts";
import { colorsOf, createBitmap, mapPixels, packColor } from "../../../lib/image/bitmap.ts";
import { encodePng } from "../../../lib/image/codec.ts";
import { boundsOf, crop, mirror } from "../../../lib/image/geometry.ts";
import { resizeNearest } from "../../../lib/image/resize.ts";
import { startDouble } from "../../double/server.ts";
import { cli, listFolder, readJsonFile, readPng, scratch, spritePath } from "../../support/cli.ts";
import { put } from "../../support/folders.ts";
import { hasColor, knight, pixelsOf } from "../../support/runs.ts";
import { box, liftsOf, sheetOf, together, trimmed } from "../../support/sheets.ts";
import { pageOf } from "../../support/workbench.ts";
import { filmed, mismatch } from "../../vision/matte/scene.ts";

const framesOf = async (action) => together((await knight({ action })).frames);
const [WALK, JUMP] = [await framesOf("walks"), await framesOf("jumps")];
const KNIGHT = trimmed(await readPng(spritePath("knight")));
/** Uneven gaps, none a whole number of cells. */
const SLIPS = [0, 13, -9, 22, 5, -14, 17, 2, -6];
const loosely = (columns, down = 230) => (i) => [
  20 + i % columns * 190 + SLIPS[i % 9],
  Math.floor(i / columns) * down,
];

async function written(dir, sheet, name = "sheet.png") {
  await put(dir.join(name), await encodePng(sheet));
  return dir.join(name);
}

/** How far each frame lies from its true place, apart from what all share. */
function slips(frames, truth) {
  const off = frames.map((frame, i) => boundsOf(frame).x - boundsOf(truth[i]).x);
  return Math.max(...off) - Math.min(...off);
}

Deno.test("every figure becomes a frame with its own pixels, and a walk does not slide", async () => {
  await using dir = await scratch();
  const truth = [...WALK, ...WALK];
  const run = await reel.animate({ sheet: await written(dir, sheetOf(truth, loosely(5))) });
  assert.deepEqual(pixelsOf(run.frames.map(trimmed)), pixelsOf(truth.map(trimmed)));
  assert.equal(slips(run.frames, truth), 0);
  const short = await reel.animate({
    sheet: await written(dir, sheetOf(WALK, loosely(4)), "b.png"),
  });
  assert.equal(slips(short.frames, WALK), 0);
  assert.deepEqual(liftsOf(run.frames), liftsOf(truth));
  assert.deepEqual(run.notes, []);

  await reel.save(run, dir.join("run"));
  await Deno.remove(dir.join("sheet.png"));
  await Deno.rename(dir.join("run"), dir.join("moved"));
  const again = await reel.animate(await reel.readRecipe(dir.join("moved", "recipe.json")));
  assert.deepEqual(pixelsOf(again.frames), pixelsOf(run.frames));
});

Deno.test("feet that waver are put on one line, while a jump keeps its arc", async () => {
  await using dir = await scratch();
  const wavering = sheetOf(Array(6).fill(KNIGHT), (i) => [i * 170, [3, 0, 7, 2, 5, 8][i]]);
  const level = await reel.animate({ sheet: await written(dir, filmed(wavering)) });
  assert.equal(new Set(level.frames.map((frame) => JSON.stringify(boundsOf(frame)))).size, 1);
  const hover = [0, 1, 2, 2, 1, 0].map((up) => 4 * up);
  const ghost = sheetOf(Array(6).fill(KNIGHT), (i) => [i * 170, 8 - hover[i]]);
  assert.deepEqual(liftsOf((await reel.animate({ sheet: await written(dir, ghost) })).frames), [
    0,
    1,
    2,
    2,
    1,
    0,
  ]);
  const jump = await reel.animate({
    sheet: await written(dir, sheetOf(JUMP, loosely(99))),
    mode: "once",
  });
  assert.ok(Math.max(...liftsOf(JUMP)) > 4);
  assert.deepEqual(liftsOf(jump.frames), liftsOf(JUMP));
});

Deno.test("standing feet stay put under a body that leans", async () => {
  await using dir = await scratch();
  const leaning = [0, 2, 4, 2].map((by) => {
    const frame = crop(KNIGHT, { x: 0, y: 0, width: KNIGHT.width + 4, height: KNIGHT.height });
    frame.data.copyWithin(4 * by, 0, 4 * (frame.width * (frame.height - 6) - by));
    return frame;
  });
  const run = await reel.animate({ sheet: await written(dir, sheetOf(leaning, loosely(4))) });
  assert.deepEqual(pixelsOf(together(run.frames)), pixelsOf(together(leaning)));
});

Deno.test("a figure that was drawn too large gets the others' size, but a pulse stays", async () => {
  await using dir = await scratch();
  const heightsAt = async (...zooms) => {
    const figures = zooms.map((zoom) =>
      resizeNearest(KNIGHT, Math.round(zoom * KNIGHT.width), Math.round(zoom * KNIGHT.height))
    );
    const sheet = sheetOf(figures, (i) => [i * 240, 230 - figures[i].height], { zoom: 1 });
    const { frames } = await reel.animate({ sheet: await written(dir, filmed(sheet)) });
    return frames.map((frame) => boundsOf(frame).height);
  };
  assert.deepEqual(await heightsAt(6, 6, 6.7, 6), Array(4).fill(KNIGHT.height));
  const [small, middle, large] = await heightsAt(6, 6.6, 7.2, 6.6);
  assert.ok(small < middle && middle < large, `${[small, middle, large]}`);
});

Deno.test("a sprite gives its palette and its size, even to figures that are drawn otherwise", async () => {
  await using dir = await scratch();
  const png = await encodePng(sheetOf(WALK.map(mirror), loosely(4)));
  await put(
    dir.join("a.jpg"),
    await sharp(png).resize(1500).modulate({ brightness: 0.94 }).jpeg().toBuffer(),
  );
  const run = await reel.animate({ sprite: spritePath("knight"), sheet: dir.join("a.jpg") });
  const own = colorsOf(KNIGHT).map(String);
  assert.deepEqual(run.palette.filter((color) => !own.includes(String(color))), []);
  assert.equal(run.frames.length, WALK.length);
  assert.ok(Math.abs(boundsOf(run.frames[0]).height - KNIGHT.height) <= 1);
});

Deno.test("a beam that reaches the next column stays whole, with its figure", async () => {
  await using dir = await scratch();
  const wide = crop(KNIGHT, { x: 0, y: 0, width: KNIGHT.width + 15, height: KNIGHT.height });
  const truth = [KNIGHT, box(wide, [250, 210, 50], KNIGHT.width - 2, 15, 17, 3), KNIGHT, KNIGHT];
  const sheet = await written(dir, sheetOf(truth, (i) => [i * 160, 0]));
  const { frames } = await reel.animate({ sheet });
  assert.deepEqual(pixelsOf(frames.map(trimmed)), pixelsOf(truth));
});

Deno.test("paint in the backdrop's colours stays inside an outline, and goes from pale dust", async () => {
  await using dir = await scratch();
  const shapeOn = async (backdrop, figure) => {
    const sheet = filmed(sheetOf(Array(4).fill(figure), loosely(4), { backdrop, zoom: 5 }));
    const { frames } = await reel.animate({ sheet: await written(dir, sheet) });
    return mismatch(trimmed(frames[0]), figure);
  };
  const painted = (color, ...place) => box(trimmed(KNIGHT), color, ...place);
  assert.equal(await shapeOn([105, 173, 150], painted([84, 132, 110], 10, 17, 7, 6)), 0);
  assert.equal(await shapeOn([255, 255, 255], painted([255, 255, 255], 12, 17, 3, 5)), 0);
  const dust = mapPixels(
    painted([0, 0, 1], 10, 8, 8, 6),
    (word) =>
      word && word !== packColor([0, 0, 1])
        ? packColor(word & 16 ? [225, 200, 150] : [200, 170, 120])
        : 0,
  );
  assert.equal(await shapeOn([255, 255, 255], dust), 0);
});

const RED = mapPixels(
  KNIGHT,
  (word) => word === packColor(colorsOf(KNIGHT)[1]) ? packColor([0, 200, 90]) : word,
);
const THREE_ROWS = filmed(
  sheetOf(
    [...WALK.slice(0, 4), ...WALK.slice(0, 4).map(mirror), KNIGHT, RED, KNIGHT],
    loosely(4, 180),
  ),
);

Deno.test("rows become runs with one look, which export as a character", async () => {
  await using dir = await scratch();
  await written(dir, THREE_ROWS);
  const made = await cli(dir, [
    "animate",
    "--sheet",
    "sheet.png",
    "--rows",
    "walk-east,-,jump",
    "--out",
    "hero",
  ]);
  assert.equal(made.code, 0, made.err);
  assert.deepEqual(await listFolder(dir.join("hero")), ["jump", "walk-east"]);
  const [walk, jump] = await Promise.all(
    ["walk-east", "jump"].map((name) => reel.openRun(dir.join("hero", name))),
  );
  assert.deepEqual([walk.frames.length, walk.loop, jump.frames.length, jump.loop], [
    4,
    true,
    3,
    false,
  ]);
  const whole = await reel.animate({ sheet: dir.join("sheet.png") });
  assert.deepEqual(
    pixelsOf([...walk.frames, ...jump.frames]),
    pixelsOf(whole.frames.toSpliced(4, 4)),
  );
  assert.deepEqual(walk.pivots[0], jump.pivots[0]);
  await reel.exportAnimations({ walk, jump }, dir.path, { to: ["sheet"], name: "hero" });
  assert.deepEqual(Object.keys((await readJsonFile(dir.join("sheet", "hero.json"))).animations), [
    "walk",
    "jump",
  ]);

  const exported = () =>
    cli(dir, ["export", "hero/jump", "hero/sheet", "hero/walk-east", "--to", "sheet", "--json"]);
  await cli(dir, ["export", "hero/jump", "hero/walk-east", "--to", "sheet"]);
  assert.deepEqual(JSON.parse((await exported()).out).animations, ["jump", "walk-east"]);
  const renamed = await cli(dir, [
    "animate",
    "--sheet",
    "sheet.png",
    "--rows",
    "-,-,hop",
    "--out",
    "hero",
  ]);
  assert.match(renamed.err, /still has earlier rows, which may not match these: jump, walk-east\./);

  const sheet = dir.join("sheet.png");
  await assert.rejects(
    reel.animateRows({ sheet, rows: "a,b" }),
    /has 3 rows, with 4,4,3 figures, and --rows names 2/,
  );
  await assert.rejects(reel.animateRows({ sheet, rows: "a,A,b" }), /would share the folder/);
  await assert.rejects(
    reel.animateRows({ sheet, rows: "a,b,c", pick: [1] }),
    /pick is for one animation/,
  );
  await assert.rejects(reel.animate({ sheet, rows: "a,b,c" }), /animateRows/);
  await assert.rejects(reel.animate({ sheet, sheet_row: 3 }), /has 3 rows, so there is no row 3/);
});

Deno.test("a manifest names a sheet's rows as actions, or as one action's directions", async () => {
  await using dir = await scratch();
  await written(dir, THREE_ROWS);
  await put(
    dir.join("game.json"),
    JSON.stringify({
      actions: ["idle"],
      characters: {
        drawn: { sheet: "sheet.png", rows: ["walk", "-", "blink"], actions: { blink: { fps: 4 } } },
        both: { sprite: spritePath("knight"), sheet: "sheet.png", rows: "-,-,blink" },
        turning: {
          actions: { idle: false, walk: { sheet: "sheet.png", rows: ["east", "west", "-"] } },
        },
      },
    }),
  );
  const make = () => cli(dir, ["batch", "game.json", "--out", "game", "--json"]);
  const { items } = JSON.parse((await make()).out);
  assert.deepEqual(items.map(({ folder, motion }) => `${folder} ${motion}`), [
    "drawn/walk sheet",
    "drawn/blink sheet",
    "both/idle puppet",
    "both/blink sheet",
    "turning/walk-east sheet",
    "turning/walk-west sheet",
  ]);
  const blink = await reel.openRun(dir.join("game", "drawn", "blink"));
  assert.deepEqual(blink.durations, [250, 250, 250]);
  assert.notDeepEqual(blink.frames[1], blink.frames[0]);
  assert.deepEqual(
    new Set(JSON.parse((await make()).out).items.map(({ status }) => status)),
    new Set(["kept"]),
  );
});

Deno.test("a doubtful count is said, and an edit stays on its figure when a cut moves", async () => {
  await using dir = await scratch();
  const sheet = sheetOf(WALK.slice(0, 4), (i) => [i * 170, 0]);
  box(sheet, [250, 210, 50], 100, 90, 130, 4);
  const path = await written(dir, sheet), run = await reel.animate({ sheet: path });
  assert.match(run.notes.join(), /seems to have 4 figures, but some touch.*--figures/);
  assert.deepEqual((await reel.animate({ sheet: path, figures: 4 })).notes, []);

  const { x, y } = run.pivots[3];
  const bench = await reel.workbench(
    await reel.edit(run, { pixels: { 3: { [`${x},${y - 9}`]: "#12ab34" } } }),
    dir.join("run"),
  );
  await using _ = { [Symbol.asyncDispose]: bench.close };
  const page = pageOf(bench), { rows: [{ cuts, figures }] } = await page.get("sheet");
  assert.deepEqual([cuts.length, figures.length], [3, 4]);
  await page.act("options", { options: { cuts: cuts.slice(1).join() } });
  assert.deepEqual(bench.animation.frames.map((frame) => hasColor([frame], "#12ab34")), [
    false,
    false,
    true,
  ]);
});

Deno.test("the verdict names a leg that leads in every step", async () => {
  await using dir = await scratch();
  const reasons = async (frames) =>
    (await reel.animate({ sheet: await written(dir, sheetOf(frames, loosely(4))) })).score.reasons
      .join();
  const step = WALK.slice(0, WALK.length / 2);
  assert.match(
    await reasons([...step, ...step]),
    /the same leg leads in every step: try .*template/,
  );
  assert.doesNotMatch(await reasons(WALK), /same leg/);
});

Deno.test("a template has the sprite and the poses, and its options read the sheet back", async () => {
  await using dir = await scratch();
  const args = [
    "template",
    spritePath("knight"),
    "--action",
    "walks",
    "--description",
    "a small knight",
    "--json",
  ];
  const { out, prompt, options } = JSON.parse((await cli(dir, args)).out);
  assert.deepEqual(await listFolder(out), ["prompt.txt", "template.png"]);
  assert.match(prompt, /a small knight[^]*it walks[^]*legs take turns/);
  assert.deepEqual(options, { mode: "loop", pick: range(1, WALK.length + 1) });
  const all = await reel.animate({ sheet: `${out}/template.png` });
  assert.deepEqual([all.frames.length, trimmed(all.frames[0])], [WALK.length + 1, KNIGHT]);
  const grey = colorsOf(
    ...(await reel.animate({ sheet: `${out}/template.png`, ...options })).frames,
  );
  assert.ok(grey.every(([r, g, b]) => r === g && g === b));

  await put(`${out}/prompt.txt`, "my own words");
  assert.match((await cli(dir, args)).err, /prompt.txt exists/);
});

Deno.test("a sheet that is given as something else points to --sheet", async () => {
  await using dir = await scratch();
  const png = await encodePng(sheetOf(WALK, loosely(99)));
  await put(dir.join("a.png"), await sharp(png).resize(2000).blur(4).png().toBuffer());
  const path = dir.join("a.png"),
    pointer = new RegExp(`sheet of ${WALK.length} figures.* as --sheet`);
  await assert.rejects(reel.readSprite(path), pointer);
  await assert.rejects(reel.readClip(path), pointer);
  await assert.rejects(reel.importAnimation(path), pointer);
  await assert.rejects(reel.pixelate(path), pointer);
});

Deno.test("what is no sheet is refused by its cause, and an oversized one unread", async () => {
  await using dir = await scratch();
  const read = async (image, options) => reel.readSheet(await written(dir, image), options);
  await assert.rejects(read(createBitmap(300, 300, [9, 200, 9])), /No figure stands out/);
  await assert.rejects(read(sheetOf([KNIGHT], () => [0, 0])), /shows one figure/);
  await assert.rejects(read(THREE_ROWS, { cuts: "1;2;3;4" }), /has 3 rows, and --cuts names 4/);
  await assert.rejects(
    reel.animate({ sheet: "a.png", video: "b.gif" }),
    /both say where the motion comes from/,
  );
  // Only the header says so: decoding would fail with another message.
  const png = await encodePng(KNIGHT);
  for (const at of [16, 20]) new DataView(png.buffer, png.byteOffset).setUint32(at, 6000);
  await put(dir.join("huge.png"), png);
  await assert.rejects(
    reel.readSheet(dir.join("huge.png")),
    /6000×6000, and the limit for a sheet/,
  );
});

Deno.test("a row is polished by Wan and redrawn by Krea, and its run repeats", async () => {
  await using dir = await scratch();
  await using double = await startDouble();
  const run = { server: reel.connect(double.url, { cacheDir: dir.join("cache") }) };
  const options = { sheet: await written(dir, THREE_ROWS), sheet_row: 2 };
  const redrawn = await reel.animate({ ...options, redraw: "krea" }, run);
  assert.deepEqual([redrawn.selection.redrawn.frames.length, double.jobs.length], [3, 1]);
  const polished = await reel.animate({ ...options, polish: 0.25, redraw: "none" }, run);
  assert.deepEqual([polished.provenance.motion, polished.frames.length, double.jobs.length], [
    "polish",
    3,
    2,
  ]);
  assert.deepEqual(trimmed(polished.selection.clip.start.native).height, KNIGHT.height);
  await reel.save(polished, dir.join("run"));
  await Deno.remove(options.sheet);
  const again = await reel.animate(await reel.readRecipe(dir.join("run", "recipe.json")));
  assert.deepEqual(pixelsOf(again.frames), pixelsOf(polished.frames));
});
