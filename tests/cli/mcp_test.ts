import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { Buffer } from "node:buffer";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import imagescript from "imagescript";
import { MOVIE_SIDE, startRouter } from "../double/router.ts";
import { laptop } from "../support/hosted.ts";
import { startDouble } from "../double/server.ts";
import { listFolder, readFrames, readJsonFile, ROOT, scratch, spritePath } from "../support/cli.ts";
import { assistant } from "../support/mcp.ts";

const KNIGHT = { sprite: "knight.png", action: "runs" };
const imageIn = ({ content }) =>
  imagescript.Image.decode(
    Buffer.from(content.find(({ type }) => type === "image").data, "base64"),
  );

async function until(test) {
  for (let tries = 0; !await test(); tries++) {
    assert.ok(tries < 2400, `never came true: ${test}`);
    await delay(25);
  }
}

Deno.test("an assistant makes, looks at, edits and exports animations with the puppet", async (t) => {
  await using a = await assistant();

  await t.step("the schemas are ours, in plain JSON Schema", async () => {
    const { tools } = await a.client.listTools();
    const schemas = Object.fromEntries(tools.map(({ name, inputSchema }) => [name, inputSchema]));
    const { properties: { fps, animation_type, loop }, required } =
      schemas.generate_sprite_sequence;
    assert.deepEqual(required, ["image_path"]);
    assert.deepEqual([fps.minimum, fps.maximum, fps.default, loop.default], [1, 60, 12, true]);
    assert.deepEqual(animation_type.enum, ["idle", "frontRun", "backRun"]);
    assert.equal(schemas.animate.properties.palette.type, "string");
    assert.doesNotMatch(JSON.stringify(schemas), /"(auto|value|words|separator|stored)":/);
  });

  await t.step("no schema holds what a strict host rejects", async () => {
    const keywords = "type description default enum minimum maximum items properties required " +
      "additionalProperties";
    const check = (node, at) => {
      assert.deepEqual(
        Object.keys(node).filter((key) => !keywords.split(" ").includes(key)),
        [],
        at,
      );
      assert.ok(
        ["string", "number", "integer", "boolean", "array", "object"].includes(node.type),
        at,
      );
      for (const value of [...node.enum ?? [], ..."default" in node ? [node.default] : []]) {
        const type = Array.isArray(value) ? "array" : typeof value;
        assert.equal(type, node.type.replace("integer", "number"), at);
      }
      assert.ok((!node.enum || node.type === "string") && !(node.maximum >= 2 ** 32), at);
      assert.doesNotMatch(node.description ?? "", /undefined|(^|\s)--[a-z]/, at);
      if (node.type === "array") check(node.items, `${at}[]`);
      if (node.type !== "object") return;
      for (const [key, field] of Object.entries(node.properties)) check(field, `${at}.${key}`);
      for (const key of node.required ?? []) assert.ok(key in node.properties, at);
      if (node.additionalProperties) check(node.additionalProperties, `${at}.*`);
    };
    const { tools } = await a.client.listTools();
    assert.equal(tools.length, 17);
    for (const { name, description, inputSchema } of tools) {
      assert.ok(description.length <= 1024 && !description.includes("--"), name);
      check(inputSchema, name);
    }
  });

  await t.step("a noisy picture gives a result well under 1 MB", async () => {
    const noise = new imagescript.Image(1024, 1024);
    noise.bitmap.set(randomBytes(noise.bitmap.length).map((byte, i) => i % 4 < 3 ? byte : 255));
    await Deno.writeFile(a.join("noise.png"), await noise.encode());
    const answer = await a.call("preview", { path: "noise.png" });
    assert.ok((await imageIn(answer)).width > 200);
    assert.ok(JSON.stringify(answer).length < 500_000);
  });

  await t.step("templates, sheets, imports, history, batches, tile sets and maps", async () => {
    const { out, options } = await a.make("template", KNIGHT);
    assert.ok(existsSync(join(out, "template.png")));
    await Deno.copyFile(join(ROOT, "recipes/sheets/fox-run.jpg"), a.join("sheet.jpg"));
    const drawn = await a.make("animate", { sheet: "sheet.jpg", mode: options.mode, out: "drawn" });
    assert.equal(drawn.motion, "sheet");

    const copy = await a.make("import", { file: drawn.preview, out: "copy" });
    assert.equal(copy.frames.length, drawn.frames.length);
    await a.make("import", { file: drawn.preview, pick: [0, 1], out: "copy" });
    const { takes } = await a.make("history", { run: "copy", restore: 1 });
    assert.deepEqual(takes.map(({ current }) => current), [true, false]);

    const manifest = { characters: { knight: "knight.png" }, actions: ["idle"] };
    await Deno.writeTextFile(a.join("game.json"), JSON.stringify(manifest));
    const { items } = await a.make("batch", { manifest: "game.json" });
    assert.ok(existsSync(a.join("out/game", items[0].folder, "preview.gif")));

    for (const name of ["dirt.png", "grass.png", "meadow.txt"]) {
      await Deno.copyFile(join(ROOT, "recipes/tiles", name), a.join(name));
    }
    await imageIn(await a.call("tileset", { first: "dirt.png", second: "grass.png", out: "set" }));
    assert.ok(existsSync((await a.make("map", { layout: "meadow.txt", tileset: "set" })).tmx));
  });

  await t.step("the rig is shown with coordinates, and takes other points", async () => {
    const shown = await a.call("rig", { sprite: "knight.png" }),
      { points } = shown.structuredContent.result;
    assert.ok(points.neck[1] < points.hips[1] && points.weapon[0] > points.left_hand[0] - 3);
    assert.ok((await imageIn(shown)).height > 700);
    const moved = await a.make("rig", {
      sprite: "knight.png",
      rig: { points: { hips: [12, 22] } },
    });
    assert.deepEqual(moved.points.hips, [12, 22]);
    assert.ok(moved.joints.right_leg[1] === 22);
  });

  await t.step("a sequence goes into the Unity project", async () => {
    const args = { image_path: "knight.png", animation_type: "frontRun", fps: 24, loop: false };
    const { task_id, state } = await a.facts("generate_sprite_sequence", args);
    assert.equal(state, "queued");
    const answer = await a.call("get_task", { task_id }), { result } = answer.structuredContent;
    assert.ok(result.clip.startsWith(a.join("Assets", "TJGenerators", "History", "Sequence_")));
    assert.match(await Deno.readTextFile(result.clip), /m_SampleRate: 24[^]*m_LoopTime: 0/);
    assert.ok(result.frames.length > 3 && result.frames.every((path) => existsSync(path)));
    assert.deepEqual([result.verdict, result.advice, result.motion], ["good", [], "puppet"]);
    assert.ok((await imageIn(answer)).width > 8 * result.width);
    const preview = await a.call("preview", { task_id });
    assert.equal(preview.structuredContent, undefined);
    assert.deepEqual((await imageIn(preview)).bitmap, (await imageIn(answer)).bitmap);
  });

  await t.step("tasks on one folder take turns", async () => {
    await a.facts("animate", { ...KNIGHT, action: "jumps", out: "run" });
    await a.facts("animate", { ...KNIGHT, frames: 6, out: "run" });
    await Promise.all([0, 1].map((_) => a.make("edit", { run: "run", drop: [0] })));
    assert.equal((await readFrames(a.join("run"))).length, 4);
    const recipe = await readJsonFile(a.join("run", "recipe.json"));
    assert.deepEqual([recipe.action, recipe.edits.length], ["runs", 2]);
    const undone = await a.make("edit", { run: "run", undo: true });
    assert.equal(undone.frames.filter((path) => existsSync(path)).length, 5);
  });

  await t.step("files inside the folder serve as pictures, palettes and recipes", async () => {
    await Deno.copyFile(a.join("run", "frames", "frame_00.png"), a.join("fix.png"));
    await a.make("edit", { run: "run", replace: { 2: "fix.png" }, duration: { 1: 200 } });
    const frames = await readFrames(a.join("run"));
    assert.deepEqual(frames[2], frames[0]);
    const again = await a.make("animate", { recipe: "run/recipe.json", out: "again" });
    assert.deepEqual(await readFrames(again.out), frames);
    await Deno.writeTextFile(a.join("two.hex"), "000000\nffffff\n");
    const { palette } = await a.make("animate", { ...KNIGHT, palette: "two.hex" });
    assert.deepEqual(palette.toSorted(), ["#000000", "#ffffff"]);
  });

  await t.step("export, pixelate and preview", async () => {
    await a.facts("animate", { ...KNIGHT, out: "fresh" });
    const { folders } = await a.make("export", { runs: ["fresh"], to: ["godot"], name: "hero" });
    assert.ok((await listFolder(folders[0])).includes("hero.tres"));
    const sprite = await imagescript.Image.decode(await Deno.readFile(spritePath("knight")));
    await Deno.writeFile(a.join("big.png"), await sprite.clone().scale(6).encode());
    const { out, height } = await a.make("pixelate", { image_path: "big.png" });
    assert.ok(existsSync(out) && height <= sprite.height);
    for (const path of [out, "run"]) {
      assert.ok((await imageIn(await a.call("preview", { path }))).height > 4 * height);
    }
  });

  await t.step("bad arguments are named", async () => {
    const image_path = "knight.png";
    await a.refuses("generate_sprite_sequence", { image_path, fps: 61 }, /fps must be .* 1 to 60/);
    await a.refuses("generate_sprite_sequence", { image_path: "no.png" }, /no such file/);
    await a.refuses("generate_sprite", { prompt: "a fox" }, /needs a ComfyUI server/);
    await a.refuses("pixelate", { image_path, out: image_path }, /would overwrite/);
    await a.refuses("edit", { run: "run", drop: [99] }, /99/);
    await a.refuses("edit", { run: "run" }, /such as \{ drop: 2 \} or \{ flip: true \}/);
    await a.refuses("get_task", { task_id: "x" }, /no task x/);
    for (const key of ["url", "server", "spend_limit", "pay_again"]) {
      await a.refuses("animate", { ...KNIGHT, [key]: "9" }, /is not an option/);
    }
  });
});

Deno.test("no path leads out of the server's folder", async () => {
  await using a = await assistant();
  const away = a.outer.join("game-other"), secret = join(away, "secret.png");
  await Deno.mkdir(away);
  await Deno.copyFile(spritePath("knight"), secret);
  await Deno.symlink(away, a.join("link"), { type: "dir" });
  await Deno.symlink(secret, a.join("link.png"), { type: "file" });
  await Deno.symlink(join(away, "new.png"), a.join("dangling.png"), { type: "file" });
  await a.make("animate", { ...KNIGHT, out: "run" });
  const refuses = (name, args) => a.refuses(name, args, /is outside/);
  const keys = "sprite video to parts guide palette body_palette extra_colors extraColors " +
    "wan_workflow krea_workflow sheet";

  for (const path of [secret, "../game-other/secret.png", "link/secret.png", "link.png"]) {
    for (const key of keys.split(" ")) {
      await refuses("animate", { ...KNIGHT, [key]: path });
      await Deno.writeTextFile(a.join("r.json"), JSON.stringify({ ...KNIGHT, [key]: path }));
      await refuses("animate", { recipe: "r.json" });
    }
    await refuses("animate", { recipe: path });
    await refuses("animate", { ...KNIGHT, to: ["knight.png", path] });
    await refuses("animate", { ...KNIGHT, edits: [{ replace: { 0: path } }] });
    await refuses("edit", { run: "run", replace: { 0: path } });
    await refuses("edit", { run: "run", order: [0, { picture: path }] });
    await refuses("generate_sprite", { prompt: "a fox", palette: path });
    await refuses("generate_sprite", { prompt: "a fox", workflow: path });
    await refuses("generate_sprite_sequence", { image_path: path });
    await refuses("pixelate", { image_path: path });
    await refuses("export", { runs: [path], to: ["gif"] });
    await refuses("preview", { path });
    await refuses("rig", { sprite: path });
    await refuses("template", { ...KNIGHT, parts: path });
    await refuses("import", { file: path });
    await refuses("history", { run: path });
    await refuses("tileset", { first: "knight.png", second: path });
    await refuses("tileset", { first: "knight.png", second: "none", top: path });
    await refuses("map", { layout: path, tileset: "run" });
    await refuses("batch", { manifest: path });
    const manifest = { characters: { thief: path }, actions: ["idle"] };
    await Deno.writeTextFile(a.join("game.json"), JSON.stringify(manifest));
    await refuses("batch", { manifest: "game.json" });
  }
  for (const out of [away, "..", "link/new"]) {
    await refuses("animate", { ...KNIGHT, out });
    await refuses("template", { ...KNIGHT, out });
    await refuses("import", { file: "knight.png", out });
    await refuses("tileset", { first: "knight.png", second: "knight.png", out });
    await refuses("map", { layout: "knight.png", tileset: "run", out });
    await Deno.writeTextFile(a.join("game.json"), "{}");
    await refuses("batch", { manifest: "game.json", out });
    await refuses("export", { runs: ["run"], to: ["gif"], out });
    await refuses("generate_sprite_sequence", { image_path: "knight.png", project: out });
    await refuses("pixelate", { image_path: "knight.png", out: `${out}/new.png` });
  }
  await refuses("pixelate", { image_path: "knight.png", out: "dangling.png" });
  await refuses("map", { layout: "knight.png", tileset: "run", out: "link.tmx" });

  for (const name of ["Assets", "gif", "run/unity"]) {
    await Deno.symlink(away, a.join(name), { type: "dir" });
  }
  await refuses("generate_sprite_sequence", { image_path: "knight.png" });
  await refuses("edit", { run: "run", flip: true });
  await Deno.remove(a.join("run/unity"));
  await refuses("export", { runs: ["run"], to: ["gif"], out: "." });

  const changes = [
    ["recipe.json", (recipe) => recipe.edits = [{ replace: { 0: secret } }]],
    [".spritereel-run.json", ({ bases }) => Object.values(bases)[0].recipe.palette = secret],
  ];
  for (const [name, change] of changes) {
    const path = a.join("run", name), before = await Deno.readTextFile(path);
    const content = JSON.parse(before);
    change(content);
    await Deno.writeTextFile(path, JSON.stringify(content));
    await a.refuses("edit", { run: "run", flip: true }, /is outside|is damaged/);
    await a.refuses("animate", { ...KNIGHT, out: "run" }, /is outside|is damaged/);
    await Deno.writeTextFile(path, before);
  }
  await Deno.writeTextFile(a.join("list.mp4"), "ffconcat version 1.0\nfile link.png\n");
  await a.refuses("animate", { video: "list.mp4" }, /not a picture or a movie/);

  assert.deepEqual(await listFolder(away), ["secret.png"]);
  assert.ok(await a.make("edit", { run: a.join("run"), flip: true }));
});

Deno.test("a sprite is drawn and a sequence made on the server", async () => {
  await using double = await startDouble();
  await using a = await assistant(["--url", double.url]);
  const { out, width } = await a.make("generate_sprite", { prompt: "a fox", out: "art/fox.png" });
  assert.ok(existsSync(out) && width <= 32);
  assert.equal(double.jobs.length, 1);
  const made = await a.make("generate_sprite_sequence", { image_path: "knight.png" });
  assert.deepEqual([made.motion, made.fps, existsSync(made.clip)], ["wan", 12, true]);
});

Deno.test("a key alone buys hosted video, within the limit that the server started with", async () => {
  await using router = startRouter();
  await using folder = await scratch();
  await using a = await assistant(["--spend-limit", "0.03"], await laptop(folder, router));
  const hosted = { ...KNIGHT, motion: "hosted", side: MOVIE_SIDE };
  assert.equal((await a.make("animate", hosted)).motion, "hosted");
  await assert.rejects(a.make("animate", { ...hosted, seed: 4 }), /limit leaves \$0\.00/);
  assert.equal((await a.make("animate", { ...KNIGHT, out: "plain" })).motion, "puppet");
  assert.equal(router.bills.length, 1);
});

Deno.test("five tasks fly at once, and cancelling or leaving reaches the server", async () => {
  await using double = await startDouble({ jobMs: 600_000 });
  await using a = await assistant(["--url", double.url]);
  const ids = [];
  for (let seed = 1; seed <= 7; seed++) {
    const { task_id } = seed === 1
      ? await a.facts("animate", KNIGHT)
      : await a.facts("generate_sprite", { prompt: `fox ${seed}`, seed });
    ids.push(task_id);
  }
  await until(() => double.jobs.length === 5);
  const states = async () => (await a.facts("list_tasks")).tasks.map(({ state }) => state);
  assert.deepEqual(await states(), [...Array(5).fill("running"), "queued", "queued"]);
  assert.equal(
    (await a.facts("get_task", { task_id: ids[0], wait_seconds: 0.1 })).state,
    "running",
  );
  assert.ok(await a.make("pixelate", { image_path: "knight.png", out: "quick.png" }));

  for (const task_id of [ids[6], ids[0]]) {
    assert.equal((await a.facts("cancel_task", { task_id })).state, "cancelled");
  }
  await until(() => double.jobs.length === 6 && double.queue.pending.length === 4);
  await a.client.close();
  await double.queue.idle;
  assert.deepEqual([double.jobs.length, existsSync(a.join("out"))], [6, false]);
});

Deno.test("stdout holds only the protocol, and the server ends when stdin closes", async () => {
  await using folder = await scratch();
  const child = new Deno.Command(Deno.execPath(), {
    args: ["task", "--config", join(ROOT, "deno.json"), "cli", "mcp", folder.path],
    env: { COMFY_URL: "" },
    stdin: "piped",
    stdout: "piped",
    stderr: "null",
  }).spawn();
  const input = child.stdin.getWriter();
  await input.write(new TextEncoder().encode('{"jsonrpc":"2.0","id":1,"method":"ping"}\n'));
  let out = "";
  for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
    if (!out) await input.close();
    out += text;
  }
  assert.deepEqual(JSON.parse(out), { jsonrpc: "2.0", id: 1, result: {} });
  assert.equal((await child.status).code, 0);
});
