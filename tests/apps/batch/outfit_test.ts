// A character is drawn once: weapons, outfits and a changed sprite cost no new video.
import assert from "node:assert/strict";
import { batch, connect, edit, openRun, save } from "../../../mod.ts";
import { startDouble } from "../../double/server.ts";
import { cli, readJsonFile, scratch, spritePath } from "../../support/cli.ts";
import {
  AXE,
  badged,
  changes,
  hatted,
  HORNED,
  layerOf,
  PINK,
  SWORD,
  touches,
  UNARMED,
  writePng,
} from "../../support/outfits.ts";
import { hasColor, listener, pixelsOf } from "../../support/runs.ts";

const statuses = ({ items }) => items.map(({ status, error }) => error ?? status[0]).join("");

Deno.test("a variant may have another shape or a weapon, and follows its base's touch-ups", async () => {
  await using dir = await scratch();
  const variants = {
    hat: await writePng(dir.join("hat.png"), await hatted(8)),
    axe: { skin: HORNED, held: { axe: AXE } },
  };
  const manifest = { actions: ["run"], characters: { k: { sprite: UNARMED, variants } } };
  const run = () => batch(manifest, dir.join("out")), first = await run();
  assert.equal(statuses(first), "mmm");
  const [plain, hat, axe] = first.items.map(({ reel }) => reel);
  assert.deepEqual(
    changes(plain, hat).map((all) => [...new Set(all)]),
    plain.frames.map(() => [PINK]),
  );
  assert.ok(!layerOf(axe, "axe").apart && changes(plain, axe).every(({ length }) => length));
  assert.equal(statuses(await run()), "kkk");

  const folder = dir.join("out/k/run");
  await save(await edit(await openRun(folder), { pixels: { 2: { "1,1": "#010203" } } }), folder);
  const { items } = await run();
  assert.deepEqual(items.map(({ reel }) => hasColor(reel.frames, "#010203")), [true, true, true]);
  assert.ok(items[1].reel.frames.every((frame) => hasColor([frame], PINK)));
  variants.hat = SWORD;
  await assert.rejects(run(), /is no repainting of/);
});

Deno.test("a character's held things are layers of its export, and follow their files", async () => {
  await using dir = await scratch();
  const weapon = dir.join("weapon.png");
  await Deno.copyFile(SWORD, weapon);
  const manifest = {
    defaults: { export: ["sheet"] },
    actions: ["run"],
    characters: {
      k: { sprite: UNARMED, held: { weapon, axe: AXE }, variants: { horned: HORNED } },
    },
  };
  const run = () => batch(manifest, dir.join("out"));
  for (const { reel } of (await run()).items) {
    assert.deepEqual(reel.layers.map(({ name, apart }) => [name, apart]), [["weapon", true], [
      "axe",
      true,
    ]]);
    reel.layers[0].frames.forEach((frame, t) => assert.ok(touches(frame, reel.points[t].hand)));
  }
  const { meta } = await readJsonFile(dir.join("out/k-horned/export/sheet/k-horned.json"));
  assert.deepEqual(meta.layers.map(({ image }) => image), [
    "k-horned_weapon.png",
    "k-horned_axe.png",
  ]);
  assert.equal(statuses(await run()), "kk");
  await Deno.copyFile(AXE, weapon);
  const changed = await run();
  assert.equal(statuses(changed), "mm");
  for (const { reel } of changed.items) {
    assert.deepEqual(...reel.layers.map(({ frames }) => pixelsOf(frames)));
  }
  delete manifest.characters.k.held;
  for (const { reel } of (await run()).items) assert.equal(reel.layers, undefined);
});

Deno.test("a sprite that changes a little is followed with no job, until new videos are asked for", async () => {
  await using dir = await scratch();
  await using double = await startDouble();
  const sprite = dir.join("hero.png"), server = connect(double.url);
  await Deno.copyFile(UNARMED, sprite);
  const manifest = {
    defaults: { side: 128, length: 17, redraw: "none" },
    actions: ["walk"],
    characters: { hero: sprite },
  };
  const run = (options) => batch(manifest, dir.join("out"), { server, ...options });
  const [{ reel: plain }] = (await run()).items;
  assert.equal(double.jobs.length, 1);

  for (const image of [await badged(), await hatted(3)]) {
    await writePng(sprite, image);
    const heard = listener(), followed = await run(heard);
    assert.deepEqual([statuses(followed), double.jobs.length], ["m", 1]);
    assert.deepEqual(
      changes(plain, followed.items[0].reel).map((all) => [...new Set(all)]),
      plain.frames.map(() => [PINK]),
    );
    assert.match([...heard.notes, ...heard.losses].join(), /add --new-videos: hero\/walk/);
    assert.equal(statuses(await run()), "k");
  }

  await Deno.writeTextFile(dir.join("game.json"), JSON.stringify(manifest));
  const { code, err } = await cli(dir, ["batch", "game.json", "--out", "out", "--new-videos"], {
    COMFY_URL: double.url,
  });
  assert.deepEqual([code, double.jobs.length], [0, 2], err);
  assert.equal((await openRun(dir.join("out/hero/walk"))).recipe.skin, undefined);
  assert.equal(statuses(await run({ newVideos: true })), "k");

  await Deno.copyFile(spritePath("fox"), sprite);
  assert.deepEqual([statuses(await run()), double.jobs.length], ["m", 3]);
});

Deno.test("an effect may be one of a character's actions, and holds nothing", async () => {
  await using dir = await scratch();
  const actions = { run: {}, boom: { effect: "explosion" } },
    closed_eyes = spritePath("knight-closed-eyes");
  const characters = {
    k: { sprite: UNARMED, closed_eyes, held: { SWORD }, variants: { horned: HORNED }, actions },
  };
  const run = () => batch({ defaults: { export: ["godot"] }, characters }, dir.path),
    made = await run();
  assert.equal(statuses(made), "mmmm");
  assert.deepEqual(made.items.map(({ reel }) => reel.layers?.length), [1, undefined, 1, undefined]);
  assert.equal(statuses(await run()), "kkkk");
});
