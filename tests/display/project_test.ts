import assert from "node:assert/strict";
import { basename, join } from "node:path";
import { amended } from "../../lib/apps/batch/amend.ts";
import { understand } from "../../lib/apps/understand.ts";
import { encodePng } from "../../lib/image/codec.ts";
import { mirror } from "../../lib/image/geometry.ts";
import * as reel from "../../mod.ts";
import { startDouble } from "../double/server.ts";
import { heldPath, listFolder, readJsonFile, ROOT, scratch, spritePath } from "../support/cli.ts";

/** The start page of a folder, and its requests. */
async function projectIn(folder, server) {
  const bench = await reel.workbench(undefined, folder, { server });
  const ask = async (route, body) => {
    const init = body &&
      { method: "POST", body: body instanceof Uint8Array ? body : JSON.stringify(body) };
    return await (await fetch(bench.url + route, init)).json();
  };
  const upload = async (path, name = basename(path)) =>
    ask(`upload?name=${encodeURIComponent(name)}`, await Deno.readFile(path));
  /** Does an action on the character `hero`, and gives its page once the batch has ended. */
  async function hero(action) {
    const address = "?at=out/characters/hero",
      answer = action && await ask(`character${address}`, action);
    if (answer?.error && !answer.cards) return answer;
    while ((await ask(`work${address}`)).job) {
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
    return await ask(`character${address}`);
  }
  return { ask, upload, hero, [Symbol.asyncDispose]: bench.close };
}

const creation = (file, more) => ({
  file,
  kind: "sprite",
  name: "hero",
  actions: ["idle"],
  go: true,
  ...more,
});
const labels = ({ cards }) => cards.map(({ group, label }) => `${group}/${label}`);

Deno.test("a character is started, changed, undone and exported, all in its manifest", async () => {
  await using dir = await scratch();
  await using page = await projectIn(dir.path);
  const file = await page.upload(spritePath("knight-unarmed"), "../my héro.PNG");
  assert.equal(file, "art/my_héro.png");
  assert.equal(await page.upload(spritePath("fox"), "my héro.png"), "art/my_héro-2.png");
  const { sources } = await page.ask("start");
  assert.deepEqual(sources.map(({ ready }) => ready), [true, false, false]);
  assert.match(
    (await page.ask("create", creation(file, { actions: ["juggles"] }))).error,
    /cannot act "juggles"/,
  );
  assert.match((await page.ask("create", creation(file, { go: false }))).cost, /no cost/);
  assert.deepEqual(await listFolder(dir.path), ["art"]);

  await page.ask("create", creation(file));
  await page.hero({ type: "add", action: "runs fast" });
  await page.hero({ type: "give", role: "held", file: await page.upload(heldPath("sword")) });
  await page.hero({ type: "amend", options: { export: ["godot"] } });
  const dressed = await page.hero({
    type: "give",
    role: "skin",
    file: await page.upload(spritePath("knight-horned"), "hero-horned.png"),
  });
  assert.deepEqual(labels(dressed), [
    "hero/idle",
    "hero/runs",
    "hero-horned/idle",
    "hero-horned/runs",
  ]);
  assert.ok(dressed.cards.every(({ animation }) => animation.overlays[0].name === "sword"));
  assert.ok(
    (await listFolder(dir.join("out/characters/hero/export/godot"))).includes("hero_sword.tres"),
  );
  assert.match(
    (await page.hero({ type: "amend", options: { colors: 1 } })).error,
    /“Colours” must be/,
  );
  assert.deepEqual(labels(await page.hero({ type: "undo" })), ["hero/idle", "hero/runs"]);
  assert.deepEqual((await readJsonFile(dir.join("characters.json"))).characters.hero, {
    ...{ sprite: file, held: { sword: "art/sword.png" }, export: ["godot"] },
    actions: { idle: {}, runs: { action: "runs fast" } },
  });
  assert.match((await page.ask("create", creation(file))).error, /called hero already/);
});

Deno.test("a job waits for the user's word, and its cost is told first", async () => {
  await using dir = await scratch();
  await using double = await startDouble();
  await using page = await projectIn(
    dir.path,
    reel.connect(double.url, { cacheDir: dir.join("cache") }),
  );
  const file = await page.upload(spritePath("slime"));
  assert.match(
    (await page.ask("create", creation(file, { motion: "wan", go: false }))).cost,
    /1 Wan job/,
  );
  await page.ask("create", creation(file, { motion: "puppet" }));
  const waiting = await page.hero({ type: "amend", options: { motion: "wan", redraw: "none" } });
  assert.match(waiting.pending, /1 Wan job/);
  assert.equal(waiting.cards[0].hasTakes, false);
  const made = await page.hero({ type: "generate" });
  assert.deepEqual([made.pending, made.error, made.cards[0].hasTakes], [
    undefined,
    undefined,
    true,
  ]);
  assert.match((await page.hero({ type: "remake", run: made.cards[0].run })).pending, /1 Wan job/);
});

Deno.test("a rig from one action goes to all, and two more views give four directions", async () => {
  await using dir = await scratch();
  await using page = await projectIn(dir.path);
  const [file, south, north] = await Promise.all(
    ["side", "front", "back"].map((view) => page.upload(spritePath(`ranger-${view}`))),
  );
  await page.ask("create", creation(file));
  const [{ run }] = (await page.hero()).cards, address = `?run=${run}`;
  const { file: parts } = await page.ask(`rig${address}`, {});
  await page.ask(`state${address}`, {
    type: "options",
    options: { parts: { ...parts, plan: "robed" } },
  });
  assert.equal((await page.hero()).cards[0].hasOwnRig, true);
  assert.equal((await page.hero({ type: "share-rig", run })).cards[0].hasOwnRig, false);
  const turned = await page.hero({ type: "turn", south, north });
  assert.deepEqual(turned.cards.map(({ label, animation }) => animation && label), [
    "idle-east",
    "idle-west",
    "idle-south",
    "idle-north",
  ]);
  const { east } = (await readJsonFile(dir.join("characters.json"))).characters.hero.directions;
  assert.equal((await readJsonFile(dir.join(east.parts))).plan, "robed");
});

Deno.test("the pages read no file outside their folder", async () => {
  await using dir = await scratch();
  await Deno.copyFile(spritePath("fox"), dir.join("fox.png"));
  await using page = await projectIn(dir.join("project"));
  const file = await page.upload(spritePath("slime"));
  assert.match((await page.ask("inspect", { file: "../fox.png" })).error, /outside/);
  assert.match((await page.ask("create", creation("../fox.png"))).error, /outside/);
  await page.ask("create", creation(file));
  for (const change of [{ options: { palette: "../fox.png" } }, { held: { fox: "../fox.png" } }]) {
    assert.match((await page.hero({ type: "amend", ...change })).error, /outside/);
  }
});

Deno.test("a change to a manifest keeps its comments, and what a list of actions means", () => {
  const text =
    `{ // The cast\n "actions": ["idle", "walk"], "characters": { "a": "a.png", "b": { "sprite": "b.png", "actions": ["idle"] } } }`;
  const changed = amended(amended(text, "a", { actions: { walk: null } }), "b", {
    actions: { run: { fps: 9 } },
  });
  assert.match(changed, /\/\/ The cast/);
  assert.deepEqual(JSON.parse(changed.replace("// The cast", "")).characters, {
    a: { sprite: "a.png", actions: { walk: false } },
    b: { sprite: "b.png", actions: { idle: {}, walk: false, run: { fps: 9 } } },
  });
});

Deno.test("a file is told for a sprite and its facing, a sheet or an animation", async () => {
  await using dir = await scratch();
  await Deno.writeFile(
    dir.join("left.png"),
    await encodePng(mirror((await reel.readSprite(spritePath("ranger-side"))).image)),
  );
  await reel.save(await reel.animate({ effect: "flame" }), dir.join("flame"));
  const files = [
    spritePath("knight"),
    dir.join("left.png"),
    join(ROOT, "recipes/sheets/fox-run.jpg"),
    dir.join("flame/preview.gif"),
  ];
  const found = await Promise.all(files.map((file) => understand(file)));
  assert.deepEqual(found.map(({ kind, view }) => view ?? kind), [
    "side view facing right",
    "side view facing left",
    "sheet",
    "animation",
  ]);
});
