import assert from "node:assert/strict";
import { encodeAseprite } from "../../../lib/export/aseprite.ts";
import { characterOf } from "../../../lib/export/character.ts";
import { colorsOf, createBitmap } from "../../../lib/image/bitmap.ts";
import { toHex } from "../../../lib/image/color.ts";
import { boundsOf, mirror, row } from "../../../lib/image/geometry.ts";
import { asShown } from "../../../lib/image/layers.ts";
import {
  animate,
  edit,
  importAnimation,
  openRun,
  readRecipe,
  readSprite,
  save,
  undo,
} from "../../../mod.ts";
import { cli, readFrames, readJsonFile, scratch, spritePath } from "../../support/cli.ts";
import {
  AXE,
  badged,
  boxed,
  changes,
  fromFoot,
  hatted,
  layerOf,
  PINK,
  SWORD,
  touches,
  UNARMED,
  writePng,
} from "../../support/outfits.ts";
import { hasColor, knight, pixelAt, pixelsOf, placesOf } from "../../support/runs.ts";

const hero = (options) => knight({ sprite: UNARMED, ...options });
const RUN = await hero();

async function assertRepeats(folder) {
  const saved = await openRun(folder),
    again = await animate(await readRecipe(`${folder}/recipe.json`));
  assert.deepEqual(pixelsOf(asShown(again)), pixelsOf(asShown(saved)));
  for (const key of ["pivots", "durations", "points", "loop"]) {
    assert.deepEqual(again[key], saved[key], key);
  }
}

/** Every frame has gained pink, and nothing else has changed. */
function assertOnlyPink(before, after) {
  assert.deepEqual(
    changes(before, after).map((all) => [...new Set(all)]),
    before.frames.map(() => [PINK]),
  );
}

/** The run as a strip that knows nothing of the puppet. */
async function imported(dir) {
  const { width, height } = RUN.frames[0];
  return importAnimation(await writePng(dir.join("strip.png"), row(RUN.frames)), {
    sheet_cell: `${width}x${height}`,
  });
}

/** A box of 2 px on the chest of a frame. */
function chestOf(frame) {
  const { x, y, width, height } = boundsOf(frame);
  return { x: x + (width >> 1), y: y + Math.round(height * 0.6), width: 2, height: 2 };
}

Deno.test("a skin reaches every frame, and the pixels that it does not touch stay", async () => {
  await using dir = await scratch();
  assertOnlyPink(RUN, await hero({ skin: await writePng(dir.join("badge.png"), await badged()) }));
  assert.deepEqual(pixelsOf((await hero({ skin: UNARMED })).frames), pixelsOf(RUN.frames));
  await assert.rejects(edit(RUN, { skin: SWORD }), /is no repainting of the sprite/);
});

Deno.test("a hat adds pixels, and the canvas grows for it", async () => {
  await using dir = await scratch();
  const run = await edit(RUN, { skin: await writePng(dir.join("hat.png"), await hatted(12)) });
  assert.ok(run.frames[0].height > RUN.frames[0].height);
  assertOnlyPink(RUN, run);
  for (const added of changes(RUN, run)) assert.ok(added.length >= 40, `${added.length} of 48 px`);
  const hands = ({ points, pivots }) =>
    points.map(({ hand }, t) => [hand.x - pivots[t].x, hand.y - pivots[t].y]);
  assert.deepEqual(hands(run), hands(RUN));
});

Deno.test("edit --skin on a saved run repeats without its file, and can be undone", async () => {
  await using dir = await scratch();
  const strip = await imported(dir);
  for (
    const [name, run, skin] of [
      ["puppet", RUN, await badged()],
      ["strip", strip, boxed(strip.frames[0], chestOf(strip.frames[0]))],
    ]
  ) {
    await save(run, dir.join(name));
    await writePng(dir.join("skin.png"), skin);
    const { code, err } = await cli(dir, ["edit", name, "--skin", "skin.png"]);
    assert.equal(code, 0, err);
    await Deno.remove(dir.join("skin.png"));
    const skinned = await openRun(dir.join(name));
    assertOnlyPink(run, skinned);
    assert.deepEqual(pixelsOf(await readFrames(dir.join(name))), pixelsOf(skinned.frames));
    await assertRepeats(dir.join(name));
    await save(await undo(skinned), dir.join(name));
    assert.deepEqual(pixelsOf(await readFrames(dir.join(name))), pixelsOf(run.frames));
  }
});

Deno.test("with everywhere, all frames follow the pixels that are painted on one", async () => {
  await using dir = await scratch();
  for (const [n, run] of [RUN, await imported(dir)].entries()) {
    const { x, y } = chestOf(run.frames[2]);
    const inks = Object.fromEntries(
      [0, 1, 2, 3].map((i) => [`${x + i % 2},${y + (i >> 1)}`, PINK]),
    );
    const painted = await edit(run, { pixels: { 2: inks }, everywhere: true });
    assertOnlyPink(run, painted);
    assert.deepEqual(placesOf([painted.frames[2]], PINK), Object.keys(inks).map((at) => `0:${at}`));
    await save(painted, dir.join(`run${n}`));
    await assertRepeats(dir.join(`run${n}`));
    await assert.rejects(edit(run, { pixels: { 1: inks, 2: inks }, everywhere: true }), /only one/);
  }
});

Deno.test("points are in meta.json, and one that is moved there takes its weapon along", async () => {
  await using dir = await scratch();
  const armed = await edit(RUN, { hold: { picture: SWORD } });
  await save(armed, dir.path);
  const meta = await readJsonFile(dir.join("meta.json"));
  assert.deepEqual([meta.points, meta.layers], [armed.points, ["sword"]]);
  for (const [t, { hand, head }] of meta.points.entries()) {
    for (const { x, y } of [hand, head]) {
      assert.notEqual(pixelAt(armed.frames[t], x, y), "#00000000");
    }
    assert.ok(head.y < hand.y);
  }
  meta.points[1].hand.x -= 4;
  await Deno.writeTextFile(dir.join("meta.json"), JSON.stringify(meta));
  const moved = await openRun(dir.path);
  assert.deepEqual(moved.points, meta.points);
  const lefts = (run) => layerOf(run, "sword").frames.map((frame) => boundsOf(frame).x);
  assert.deepEqual(lefts(moved), lefts(armed).map((x, t) => t === 1 ? x - 4 : x));
});

Deno.test("points and layers move with a flip, a shift and an order", async () => {
  const armed = await edit(RUN, { hold: { picture: SWORD } }), { width } = armed.frames[0];
  const hands = ({ points }) => points.map(({ hand }) => hand),
    swords = (run) => layerOf(run, "sword").frames;
  const flipped = await edit(armed, { flip: true });
  assert.deepEqual(
    hands(flipped),
    hands(armed).map(({ x, y, angle }) => ({ x: width - 1 - x, y, angle: -angle || 0 })),
  );
  assert.deepEqual(pixelsOf(swords(flipped)), pixelsOf(swords(armed).map(mirror)));
  const shifted = await edit(armed, { shift: { 1: [-1, 0] } });
  assert.deepEqual(
    hands(shifted),
    hands(armed).map((at, t) => t === 1 ? { ...at, x: at.x - 1 } : at),
  );
  assert.equal(boundsOf(swords(shifted)[1]).x, boundsOf(swords(armed)[1]).x - 1);
  const order = [3, 0, 0], ordered = await edit(armed, { order });
  assert.deepEqual(hands(ordered), order.map((t) => hands(armed)[t]));
  assert.deepEqual(pixelsOf(swords(ordered)), pixelsOf(order.map((t) => swords(armed)[t])));
});

Deno.test("a point is tracked from one click, with the puppet's map or without", async () => {
  await using dir = await scratch();
  for (const run of [RUN, await imported(dir)]) {
    const { x, y } = RUN.points[2].head,
      { points } = await edit(run, { track: { 2: { crown: [x, y] } } });
    assert.deepEqual(points[2].crown, { x, y, angle: 0 });
    for (const [t, { crown }] of points.entries()) {
      const { head } = RUN.points[t];
      assert.ok(Math.hypot(crown.x - head.x, crown.y - head.y) <= 1.5, `frame ${t}`);
    }
    await assert.rejects(edit(run, { track: { 0: { crown: [900, 1] } } }), /is outside the frame/);
  }
});

Deno.test("a held thing is apart or baked, and in front of the body or behind it", async () => {
  const hold = (options) => edit(RUN, { hold: { picture: AXE, ...options } });
  const apart = await hold({}), baked = await hold({ baked: true });
  assert.deepEqual(changes(RUN, apart).flat(), []);
  layerOf(apart, "axe").frames.forEach((frame, t) =>
    assert.ok(touches(frame, apart.points[t].hand))
  );
  assert.deepEqual(pixelsOf(baked.frames), pixelsOf(asShown(apart)));

  const covered = (run) =>
    RUN.frames.flatMap((frame, t) => {
      const shown = fromFoot(run, run.frames[t], t);
      return [...fromFoot(RUN, frame, t)].filter(([at, color]) => shown.get(at) !== color);
    });
  const behind = await hold({ baked: true, behind: true });
  assert.ok(covered(baked).length && changes(RUN, behind).every(({ length }) => length));
  assert.deepEqual(covered(behind), []);

  // No trace of a baked thing stays where it was, or when another takes its place.
  const { x, y } = baked.points[1].hand, move = { points: { 1: { hand: [x - 3, y, 90] } } };
  assert.deepEqual(
    pixelsOf((await edit(baked, move)).frames),
    pixelsOf(asShown(await edit(apart, move))),
  );
  const recolor = { [toHex(colorsOf(...layerOf(baked, "axe").frames)[1])]: PINK };
  assert.deepEqual(
    pixelsOf((await edit(await edit(baked, { recolor }), move)).frames),
    pixelsOf((await edit(baked, { ...move, recolor })).frames),
  );
  const sword = { hold: { picture: SWORD, baked: true } };
  assert.deepEqual(changes(await edit(RUN, sword), await edit(baked, sword)).flat(), []);
  await assert.rejects(hold({ point: "hnad" }), /no point "hnad"/);
});

Deno.test("closed eyes, from a file or a hidden layer, blink in an idle and not in a run", async () => {
  await using dir = await scratch();
  const idle = await hero({ action: "idles" }), closed_eyes = spritePath("knight-closed-eyes");
  const blinks = (run) => changes(idle, run).filter(({ length }) => length).length;
  assert.equal(blinks(await hero({ action: "idles", closed_eyes })), 1);
  assert.deepEqual(pixelsOf((await hero({ closed_eyes })).frames), pixelsOf(RUN.frames));

  // Of two things on one point, the second is written as a hidden layer.
  const { image } = await readSprite(UNARMED), empty = createBitmap(image.width, image.height);
  const lids = boxed(empty, {
    x: image.width >> 1,
    y: Math.round(image.height * 0.35),
    width: 2,
    height: 1,
  });
  const layers = [["open", empty], ["closed eyes", lids]].map(([name, frame]) => ({
    name,
    frames: [frame],
    apart: true,
    held: { point: "head" },
  }));
  const reel = { frames: [image], durations: [100], pivots: [{ x: 0, y: 0 }], loop: true, layers };
  const sprite = dir.join("hero.aseprite");
  await Deno.writeFile(sprite, encodeAseprite(characterOf("hero", [["hero", reel]])));
  const drawn = await hero({ sprite, action: "idles" });
  assert.equal(drawn.frames.filter((frame) => hasColor([frame], PINK)).length, 1);
  await save(drawn, dir.join("idle"));
  await Deno.remove(sprite);
  await assertRepeats(dir.join("idle"));
});

Deno.test("effects are baked, a layer or left out", async () => {
  const [baked, layer, none] = await Promise.all(
    [undefined, "layer", "none"].map((effects) =>
      knight({ action: "slashes with a sword", effects })
    ),
  );
  assert.ok(layerOf(layer, "effects").frames.some(boundsOf));
  assert.deepEqual(pixelsOf(asShown(layer)), pixelsOf(baked.frames));
  assert.deepEqual(pixelsOf(layer.frames), pixelsOf(none.frames));
  assert.notDeepEqual(pixelsOf(none.frames), pixelsOf(baked.frames));
  assert.equal(none.layers, undefined);
});

Deno.test("an effect needs no sprite, takes a direction, a palette and a seed, and repeats", async () => {
  await using dir = await scratch();
  const palette = ["#ffffff", "#40c0ff", "#2040a0"],
    options = { effect: "spark", size: 24, direction: "up", palette, seed: 3 };
  const flags = Object.entries(options).flatMap(([key, value]) => [`--${key}`, `${value}`]);
  const { code, err } = await cli(dir, ["animate", ...flags, "--out", "spark"]);
  assert.equal(code, 0, err);
  const { frames } = await openRun(dir.join("spark"));
  assert.deepEqual([frames[0].width, frames[0].height], [24, 24]);
  assert.deepEqual(colorsOf(...frames).map(toHex).filter((hex) => !palette.includes(hex)), []);
  assert.deepEqual(pixelsOf((await animate(options)).frames), pixelsOf(frames));
  await assertRepeats(dir.join("spark"));
  for (const other of [{ seed: 4 }, { direction: "left" }]) {
    assert.notDeepEqual(
      pixelsOf((await animate({ ...options, ...other })).frames),
      pixelsOf(frames),
    );
  }
});

Deno.test("a flash lights up the skin and the weapon, and fire and smoke stay as they are", async () => {
  const plain = await hero({ action: "explodes" });
  const dressed = await edit(plain, { skin: spritePath("knight-horned"), hold: { picture: AXE } });
  const [before, after] = [plain, dressed].map((run) =>
    asShown(run).map((frame) => colorsOf(frame).map(toHex).sort())
  );
  const light = [...before.keys()].filter((t) => before[t].length <= 3);
  assert.ok(light.length >= 3);
  for (const t of light) assert.deepEqual(after[t], before[t], `frame ${t}`);
  const [flash, ...empty] = light.map((t) => changes(plain, dressed)[t].length);
  assert.ok(flash > 0, "the plume has made way for horns");
  assert.deepEqual(empty, empty.map(() => 0));
});

Deno.test("a hand that is held out stays out through the widest run", async () => {
  const { points, pivots } = await hero({ action: "runs with big energetic strides" });
  const reach = points.map(({ hand }, t) => hand.x - pivots[t].x);
  assert.ok(Math.max(...reach) - Math.min(...reach) <= 2, `${reach}`);
});

Deno.test("an effect needs no motion, whichever a manifest or a dry run names", async () => {
  await using dir = await scratch();
  const spark = (...flags) => cli(dir, ["animate", "--effect", "spark", ...flags]);
  assert.deepEqual(JSON.parse((await spark("--dry-run")).out), { video: null, redraw: null });
  assert.equal((await spark("--motion", "puppet")).code, 0);
  assert.match((await spark("--motion", "wan")).err, /--effect and --motion both say/);
});

Deno.test("a big slash leans further, and never tips the head over", async () => {
  const { points } = await hero({ action: "attacks with one big fast slash" });
  assert.deepEqual(points.map(({ head }) => head.angle), points.map(() => 0));
});
