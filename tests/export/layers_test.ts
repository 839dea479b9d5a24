import assert from "node:assert/strict";
import { parseAllDocuments } from "yaml";
import { encodeAseprite } from "../../lib/export/aseprite.ts";
import { characterOf } from "../../lib/export/character.ts";
import { exportFiles } from "../../lib/export/export.ts";
import { framesOnSheet } from "../../lib/export/sheet_json.ts";
import { PIXELS_PER_UNIT } from "../../lib/export/unity/yaml.ts";
import { readDocument } from "../../lib/image/aseprite/document.ts";
import { readAsepriteReel } from "../../lib/image/aseprite/reel.ts";
import { decodeImage } from "../../lib/image/codec.ts";
import { edit, importAnimation, openRun, save } from "../../mod.ts";
import { scratch } from "../support/cli.ts";
import { keptIn, removeHidden } from "../support/folders.ts";
import { AXE, layerOf, PINK, SWORD, UNARMED } from "../support/outfits.ts";
import { dotted, knight, paint, pixelsOf, placesOf } from "../support/runs.ts";

const SLASH = {
  sprite: UNARMED,
  action: "slashes with a sword",
  name: "hero",
  export: ["aseprite"],
};
const hold = [{ picture: SWORD }, { picture: AXE }, {
  picture: AXE,
  name: "pack",
  point: "head",
  behind: true,
}];
const HERO = await edit(await knight({ ...SLASH, effects: "layer" }), { hold });
const NAMES = ["effects", "sword", "axe", "pack"];
const FILES = await exportFiles(HERO, {
  to: ["aseprite", "sheet", "godot", "godot3", "unity"],
  name: "hero",
});

Deno.test("the .aseprite file has parts, held things and effects as layers, and imports again", async () => {
  await using dir = await scratch();
  const bytes = FILES["aseprite/hero.aseprite"], { layers } = readDocument(bytes, "hero");
  const names = layers.map(({ name }) => name);
  assert.deepEqual(
    [names[0], ...names.slice(-3)],
    ["pack", "effects", "sword", "axe"].map((name) => `${name} (apart)`),
  );
  for (const part of [/head/, /arm/, /leg/]) assert.match(names.join(), part);
  assert.deepEqual(layers.filter(({ shown }) => !shown).map(({ name }) => name), ["axe (apart)"]);

  await Deno.writeFile(dir.join("hero.aseprite"), bytes);
  await save(await importAnimation(dir.join("hero.aseprite")), dir.join("run"));
  const back = await openRun(dir.join("run"));
  assert.deepEqual(pixelsOf(back.frames), pixelsOf(HERO.frames));
  assert.deepEqual(back.points, HERO.points);
  for (const name of NAMES) {
    const [was, is] = [HERO, back].map((reel) => layerOf(reel, name));
    assert.deepEqual([pixelsOf(is.frames), is.behind, is.apart], [
      pixelsOf(was.frames),
      was.behind,
      true,
    ]);
  }
});

Deno.test("baked things are layers in Aseprite too, and flatten to the frames", async () => {
  const baked = await edit(await knight(SLASH), { hold: { picture: SWORD, baked: true } });
  const bytes = encodeAseprite(characterOf("hero", [["hero", baked]]));
  assert.deepEqual(readDocument(bytes, "hero").layers.slice(-2).map(({ name }) => name), [
    "effects",
    "sword",
  ]);
  assert.deepEqual(pixelsOf(readAsepriteReel(bytes, "hero").frames), pixelsOf(baked.frames));
});

Deno.test("work in Aseprite on the body, a layer or a point is kept, and a mere save is no edit", async () => {
  await using dir = await scratch();
  await save(HERO, dir.path);
  const path = dir.join("aseprite/hero.aseprite");
  const rework = async (change) => {
    const reel = change(readAsepriteReel(await Deno.readFile(path), path));
    await Deno.writeFile(path, encodeAseprite(characterOf("hero", [["hero", reel]])));
    return await save(await openRun(dir.path), dir.path).then(() => openRun(dir.path));
  };
  assert.equal((await rework((reel) => reel)).recipe.edits.length, 1);

  const marked = (frames, t) => frames.with(t, dotted(frames[t], PINK));
  await rework((reel) => ({ ...reel, frames: marked(reel.frames, 1) }));
  const painted = await rework((reel) => ({
    ...reel,
    layers: reel.layers.map((layer) =>
      layer.name === "axe" ? { ...layer, frames: marked(layer.frames, 2) } : layer
    ),
  }));
  assert.deepEqual(placesOf(painted.frames, PINK), ["1:1,1"]);
  assert.deepEqual(NAMES.map((name) => placesOf(layerOf(painted, name).frames, PINK)), [[], [], [
    "2:1,1",
  ], []]);

  const hand = { ...HERO.points[0].hand, x: HERO.points[0].hand.x - 2 };
  const moved = await rework((reel) => ({
    ...reel,
    points: reel.points.with(0, { ...reel.points[0], hand }),
  }));
  assert.deepEqual(moved.points, HERO.points.with(0, { ...HERO.points[0], hand }));
  assert.notDeepEqual(...[moved, HERO].map((run) => pixelsOf(layerOf(run, "sword").frames)[0]));
});

Deno.test("the sheet's JSON has the points, and names a sheet for each layer", async () => {
  const { frames, meta } = JSON.parse(FILES["sheet/hero.json"]);
  assert.deepEqual(Object.values(frames).map(({ points }) => points), HERO.points);
  assert.deepEqual(meta.layers.map(({ name, behind, visible }) => [name, behind, visible]), [
    ["effects", false, true],
    ["sword", false, true],
    ["axe", false, false],
    ["pack", true, true],
  ]);
  for (const { name, image, json } of meta.layers) {
    const own = JSON.parse(FILES[`sheet/${json}`]);
    assert.deepEqual(
      pixelsOf(framesOnSheet(await decodeImage(FILES[`sheet/${image}`]), own)),
      pixelsOf(layerOf(HERO, name).frames),
    );
    assert.deepEqual([own.meta.frameTags, own.frames[0].anchor], [
      meta.frameTags,
      frames[0].anchor,
    ]);
  }
});

Deno.test("Godot's scene has a node for each layer, and its frames have the points", () => {
  const [{ hand }] = HERO.points, [foot] = HERO.pivots;
  for (const target of ["godot", "godot3"]) {
    const scene = FILES[`${target}/hero.tscn`], nodes = scene.split("[node ").slice(2);
    assert.deepEqual(nodes.map((node) => node.match(/name="(\w+)"/)[1]), NAMES);
    assert.deepEqual(nodes.map((node) => /visible = false/.test(node)), [
      false,
      false,
      true,
      false,
    ]);
    assert.deepEqual(nodes.map((node) => /show_behind_parent/.test(node)), [
      false,
      false,
      false,
      true,
    ]);
    for (const [, path] of scene.matchAll(/path="(.*?)"/g)) {
      assert.ok(FILES[`${target}/${path}`], path);
    }
    const [, x, y, angle] = FILES[`${target}/hero.tres`].match(
      /"hand": {"position": Vector2\((.*?), (.*?)\), "angle": (.*?)}/,
    );
    assert.deepEqual([+x, +y, +angle], [hand.x - foot.x, hand.y - foot.y, hand.angle]);
  }
});

Deno.test("Unity's clip moves a child for each point, and flips through each layer", () => {
  const objects = (file) =>
    parseAllDocuments(FILES[file].replaceAll(/^--- !u!\d+/gm, "---"), { schema: "failsafe" }).map((
      one,
    ) => one.toJS());
  const [{ AnimationClip: clip }] = objects("unity/hero.anim");
  const children = objects("unity/hero.prefab").flatMap(({ GameObject }) =>
    GameObject?.m_Name ?? []
  );
  assert.deepEqual(clip.m_PPtrCurves.map(({ path }) => path), [
    "",
    ...NAMES.map((name) => `Layer ${name}`),
  ]);
  for (const { path } of [...clip.m_PPtrCurves.slice(1), ...clip.m_PositionCurves]) {
    assert.ok(children.includes(path), path);
  }
  for (const [n, name] of NAMES.entries()) {
    assert.ok(
      FILES[`unity/hero_${name}.png.meta`].includes(
        `guid: ${clip.m_PPtrCurves[n + 1].curve[0].value.guid}`,
      ),
    );
  }
  const values = (curves) =>
    curves.find(({ path }) => path === "Point hand").curve.m_Curve.map(({ value }) => value);
  assert.deepEqual(
    values(clip.m_EulerCurves).map(({ z }) => +z),
    HERO.points.map(({ hand }) => -hand.angle || 0),
  );
  assert.deepEqual(
    values(clip.m_PositionCurves).map(({ x, y }) =>
      [x, y].map((units) => Math.floor(units * PIXELS_PER_UNIT))
    ),
    HERO.points.map((
      { hand },
      t,
    ) => [Math.floor(hand.x + 0.5 - HERO.pivots[t].x), HERO.pivots[t].y - hand.y - 1]),
  );
});

Deno.test("a picture in layers/ can be painted on, and the layers outlast the hidden files", async () => {
  await using dir = await scratch();
  await save(await edit(await knight({ sprite: UNARMED }), { hold }), dir.path);
  const marks = (run) => placesOf(layerOf(run, "axe").frames, PINK);
  await paint(dir.join("layers/axe/frame_01.png"), PINK);
  await save(await edit(await openRun(dir.path), { order: [1, 0] }), dir.path);
  const run = await openRun(dir.path);
  assert.deepEqual([marks(run), run.recipe.edits.length, await keptIn(dir.path)], [
    ["0:1,1"],
    3,
    [],
  ]);
  await removeHidden(dir.path);
  const looks = ({ layers }) =>
    layers.map(({ name, frames, behind }) => [name, pixelsOf(frames), behind]);
  assert.deepEqual(looks(await openRun(dir.path)), looks(run));
});
