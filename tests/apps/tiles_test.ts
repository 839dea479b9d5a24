import assert from "node:assert/strict";
import { join } from "node:path";
import { KINDS } from "../../lib/apps/tiles/kinds.ts";
import { range } from "../../lib/base/numbers.ts";
import { colorsOf, createBitmap, packedPixels } from "../../lib/image/bitmap.ts";
import { encodePng } from "../../lib/image/codec.ts";
import { mirror, paste } from "../../lib/image/geometry.ts";
import { enlarge } from "../../lib/image/resize.ts";
import { InputError, saveTileset, tileMap, tileset } from "../../mod.ts";
import { startDouble } from "../double/server.ts";
import { cli, readJsonFile, readPng, ROOT, scratch } from "../support/cli.ts";
import { memoryServer } from "../support/workflows.ts";

const [DIRT, GRASS, MEADOW] = ["dirt.png", "grass.png", "meadow.txt"]
  .map((name) => join(ROOT, "recipes", "tiles", name));

/** A flat red or blue tile, with one lighter and one darker pixel in its middle for the rim. */
function terrain(size, channel) {
  const color = (level) => [0, 0, 0].with(channel, level),
    image = createBitmap(size, size, color(180));
  paste(image, createBitmap(1, 1, color(215)), { x: size >> 1, y: size >> 1 });
  return paste(image, createBitmap(1, 1, color(120)), { x: (size >> 1) - 1, y: size >> 1 });
}

/** The places in the sheet of all tiles that some layout puts side by side, or one above the other. */
function legalPairs(kind, down) {
  const { maskAt, masks } = KINDS[kind], pairs = new Map();
  for (const bits of range(0, 4096)) {
    const at = (x, y) => Boolean(bits >> (down ? y * 3 + x : x * 3 + y) & 1);
    const pair = [maskAt(at, 1, 1), maskAt(at, down ? 1 : 2, down ? 2 : 1)];
    pairs.set(String(pair), pair.map((mask) => masks.indexOf(mask)));
  }
  return [...pairs.values()];
}

for (const kind of ["wang", "blob"]) {
  Deno.test(`every legal pair of ${kind} tiles joins without a seam`, async () => {
    const directions = [false, true].map((down) => [down, legalPairs(kind, down)]);
    assert.equal(new Set(directions[0][1].flat()).size, kind === "wang" ? 16 : 48);
    for (const size of [8, 15, 16, 32, 48]) {
      for (const [seed, roughness] of [[1, 0], [1, 0.6], [2, 1], [3, 1]]) {
        const { tiles } = await tileset(terrain(size, 0), terrain(size, 2), {
          kind,
          seed,
          roughness,
        });
        assert.equal(new Set(tiles.map(({ image }) => String(image.data))).size, tiles.length);
        for (const [down, pairs] of directions) {
          const joins = new Map();
          for (const pair of pairs) {
            const where = `${size} px, seed ${seed}, tiles ${pair}, down: ${down}`;
            const pixel = (x, y) => {
              const { data } = tiles[pair[+(Math.max(x, y) >= size)]].image;
              const i = (y % size * size + x % size) * 4;
              return { on: data[i + 2] > 0, level: data[i] + data[i + 2] };
            };
            const line = (at) => range(0, size).map((along) => down ? [along, at] : [at, along]);
            const [before, after] = [size - 1, size]
              .map((at) => line(at).map(([x, y]) => +pixel(x, y).on).join(""));
            // A clean border crosses straight, and a rough one alike whichever tiles meet.
            if (!roughness) assert.equal(before, after, where);
            const edge = KINDS[kind].lattice(tiles[pair[1]].mask);
            const key = String(down ? edge[0] : edge.map(([left]) => left));
            assert.equal(before + after, joins.get(key) ?? before + after, where);
            joins.set(key, before + after);
            // The rim is what the joined picture calls for, so no edge of a tile is outlined.
            const depth = Math.max(1, Math.round(size / 20));
            for (const [x, y] of [size - 1, size].flatMap((at) => line(at).slice(depth, -1))) {
              const on = (dx, dy) => pixel(x + dx, y + dy).on;
              const dark = on(0, 0)
                ? !on(0, 1) || on(0, -1) && !(on(-1, 0) && on(1, 0))
                : range(1, depth + 1).some((up) => on(0, -up));
              const level = dark ? 120 : on(0, 0) && !on(0, -1) ? 215 : 180;
              assert.equal(pixel(x, y).level, level, where);
            }
          }
        }
      }
    }
  });
}

Deno.test("plain tiles are the two given, all tiles differ, and no colour is new", async () => {
  const given = [await readPng(DIRT), await readPng(GRASS)];
  for (const [kind, plain, count] of [["wang", [0, 15], 16], ["blob", [null, 255], 48]]) {
    const set = await tileset(DIRT, GRASS, { kind, roughness: 1 });
    assert.deepEqual(plain.map((m) => set.tiles.find(({ mask }) => mask === m).image), given);
    assert.equal(new Set(set.tiles.map(({ image }) => String(image.data))).size, count);
    assert.deepEqual(set.palette.map(String).sort(), colorsOf(...given).map(String).sort());
    assert.deepEqual(set.notes, []);
    assert.deepEqual((await tileset(DIRT, GRASS, { kind, roughness: 1 })).image, set.image);
    assert.notDeepEqual(
      (await tileset(DIRT, GRASS, { kind, roughness: 1, seed: 2 })).image,
      set.image,
    );
  }
  assert.equal((await tileset(DIRT, GRASS, { colors: 4 })).palette.length, 4);
  const { palette } = await tileset(DIRT, GRASS, { palette: "#00aa00;#aa7744" });
  assert.deepEqual(palette.map(String).sort(), ["0,170,0", "170,119,68"]);
});

Deno.test("a map has the layout's terrain at each place, from text or a picture", async () => {
  const rows = ["#..#.", "##.#.", ".###.", "....#"], size = 16;
  for (const kind of ["wang", "blob"]) {
    const set = await tileset(terrain(size, 0), terrain(size, 2), { kind });
    const { image, cells } = await tileMap(rows, set), offset = kind === "blob" ? size / 2 : 0;
    const signAt = (x, y) => {
      const [u, v] = [[x, image.width], [y, image.height]]
        .map(([at, side]) => Math.min(at * size + offset, side - 1));
      return image.data[(v * image.width + u) * 4 + 2] ? "#" : ".";
    };
    assert.deepEqual(rows.map((row, y) => [...row].map((_, x) => signAt(x, y)).join("")), rows);
    for (const words of [[0xff000000, 0xffffffff], [0, 0xff000000], [0xff2020ff, 0xff802020]]) {
      const picture = createBitmap(5, 4);
      packedPixels(picture).set([...rows.join("")].map((sign) => words[+(sign === "#")]));
      assert.deepEqual((await tileMap(picture, set)).cells, cells);
    }
  }
});

Deno.test("a model that ignores the mask changes no join and no plain tile", async () => {
  for (const [kind, jobs] of [["wang", 14], ["blob", 46]]) {
    const picture = enlarge(mirror((await tileset(GRASS, DIRT)).image), 16);
    const cache = { get: () => Promise.resolve(), put: () => Promise.resolve() };
    const server = { ...memoryServer(() => [picture]), cache };
    const before = await tileset(DIRT, GRASS, { kind });
    const after = await tileset(DIRT, GRASS, { kind, redraw: "krea" }, { server });
    const changed = after.tiles.map(({ image }, n) =>
      range(0, 256).filter((i) => packedPixels(image)[i] !== packedPixels(before.tiles[n].image)[i])
    );
    assert.equal(changed.filter(({ length }) => length).length, jobs);
    assert.ok(changed.flat().every((i) => [i % 16, i >> 4].every((at) => at > 0 && at < 15)));
    assert.ok(after.palette.every((color) => before.palette.map(String).includes(String(color))));
    assert.ok(packedPixels(after.image).every((word) => word >>> 24 === 255));
  }
});

Deno.test("the commands write a set and a map, and Krea's jobs are paid for once", async () => {
  await using dir = await scratch();
  await using double = await startDouble();
  const args = ["tileset", DIRT, GRASS, "--redraw", "krea", "--url", double.url, "-o", "set"];
  assert.equal(Object.keys(JSON.parse((await cli(dir, [...args, "--dry-run"])).out)).length, 14);
  assert.equal(double.requests.length, 0);
  for (const _ of range(0, 2)) {
    const { code, err } = await cli(dir, args);
    assert.equal(code, 0, err);
    assert.equal(double.jobs.length, 14);
  }
  const { version, masks } = await readJsonFile(dir.join("set", "tileset.json"));
  assert.deepEqual([version, masks], [1, range(0, 16)]);
  const { out, err } = await cli(dir, ["map", MEADOW, "--tileset", "set", "-o", "set", "--json"]);
  assert.equal(JSON.parse(out || "{}").columns, 19, err);
  const { image } = await tileMap(MEADOW, dir.join("set"));
  assert.deepEqual(await readPng(dir.join("set", "map.png")), image);
});

Deno.test("the engines' rules name the sides and corners that a tile has", async () => {
  await using dir = await scratch();
  await saveTileset(await tileset(DIRT, GRASS, { kind: "blob" }), dir.path);
  // The fifth tile has mask 7: north, north-east and east.
  assert.match(
    await Deno.readTextFile(dir.join("tileset.tsx")),
    /tileid="4" wangid="2,2,2,1,1,1,1,1"/,
  );
  const godot = await Deno.readTextFile(dir.join("tileset.tres"));
  assert.deepEqual(
    [...godot.matchAll(/^4:0\/0\/terrains_peering_bit\/(\w+) = 1$/gm)].map(([, name]) => name),
    ["top_side", "top_right_corner", "right_side"],
  );
  assert.match(godot, /^terrain_set_0\/mode = 0$/m);
});

Deno.test("wrong tiles, options, layouts and records are refused with their cause", async () => {
  await using dir = await scratch();
  const set = await tileset(DIRT, GRASS);
  await saveTileset(set, dir.join("cut"));
  await Deno.writeFile(dir.join("cut", "tileset.png"), await encodePng(terrain(16, 0)));
  await Deno.writeTextFile(dir.join("tileset.json"), '{"version": 2}');
  const cases = [
    [() => tileset(DIRT, terrain(32, 0)), /same size/],
    [() => tileset(DIRT, createBitmap(16, 16)), /transparent/],
    [() => tileset(DIRT, terrain(4, 0)), /square of 8 to/],
    [() => tileset(DIRT, GRASS, { denoise: 0.3 }), /Set redraw to krea/],
    [() => tileMap(["..", "#"], set), /line 2/],
    [() => tileMap(["..", "#?"], set), /"\?" in line 2/],
    [() => tileMap(["##"], set), /at least 2×2/],
    [() => tileMap([], set), /empty/],
    [() => tileMap(GRASS, set), /5 colours/],
    [() => tileMap(MEADOW, dir.path), /newer spritereel/],
    [() => tileMap(MEADOW, dir.join("cut")), /needs 64×64/],
  ];
  for (const [call, cause] of cases) {
    await assert.rejects(call, (error) => error instanceof InputError && cause.test(error.message));
  }
  const ramp = createBitmap(16, 16);
  packedPixels(ramp).set(range(0, 256).map((i) => 0xff000000 + i));
  assert.match((await tileset(DIRT, ramp)).notes[0], /second tile does not seem to repeat/);
});
