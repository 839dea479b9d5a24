import assert from "node:assert/strict";
import { join } from "node:path";
import { KINDS } from "../../lib/apps/tiles/kinds.ts";
import { clamp, range } from "../../lib/base/numbers.ts";
import { colorsOf, createBitmap, packedPixels } from "../../lib/image/bitmap.ts";
import { encodePng } from "../../lib/image/codec.ts";
import { crop, mirror, paste } from "../../lib/image/geometry.ts";
import { enlarge } from "../../lib/image/resize.ts";
import { InputError, saveTileset, tileMap, tileset } from "../../mod.ts";
import { startDouble } from "../double/server.ts";
import { cli, readJsonFile, readPng, ROOT, scratch } from "../support/cli.ts";
import { memoryServer } from "../support/workflows.ts";

const [DIRT, GRASS, MEADOW, LEVEL] = ["dirt.png", "grass.png", "meadow.txt", "level.txt"]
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
  const { maskAt } = KINDS[kind], pairs = new Map();
  const masks = [...KINDS[kind].masks, ...KINDS[kind].variants];
  for (const bits of range(0, 4096)) {
    const at = (x, y) => Boolean(bits >> (down ? y * 3 + x : x * 3 + y) & 1);
    const pair = [maskAt(at, 1, 1), maskAt(at, down ? 1 : 2, down ? 2 : 1)];
    pairs.set(String(pair), pair.map((mask) => [...masks.keys()].filter((i) => masks[i] === mask)));
  }
  return [...pairs.values()].flatMap(([firsts, seconds]) =>
    firsts.flatMap((a) => seconds.map((b) => [a, b]))
  );
}

for (const kind of ["wang", "blob"]) {
  Deno.test(`every legal pair of ${kind} tiles joins without a seam`, async () => {
    const directions = [false, true].map((down) => [down, legalPairs(kind, down)]);
    assert.equal(new Set(directions[0][1].flat()).size, kind === "wang" ? 24 : 64);
    for (const size of [8, 15, 16, 32, 48]) {
      for (const [seed, roughness] of [[1, 0], [1, 0.6], [2, 1], [3, 1]]) {
        const { tiles } = await tileset(terrain(size, 0), terrain(size, 2), {
          kind,
          seed,
          roughness,
        });
        const basic = tiles.slice(0, KINDS[kind].masks.length);
        assert.equal(new Set(basic.map(({ image }) => String(image.data))).size, basic.length);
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
  for (const [kind, plain, count] of [["wang", [0, 15], 24], ["blob", [null, 255], 64]]) {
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
  for (const [kind, jobs] of [["wang", 22], ["blob", 62]]) {
    const sheet = crop((await tileset(GRASS, DIRT)).image, { x: 0, y: 0, width: 64, height: 64 });
    const picture = enlarge(mirror(sheet), 16);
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
  assert.equal(Object.keys(JSON.parse((await cli(dir, [...args, "--dry-run"])).out)).length, 22);
  assert.equal(double.requests.length, 0);
  for (const _ of range(0, 2)) {
    const { code, err } = await cli(dir, args);
    assert.equal(code, 0, err);
    assert.equal(double.jobs.length, 22);
  }
  const { version, masks } = await readJsonFile(dir.join("set", "tileset.json"));
  assert.deepEqual([version, masks], [2, [...range(0, 16), 6, 6, 9, 9, 3, 3, 12, 12]]);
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
  await Deno.writeTextFile(dir.join("tileset.json"), '{"version": 3}');
  // Its pixels are cut off, so only its header can say that it is too large.
  const huge = await encodePng(createBitmap(600, 600));
  await Deno.writeFile(dir.join("huge.png"), huge.subarray(0, 100));
  const cases = [
    [() => tileset(DIRT, terrain(32, 0)), /same size/],
    [() => tileset(DIRT, paste(createBitmap(16, 16), terrain(8, 0))), /partly transparent/],
    [() => tileset("none", createBitmap(16, 16)), /Both terrains are empty/],
    [() => tileMap(dir.join("huge.png"), set), /599×599 tiles is over 8192/],
    [() => tileMap(createBitmap(600, 2), set), /599×1 tiles is over 8192/],
    [() => tileMap(range(0, 600).map(() => ".."), set), /1×599 tiles is over 8192/],
    [() => tileset(DIRT, GRASS, { top: GRASS }), /Give none as the second tile/],
    [() => tileset("none", "none", { top: GRASS }), /Both terrains are empty/],
    [() => tileset(terrain(32, 0), "none", { top: GRASS }), /32×32 and 16×16/],
    [() => tileset(DIRT, terrain(4, 0)), /square of 8 to/],
    [() => tileset(DIRT, GRASS, { denoise: 0.3 }), /Set redraw to krea/],
    [() => tileMap(["..", "#"], set), /line 2/],
    [() => tileMap(["..", "#?"], set), /"\?" in line 2/],
    [() => tileMap(["##"], set), /at least 2×2/],
    [() => tileMap([], set), /empty/],
    [() => tileMap(GRASS, set), /5 colours/],
    [() => tileMap(MEADOW, dir.path), /newer spritereel/],
    [() => tileMap(MEADOW, dir.join("cut")), /needs 64×96/],
  ];
  for (const [call, cause] of cases) {
    await assert.rejects(call, (error) => error instanceof InputError && cause.test(error.message));
  }
  const ramp = createBitmap(16, 16);
  packedPixels(ramp).set(range(0, 256).map((i) => 0xff000000 + i));
  assert.match((await tileset(DIRT, ramp)).notes[0], /second tile does not seem to repeat/);
});

Deno.test("a long border uses every variant, and a version 1 set has none", async () => {
  await using dir = await scratch();
  const set = await tileset(DIRT, GRASS), rows = [".".repeat(40), "#".repeat(40)];
  const used = async (tiles) => new Set((await tileMap(rows, tiles)).cells[0]);
  assert.deepEqual(await used(set), new Set([6, 16, 17]));
  await saveTileset(set, dir.path);
  const record = await readJsonFile(dir.join("tileset.json"));
  await Deno.writeTextFile(
    dir.join("tileset.json"),
    JSON.stringify({ ...record, version: 1, masks: range(0, 16) }),
  );
  const sheet = crop(set.image, { x: 0, y: 0, width: 64, height: 64 });
  await Deno.writeFile(dir.join("tileset.png"), await encodePng(sheet));
  assert.deepEqual(await used(dir.path), new Set([6]));
});

Deno.test("ground against nothing is the same however it is asked for", async () => {
  await using dir = await scratch();
  const set = await tileset(DIRT, "none");
  assert.deepEqual([set.type, ...set.terrains.map(({ name }) => name)], ["blob", "none", "dirt"]);
  assert.deepEqual(set.tiles.find(({ mask }) => mask === null).image, createBitmap(16, 16));
  assert.deepEqual(set.tiles.find(({ mask }) => mask === 255).image, await readPng(DIRT));
  for (const pair of [["none", DIRT], [DIRT, createBitmap(1, 1)]]) {
    assert.deepEqual((await tileset(...pair)).image, set.image);
  }
  assert.equal((await tileset(DIRT, "none", { colors: 2 })).palette.length, 2);
  const { code, err } = await cli(dir, ["tileset", DIRT, "none", "-o", "set"]);
  assert.equal(code, 0, err);
  assert.deepEqual(
    (await tileMap(MEADOW, dir.join("set"))).image,
    (await tileMap(MEADOW, set)).image,
  );
});

Deno.test("Godot's collision shapes follow the ground, and two terrains have none", async () => {
  await using dir = await scratch();
  const godot = async (set) => {
    await saveTileset(set, dir.path);
    return await Deno.readTextFile(dir.join("tileset.tres"));
  };
  assert.doesNotMatch(await godot(await tileset(DIRT, GRASS)), /physics/);
  for (const [kind, size] of [["blob", 8], ["blob", 15], ["blob", 32], ["wang", 16]]) {
    const set = await tileset(terrain(size, 0), "none", { kind, roughness: 0 });
    const text = await godot(set), { columns } = KINDS[kind];
    assert.match(text, /^physics_layer_0\/collision_layer = 1$/m);
    assert.doesNotMatch(text, /terrain_1/);
    set.tiles.forEach(({ mask, image }, id) => {
      const line = `^${id % columns}:${Math.floor(id / columns)}/0/physics_layer_0/.*\\((.*)\\)`;
      const shapes = [...text.matchAll(new RegExp(line, "gm"))]
        .map(([, points]) => points.split(",").map((at) => +at + size / 2));
      const misses = packedPixels(image).filter((word, i) => {
        const x = i % size, y = Math.floor(i / size);
        return +!!word !==
          shapes.filter(([left, top, , , right, bottom]) =>
            x >= left && x < right && y >= top && y < bottom
          ).length;
      }).length;
      // Only round corners differ.
      const isStraight = KINDS[kind].variants.includes(mask);
      assert.ok(
        misses <= (isStraight ? 0 : size * size / 5),
        `${kind} ${size}, tile ${id}: ${misses}`,
      );
    });
  }
});

/** Gives a map's pixels as red, green, blue and alpha. Its edges go on beyond it. */
function reader({ width, height, data }) {
  return (x, y) => {
    const i = 4 * (clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1));
    return [...data.subarray(i, i + 4)];
  };
}

Deno.test("ground has level floors and straight walls on its cells' edges, outlined all round", async () => {
  for (const size of [8, 15, 16, 32]) {
    for (const kind of ["blob", "wang"]) {
      const set = await tileset(terrain(size, 0), "none", { kind, roughness: 1, seed: size });
      const { image } = await tileMap(LEVEL, set), at = reader(image);
      const rim = range(0, image.height).flatMap((y) =>
        range(0, image.width).filter((x) =>
          at(x, y)[3] &&
          [at(x - 1, y), at(x + 1, y), at(x, y - 1), at(x, y + 1)].some(([, , , alpha]) => !alpha)
        ).map((x) => at(x, y)[0])
      );
      assert.deepEqual(new Set(rim), new Set([68]), `${kind} ${size}`);
      if (kind === "wang") continue;
      for (const { mask, image } of set.tiles) {
        const at = reader(image), all = range(0, size);
        if ([124, 68].includes(mask)) assert.ok(all.every((x) => at(x, 0)[0] === 68));
        if ([31, 241, 17].includes(mask)) assert.ok(packedPixels(image).every(Boolean));
        if (mask !== 0) continue;
        const [last, middle] = [size - 1, size >> 1];
        assert.ok(
          [at(0, 0), at(last, 0), at(0, last), at(last, last)].every(([, , , alpha]) => !alpha),
        );
        assert.ok(
          [at(middle, 0), at(0, middle), at(last, middle), at(middle, last)].every(([red]) =>
            red === 68
          ),
        );
      }
    }
  }
});

Deno.test("a top caps every floor, ragged and with a shadow, and variants keep its surface", async () => {
  await using dir = await scratch();
  const top = dir.join("top.png"), ground = createBitmap(16, 16, [180, 0, 0]);
  await Deno.writeFile(top, await encodePng(createBitmap(16, 16, [0, 180, 0])));
  const { tiles } = await tileset(ground, "none", { top }), all = range(0, 16);
  const ledges = tiles.filter(({ mask }) => mask === 68).map(({ image }) => reader(image));
  const edges = ledges.map((at) => {
    const depths = all.map((x) => all.findIndex((y) => at(x, y)[0]));
    assert.ok(depths.every((y, x) => y >= 4 && y <= 8 && at(x, y)[0] < 140), String(depths));
    assert.ok(new Set(depths).size > 2);
    assert.ok(all.every((x) => at(x, 0)[1] === 65 && at(x, 1)[1] > 180));
    return String(depths);
  });
  assert.equal(new Set(edges).size, 5);
  assert.ok(
    new Set(ledges.map((at) => String(all.map((x) => at(x, 15)[3] + at(x, 14)[3])))).size > 1,
  );
  for (const { image } of tiles.filter(({ mask }) => [255, 199, 31, 241, 17].includes(mask))) {
    assert.deepEqual(colorsOf(image).filter(([, green]) => green), []);
  }
  const { code, err } = await cli(dir, ["tileset", DIRT, "none", "--top", GRASS, "-o", "set"]);
  assert.equal(code, 0, err);
  assert.deepEqual(
    await readPng(dir.join("set", "tileset.png")),
    (await tileset(DIRT, "none", { top: GRASS })).image,
  );
});

Deno.test("ground adds no shade to a palette, a count of colours or a set without a rim", async () => {
  const given = colorsOf(await readPng(DIRT), await readPng(GRASS)).map(String);
  const added = async (options) =>
    (await tileset(DIRT, "none", { top: GRASS, ...options })).palette.filter((color) =>
      !given.includes(String(color))
    );
  assert.equal((await added({})).length, 2);
  for (const options of [{ rim: false }, { colors: 10 }]) {
    assert.deepEqual(await added(options), []);
  }
  assert.deepEqual((await added({ palette: "#00aa00;#aa7744" })).map(String).sort(), [
    "0,170,0",
    "170,119,68",
  ]);
});
