import assert from "node:assert/strict";
import { Command as Program } from "commander";
import "../../lib/display/register.ts";
import { describeOptions } from "../../lib/base/options/describe.ts";
import { addFlags } from "../../lib/cli/flags.ts";
import { formatHelp } from "../../lib/cli/help.ts";
import { mcpCommand, openCommand } from "../../lib/cli/serve.ts";
import { LEADS, OPTION_TOPICS, TASKS } from "../../lib/cli/topics.ts";
import { perform, prepare } from "../../lib/commands/command.ts";
import { COMMANDS } from "../../lib/commands/mod.ts";
import { recipeSchema } from "../../lib/recipe/schema.ts";
import { cli, scratch, spritePath } from "../support/cli.ts";

const ROWS = { ...COMMANDS, open: () => openCommand, mcp: () => mcpCommand };
const namesIn = (topics) => topics.flatMap(([, names]) => names.split(" "));
const tooWide = (help) => help.split("\n").filter((line) => line.length > 80);

async function programOf(name) {
  const row = await ROWS[name](), program = new Program(name).exitOverride();
  let help = "";
  program.configureHelp({ formatHelp }).configureOutput({ writeOut: (text) => help += text });
  const typed = addFlags(program, row);
  program.outputHelp();
  return { row, program, typed, help };
}

Deno.test("the help leads with examples and four commands, and files each under a task", async () => {
  await using dir = await scratch();
  const { out } = await cli(dir, ["--help"]);
  assert.deepEqual(out.match(/^[A-Z].*:$/gm), [
    "Examples:",
    ...TASKS.map(([title]) => `${title}:`),
    "Options:",
  ]);
  for (const name of namesIn(TASKS)) assert.match(out, new RegExp(`^  ${name}  +[A-Z]`, "m"));
  assert.deepEqual(tooWide(out), []);
});

Deno.test("every option of a recipe has one topic in lib/cli/topics.ts", () => {
  const keys = describeOptions(recipeSchema).map(({ key }) => key);
  assert.deepEqual([...namesIn(OPTION_TOPICS), "version"].sort(), keys.sort());
});

Deno.test("each command's help fits 80 columns, and shows every flag once", async () => {
  for (const name of Object.keys(ROWS)) {
    const { program, help } = await programOf(name);
    assert.deepEqual(tooWide(help), [], name);
    for (const { flags } of program.options.filter(({ hidden }) => !hidden)) {
      assert.equal(
        help.split(new RegExp(`^  ${RegExp.escape(flags)}(?:  |$)`, "m")).length,
        2,
        flags,
      );
    }
    if (!LEADS[name]?.common) continue;
    const first = help.split("\n\n").find((part) => /^ {2}-/m.test(part));
    assert.ok(first.startsWith("Common options:"), name);
    assert.equal(first.match(/^ {2}-/gm).length, LEADS[name].common.split(" ").length, name);
  }
});

Deno.test("the examples run, one after another", async () => {
  await using dir = await scratch();
  await Deno.copyFile(spritePath("slime"), dir.join("hero.png"));
  const manifest = { characters: { hero: "hero.png" }, actions: ["idle"] };
  await Deno.writeTextFile(dir.join("game.json"), JSON.stringify(manifest));
  const caller = { folder: dir.path, onProgress() {} };
  const hero = { input: "hero.png", preset: "idle", frame_size: "48x48", export: "gif,sheet" };
  await perform(await ROWS.animate(), { ...hero, name: "hero", out: "art" }, caller);
  await Deno.copyFile(dir.join("art/gif/hero.gif"), dir.join("hero.gif"));
  await Deno.copyFile(dir.join("art/spritesheet.png"), dir.join("strip.png"));

  for (const example of Object.values(LEADS).flatMap(({ examples }) => examples)) {
    const [name, ...words] = example.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ""));
    const { row, program, typed } = await programOf(name);
    program.parse(words, { from: "user" });
    const { run } = await prepare(row, typed(assert.fail), caller);
    // The workbench would serve until it is stopped.
    if (name !== "open") assert.notEqual((await run()).ok, false, example);
  }
});

Deno.test("a refusal names the flag that was typed, or the key in a file", async () => {
  await using dir = await scratch();
  await Deno.writeTextFile(dir.join("r.json"), '{"extra_colors": "no colour"}');
  const wrong = ["--extra-colors", "no colour", "--wan", "hi_cfg=-1"];
  const [typed, stored] = await Promise.all([
    cli(dir, ["animate", spritePath("knight"), ...wrong]),
    cli(dir, ["animate", "r.json"]),
  ]);
  assert.match(typed.err, /^error: --extra-colors .*\n--wan \(hi_cfg\) must be/);
  assert.match(stored.err, /r\.json: extra_colors /);
  assert.deepEqual([typed.code, stored.code], [2, 2]);
});
