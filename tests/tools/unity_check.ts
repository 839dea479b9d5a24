// Compiles the Unity package against stand-ins, and runs it under Mono with the real command.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import imagescript from "imagescript";
import { startDouble } from "../double/server.ts";
import { readJsonFile, readPng, ROOT, scratch, spritePath } from "../support/cli.ts";

const PACKAGE = join(ROOT, "editors", "unity");
const ODD = `it's "a" $HOME & b`;
const ASSET = `Assets/${ODD}/${ODD}.png`;
const filesIn = (folder) => readdirSync(folder, { recursive: true });

async function compile(out, folder, ...flags) {
  const sources = filesIn(folder).filter((name) => name.endsWith(".cs"));
  const { success, stdout, stderr } = await new Deno.Command("mcs", {
    args: ["-langversion:7", "-warnaserror", `-out:${out}`, ...flags, ...sources],
    cwd: folder,
  }).output();
  assert.ok(success, new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr));
}

/** Opens a new project with the knight selected, fills in the window and presses Animate. */
async function animateIn(dir, form, { png = readFileSync(spritePath("knight")), ...scene } = {}) {
  const project = dir.join(ODD), at = (...parts) => join(project, ...parts);
  const home = dir.join(`home ${ODD}`);
  const editor = dir.join("Editor.exe"), program = join(home, ".deno", "bin", "spritereel");
  await compile(editor, join(ROOT, "tests", "tools", "unity"));
  await compile(dir.join("Spritereel.Editor.dll"), PACKAGE, "-target:library", `-r:${editor}`);
  await Deno.mkdir(dirname(at(ASSET)), { recursive: true });
  await Deno.writeFile(at(ASSET), png);
  const launcher =
    '#!/bin/sh\nHOME="$REAL_HOME" exec "$DENO" run -qA -c "$ROOT/deno.json" "$ROOT/lib/cli/main.ts" "$@"';
  await Deno.mkdir(dirname(program), { recursive: true });
  await Deno.writeTextFile(program, launcher, { mode: 0o755 });
  const { width, height } = await readPng(at(ASSET));
  await Deno.writeTextFile(
    at("scene.json"),
    JSON.stringify({
      asset: ASSET,
      size: [width, height],
      slices: [[0, 0, width, height]],
      selected: -1,
      form: Object.entries(form).map(([label, value]) => ({
        label,
        value,
      })),
      ...scene,
    }),
  );
  const env = {
    HOME: home,
    REAL_HOME: Deno.env.get("HOME"),
    DENO: Deno.execPath(),
    ROOT,
    COMFY_URL: "",
    SPRITEREEL_CACHE: dir.join("cache"),
  };
  let exited = false;
  const report = new Deno.Command("mono", { args: [editor], cwd: project, env }).output()
    .then(({ success, stderr }) => {
      exited = true;
      assert.ok(success, new TextDecoder().decode(stderr));
      return readJsonFile(at("report.json"));
    });
  async function until(isSo) {
    while (!isSo()) {
      if (exited) assert.fail(`The job ended early: ${(await report).message}`);
      await new Promise((wake) => setTimeout(wake, 20));
    }
  }
  return {
    at,
    report,
    until,
    read: (path) => existsSync(at(path)) ? readFileSync(at(path), "utf8") : "",
    inJob: (name) => at("Library/Spritereel", readdirSync(at("Library/Spritereel"))[0], name),
    press: (name) => Deno.writeTextFile(at(name), ""),
    async reload() {
      await this.press("reload");
      await until(() => !existsSync(at("reload")));
    },
  };
}

Deno.test("every file and folder of the package has a .meta with a guid of its own", () => {
  const names = filesIn(PACKAGE), metas = names.filter((name) => name.endsWith(".meta"));
  const assets = names.filter((name) => !metas.includes(name));
  assert.deepEqual(metas.toSorted(), assets.map((name) => `${name}.meta`).sort());
  const guids = metas.map((name) => /^guid: (\w{32})$/m.exec(readFileSync(join(PACKAGE, name)))[1]);
  assert.equal(new Set(guids).size, assets.length);
});

Deno.test("a type animates a slice of a sheet, and its clip is selected", async () => {
  await using dir = await scratch();
  const knight = await imagescript.Image.decode(readFileSync(spritePath("knight")));
  const { width, height } = knight;
  const png = await new imagescript.Image(width * 2, height * 2).composite(knight, width, 0)
    .encode();
  const slices = [[0, 0, width, height], [width, height, width, height]];
  const form = { Animation: "Run forward", "Frames a second": "24", Loop: "false" };
  const unity = await animateIn(dir, form, { png, slices, selected: 1 });
  const { selected, message } = await unity.report;
  assert.match(selected, /^Assets\/TJGenerators\/History\/Sequence_\w+\/frontRun\.anim$/, message);
  assert.match(message, /Verdict: \w+[^]*built-in puppet/);
  assert.match(unity.read(selected), /m_SampleRate: 24\b[^]*m_LoopTime: 0/);
  assert.deepEqual(await readPng(unity.inJob("sprite.png")), await readPng(spritePath("knight")));
  assert.deepEqual(filesIn(unity.at()).filter((name) => name.endsWith(".cs")), []);
});

Deno.test("a sentence arrives unchanged, and its job survives a reload", async () => {
  await using dir = await scratch();
  await using double = await startDouble();
  const release = double.queue.hold(), sentence = `-runs, ${ODD} \\ é`;
  const unity = await animateIn(dir, {
    Animation: "From a sentence",
    Sentence: sentence,
    "What it shows": ODD,
    Command: dir.join(`home ${ODD}`, ".deno", "bin", "spritereel"),
    "ComfyUI address": double.url,
  });
  await unity.until(() => double.queue.running && /^Wan/.test(unity.read("progress.txt")));
  await unity.reload();
  release();
  const { selected, message } = await unity.report;
  assert.match(selected, /^Assets\/Spritereel\/it_s_a_HOME_b_\w+\/.*\.anim$/, message);
  assert.match(unity.read(selected), /m_LoopTime: 1/);
  const recipe = JSON.parse(unity.read(join(dirname(selected).slice(7), "recipe.json")));
  assert.deepEqual([recipe.action, recipe.description, recipe.fps], [sentence, ODD, 12]);
  assert.deepEqual(filesIn(unity.at()).filter((name) => name.endsWith(".cs")), []);
});

Deno.test("Cancel reaches the server, also after a reload", async () => {
  await using dir = await scratch();
  await using double = await startDouble();
  const release = double.queue.hold();
  const unity = await animateIn(dir, { "ComfyUI address": double.url });
  await unity.until(() => double.queue.running);
  await unity.reload();
  await unity.press("Cancel");
  assert.deepEqual(await unity.report, { message: "Cancelled.", severity: "Info", selected: "" });
  release();
  await double.queue.idle;
  assert.deepEqual([...double.queue.history.values()].map((job) => job.status.completed), [false]);
});

Deno.test("a command that is killed is reported", async () => {
  await using dir = await scratch();
  await using double = await startDouble();
  const release = double.queue.hold();
  const unity = await animateIn(dir, { "ComfyUI address": double.url });
  await unity.until(() => double.queue.running);
  await unity.reload();
  Deno.kill((await readJsonFile(unity.inJob("status.json"))).pid, "SIGKILL");
  assert.match((await unity.report).message, /was stopped/);
  release();
});

Deno.test("each error is shown with its fix, and nothing is imported", async () => {
  const slices = [[0, 0, 4, 4], [4, 0, 4, 4]];
  for (
    const [form, scene, advice] of [
      [{ Animation: "From a sentence", Sentence: "plays the violin" }, {}, /puppet cannot act/],
      [{ Animation: "From a sentence" }, {}, /Write what the sprite does/],
      [{ Command: "./missing" }, {}, /Install spritereel[^]*not found/],
      [{}, { slices }, /is a sheet/],
      [{}, { slices, selected: 0, size: [8, 8] }, /Max Size/],
    ]
  ) {
    await using dir = await scratch();
    const unity = await animateIn(dir, form, scene), report = await unity.report;
    assert.match(report.message, advice);
    assert.deepEqual([report.severity, report.selected], ["Error", ASSET]);
    assert.deepEqual(readdirSync(unity.at("Assets")), [ODD]);
  }
});
