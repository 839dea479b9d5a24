import assert from "node:assert/strict";
import sharp from "sharp";
import { animate, exportAnimations, importAnimation, readRecipe, save } from "../../mod.ts";
import { range } from "../../lib/base/numbers.ts";
import { colorsOf, createBitmap } from "../../lib/image/bitmap.ts";
import { encodePng } from "../../lib/image/codec.ts";
import { boundsOf, crop, flatten, paste } from "../../lib/image/geometry.ts";
import { aseprite, cel, layer, tags } from "../image/files.ts";
import { cli, readPng, scratch, spritePath } from "../support/cli.ts";
import { put } from "../support/folders.ts";
import { pixelsOf } from "../support/runs.ts";
import { box, trimmed } from "../support/sheets.ts";

const KNIGHT = trimmed(await readPng(spritePath("knight")));
const SIZE = { width: 32, height: 32 };
/** Frames that differ, and shift within their cells. */
const FRAMES = range(0, 7).map((i) =>
  box(crop(KNIGHT, { ...SIZE, x: -2 - (i === 3), y: -1 - i % 2 }), [9, 99, 9], 10 + i, 20, 1, 1)
);
const same = (frames, expected) => assert.deepEqual(pixelsOf(frames), pixelsOf(expected));

Deno.test("cells are found with their margin, spacing, leftover columns and ruled lines", async () => {
  await using dir = await scratch();
  const path = dir.join("sheet.png"), green = [0, 160, 120];
  for (
    const [margin, spacing, left, lines] of [
      [0, 0, 0],
      [3, 2, 0],
      [1, 0, 0],
      [0, 1, 0],
      [0, 0, 11],
      [1, 1, 0, [0, 0, 255]],
    ]
  ) {
    const pitch = 32 + spacing, side = (cells) => 2 * margin + cells * pitch - spacing;
    const sheet = createBitmap(side(4) + left, side(2), lines);
    const frames = lines ? FRAMES.map((frame) => flatten(frame, green)) : FRAMES;
    [...frames, createBitmap(32, 32, lines && green)].forEach((frame, i) =>
      paste(sheet, frame, { x: margin + i % 4 * pitch, y: margin + (i >> 2) * pitch })
    );
    await put(path, await encodePng(sheet));
    const run = await importAnimation(path);
    same(run.frames, frames);
    assert.match(run.notes[0], /was cut into 7 frames of 32×32/);
    if (!left) same((await importAnimation(path, { sheet_cell: "32" })).frames, frames);
  }
});

Deno.test("a pattern, a line and a tiny picture are one frame each", async () => {
  await using dir = await scratch();
  for (const [width, height, every] of [[960, 960, 3], [90, 1, 9], [3, 3, 2]]) {
    const picture = createBitmap(width, height);
    for (let y = 0; y < height; y += width === 3 ? 1 : every) {
      for (let x = 0; x < width; x += every) picture.data.set([9, 9, 9, 255], 4 * (y * width + x));
    }
    const path = dir.join(`${width}.png`);
    await put(path, await encodePng(picture));
    same((await importAnimation(path)).frames, [picture]);
  }
});

/** Packs frames trimmed, each once. Those in `turned` lie a quarter turn clockwise. */
async function pack(frames, turned = []) {
  const page = createBitmap(40 * frames.length, 40), entries = [];
  for (const [i, frame] of frames.entries()) {
    const { x, y, width: w, height: h } = boundsOf(frame), first = frames.indexOf(frame);
    const rotated = turned.includes(first);
    const { data, info } = await sharp(await encodePng(trimmed(frame))).rotate(rotated ? 90 : 0)
      .raw().toBuffer({ resolveWithObject: true });
    paste(page, { ...info, data: new Uint8Array(data) }, { x: 33 * first, y: first % 3 });
    entries[i] = {
      frame: { x: 33 * first, y: first % 3, w, h },
      rotated,
      spriteSourceSize: { x, y, w, h },
      sourceSize: { w: frame.width, h: frame.height },
    };
  }
  return { png: await encodePng(page), entries, size: { w: page.width, h: page.height } };
}

Deno.test("Aseprite's JSON gives frames, durations and tags, as a hash or an array", async () => {
  await using dir = await scratch();
  const frames = [...FRAMES.slice(0, 3), FRAMES[1]], durations = [100, 150, 100, 250];
  const { png, entries, size } = await pack(frames);
  const list = entries.map((one, i) => ({
    filename: `z ${9 - i}`,
    ...one,
    duration: durations[i],
  }));
  const frameTags = [{ name: "walk", from: 0, to: 3 }, {
    name: "nod",
    from: 1,
    to: 2,
    direction: "reverse",
    repeat: "2",
  }];
  const meta = { image: "C:\\Users\\me\\old name.png", size, frameTags };
  await put(dir.join("hero.png"), png);
  for (
    const written of [list, Object.fromEntries(list.map(({ filename, ...one }) => [filename, one]))]
  ) {
    await put(dir.join("hero.json"), "\ufeff" + JSON.stringify({ frames: written, meta }));
    for (const name of ["hero.json", "hero.png"]) {
      const run = await importAnimation(dir.join(name));
      same(run.frames, frames);
      assert.deepEqual([run.durations, run.tags.map(({ name }) => name)], [durations, [
        "walk",
        "nod",
      ]]);
    }
  }
  await save(await importAnimation(dir.join("hero.json"), { tag: "walk" }), dir.join("run"));
  const recipe = await readRecipe(dir.join("run", "recipe.json"));
  same((await animate({ ...recipe, tag: "nod" })).frames, [2, 1, 2, 1].map((i) => frames[i]));

  list[0].duration = 70;
  await put(dir.join("hero.json"), JSON.stringify({ frames: list, meta }));
  assert.equal((await importAnimation(dir.join("hero.png"))).durations[0], 70);
  await put(dir.join("hero.png"), await encodePng(KNIGHT));
  await assert.rejects(importAnimation(dir.join("hero.json")), /describes a picture of 160×40/);
  await put(dir.join("hero.json"), '{"name": "hero"}');
  await assert.rejects(importAnimation(dir.join("hero.json")), /is no sheet's JSON/);
  same((await importAnimation(dir.join("hero.png"))).frames, [KNIGHT]);
});

Deno.test("TexturePacker's frames are turned back, and ordered and tagged by their names", async () => {
  await using dir = await scratch();
  const names = ["run-10.png", "idle/0.png", "run-2.png", "run-fast-1.png", "run-1.png"];
  const { png, entries } = await pack(FRAMES.slice(0, 5), [0, 3]);
  const frames = entries.map((one, i) => ({ filename: names[i], ...one, pivot: { x: 0.5, y: 1 } }));
  await put(dir.join("page.png"), png);
  for (
    const json of [{ frames, meta: { image: "page.png" } }, {
      textures: [{ image: "page.png", frames }],
    }]
  ) {
    await put(dir.join("all.json"), JSON.stringify(json));
    const run = await importAnimation(dir.join("all.json"));
    same(run.frames, [1, 4, 2, 0, 3].map((i) => FRAMES[i]));
    assert.deepEqual(run.tags.map(({ name, from, to }) => `${name} ${from}-${to}`), [
      "idle 0-0",
      "run 1-3",
      "run-fast 4-4",
    ]);
    assert.deepEqual(run.pivots[0], { x: 16, y: 32 });
  }
  const animations = { sprint: [names[2], names[0], names[2]] };
  await put(
    dir.join("all.json"),
    JSON.stringify({ frames, animations, meta: { image: "page.png" } }),
  );
  same(
    (await importAnimation(dir.join("all.json"), { tag: "sprint" })).frames,
    [2, 0, 2].map((i) => FRAMES[i]),
  );
});

Deno.test("our own packed export reads back whole", async () => {
  await using dir = await scratch();
  const run = await animate({ sprite: spritePath("knight"), action: "attacks" });
  await exportAnimations(run, dir.path, {
    to: ["sheet"],
    name: "k",
    trim: true,
    extrude: 1,
    padding: 2,
  });
  const back = await importAnimation(dir.join("sheet", "k.json"));
  same(back.frames, run.frames);
  assert.deepEqual([back.pivots, back.events, back.loop], [run.pivots, run.events, false]);
});

Deno.test("layers are chosen by name or group, hidden ones too", async () => {
  await using dir = await scratch();
  const inks = [[200, 0, 0], [0, 200, 0], [0, 0, 200], [200, 200, 0]];
  const cels = [0, 2, 3, 4].map((index, n) => cel(index, createBitmap(1, 1, inks[n]), n));
  await put(
    dir.join("a.ase"),
    aseprite({ width: 4, height: 1 }, [
      layer({ name: "guide box" }),
      layer({ name: "Hero", type: 1 }),
      layer({ name: "Body", level: 1 }),
      layer({ name: "Gun", level: 1, flags: 0 }),
      layer({ name: "FX" }),
      ...cels,
    ]),
  );
  const shown = async (layers) => {
    const colors = colorsOf(...(await importAnimation(dir.join("a.ase"), { layers })).frames).map(
      String,
    );
    return range(0, 4).filter((n) => colors.includes(String(inks[n])));
  };
  assert.deepEqual(await shown(undefined), [0, 1, 3]);
  assert.deepEqual(await shown("-guide box"), [1, 3]);
  assert.deepEqual(await shown("hero"), [1]);
  assert.deepEqual(await shown("Hero,Hero/Gun,-body"), [2]);
  assert.deepEqual(await shown("-Hero,-FX"), [0]);
  await assert.rejects(shown("Gunn"), /no layer "Gunn" \(did you mean "Gun"/);
  await assert.rejects(importAnimation(spritePath("fox"), { layers: "a" }), /has no layers/);
  assert.match((await cli(dir, ["import", "a.ase", "--layers=-FX"])).out, /2 colours/);
});

Deno.test("a tag plays as often as it says, in the run and in exports", async () => {
  await using dir = await scratch();
  const [first, ...rest] = FRAMES.slice(0, 3).map((frame) => [cel(0, frame)]);
  const all = tags(["blink", 0, 2, 0, 3], ["sway", 0, 2, 2, 3], ["idle", 0, 2, 0, 60000]);
  await put(
    dir.join("a.ase"),
    aseprite({ ...SIZE, durations: [100, 110, 120] }, [layer(), all, ...first], ...rest),
  );
  const expected = {
    blink: [0, 1, 2, 0, 1, 2, 0, 1, 2],
    sway: [0, 1, 2, 1, 0, 1, 2],
    idle: [0, 1, 2],
  };
  await save(await importAnimation(dir.join("a.ase")), dir.join("run"));
  await exportAnimations(await importAnimation(dir.join("run")), dir.path, {
    to: ["aseprite", "sheet"],
    name: "a",
  });
  for (const file of ["a.ase", "aseprite/a.aseprite", "sheet/a.json", "run/spritesheet.json"]) {
    for (const [tag, order] of Object.entries(expected)) {
      const run = await importAnimation(dir.join(file), { tag });
      same(run.frames, order.map((i) => FRAMES[i]));
      assert.deepEqual([run.durations, run.loop], [order.map((i) => 100 + 10 * i), tag === "idle"]);
    }
  }
});
