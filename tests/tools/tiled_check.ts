import assert from "node:assert/strict";
import { join } from "node:path";
import { saveMap, saveTileset, tileMap, tileset } from "../../mod.ts";
import { readPng, ROOT, scratch } from "../support/cli.ts";

const recipe = (name) => join(ROOT, "recipes", "tiles", name);

async function run(dir, program, ...args) {
  const env = { QT_QPA_PLATFORM: "offscreen", XDG_CONFIG_HOME: dir.path, XDG_DATA_HOME: dir.path };
  const { success, stderr } = await new Deno.Command(program, { args, env }).output();
  assert.ok(success, new TextDecoder().decode(stderr));
}

async function assertDrawn(dir, map) {
  const { png, tmx, tmj } = await saveMap(map, dir.join("a & b.png"));
  for (const file of [tmx, tmj]) {
    await run(dir, "tmxrasterizer", "--no-smoothing", file, `${file}.png`);
    assert.deepEqual(await readPng(`${file}.png`), await readPng(png));
  }
  return [tmx, tmj];
}

for (const kind of ["wang", "blob"]) {
  Deno.test(`Tiled reads the same ${kind} ground and collision shapes from XML and JSON`, async () => {
    await using dir = await scratch();
    const set = await tileset(recipe("dirt.png"), "none", { kind }), read = [];
    for (const file of await assertDrawn(dir, await tileMap(recipe("meadow.txt"), set))) {
      await run(dir, "tiled", "--export-map", "json", file, `${file}.json`);
      read.push(JSON.parse(await Deno.readTextFile(`${file}.json`)));
    }
    assert.deepEqual(read[0], read[1]);
    const [{ tiles, wangsets }] = read[0].tilesets;
    assert.deepEqual(wangsets[0].colors.map(({ name }) => name), ["dirt"]);
    assert.equal(
      tiles.filter(({ objectgroup }) => objectgroup.objects.length).length,
      set.tiles.length - 1,
    );
  });

  Deno.test(`Tiled draws a ${kind} map to the same pixels, and reads its terrains`, async () => {
    await using dir = await scratch();
    const name = "dirt & 'clay' é", first = dir.join(`${name}.png`);
    await Deno.copyFile(recipe("dirt.png"), first);
    const set = await tileset(first, recipe("grass.png"), { kind });
    const map = await tileMap(recipe("meadow.txt"), set);
    await assertDrawn(dir, map);

    await saveTileset(set, dir.path);
    await run(
      dir,
      "tiled",
      "--export-tileset",
      "json",
      dir.join("tileset.tsx"),
      dir.join("t.json"),
    );
    const [{ colors, wangtiles }] =
      JSON.parse(await Deno.readTextFile(dir.join("t.json"))).wangsets;
    assert.deepEqual(colors.map((color) => color.name), [name, "grass"]);
    const maskOf = (ids) => ids.filter(Boolean).reduce((mask, id, bit) => mask | id - 1 << bit, 0);
    assert.deepEqual(
      wangtiles.map(({ wangid }) => maskOf(wangid)),
      set.tiles.map((t) => t.mask ?? 0),
    );
  });
}
