// Lists the names that programs and scripts can rely on. The same code read the release's names
// into fixtures/surface/, so a test only has to look for each of them in today's list.
import assert from "node:assert/strict";
import { join } from "node:path";
import * as reel from "../../mod.ts";
import { startDouble } from "../double/server.ts";
import { cli, inPairs, readJsonFile, scratch, spritePath } from "../support/cli.ts";

const SMALL = { sprite: spritePath("slime"), action: "walks", side: 64, length: 9, frames: 2 };
const SMALL_FLAGS = ["--action", "walks", "--side", "64", "--length", "9", "--frames", "2"];

/** Fails if a name in `fixtures/surface/FILE.json` is not among those that `list` finds today. */
export async function assertKept(file, list) {
  const path = join(import.meta.dirname, "fixtures", "surface", `${file}.json`);
  const released = await readJsonFile(path);
  const present = await list(Object.keys(released));
  const lost = Object.entries(released).flatMap(([owner, names]) =>
    names.filter((name) => !present[owner].includes(name)).map((name) => `${owner}: ${name}`)
  );
  assert.deepEqual(lost, []);
}

/** The paths of a value's fields, such as `items[].status`, down to `depth` levels. */
function fieldsOf(value, depth) {
  if (Array.isArray(value)) return fieldsOf(value[0], depth).map((field) => `[].${field}`);
  if (!depth || !value || typeof value !== "object" || ArrayBuffer.isView(value)) return [];
  return Object.entries(value).filter(([, inner]) => inner !== undefined).flatMap((
    [key, inner],
  ) => [
    key,
    ...fieldsOf(inner, depth - 1).map((field) => `${key}.${field}`.replace(".[]", "[]")),
  ]);
}

/** The fields of what each public function returns. */
export async function resultFields() {
  await using folder = await scratch();
  await using double = await startDouble();
  const server = reel.connect(double.url);
  const run = { server };
  const sprite = await reel.readSprite(SMALL.sprite);
  const start = reel.startImage(sprite, { ...SMALL, cell: 16 });
  const clip = await reel.makeClip(start, {}, run);
  const selection = await reel.pickFrames(clip);
  const redrawn = await reel.redraw(selection, {}, run);
  const animation = await reel.animate(SMALL);
  await reel.save(animation, folder.join("run"));
  const manifest = {
    defaults: { export: ["gif"] },
    actions: ["walk"],
    characters: { a: SMALL.sprite },
  };
  const results = {
    readSprite: sprite,
    startImage: start,
    makeClip: clip,
    readClip: await reel.readClip(folder.join("run", "preview.gif")),
    pickFrames: selection,
    redraw: redrawn,
    rasterize: await reel.rasterize(redrawn),
    animate: animation,
    readRecipe: await reel.readRecipe(folder.join("run", "recipe.json")),
    sequence: await reel.sequence({ image: SMALL.sprite, project: folder.path }),
    batch: await reel.batch(manifest, folder.join("batch")),
    pixelate: await reel.pixelate(start.image),
    drawSprite: await reel.drawSprite("a ball", {}, run),
    drawScene: await reel.drawScene("a meadow", { size: "32x32" }, run),
    drawTile: await reel.drawTile("grass", { size: 8 }, run),
    scoreFrames: reel.scoreFrames(animation.frames, { mode: "loop" }),
    planSweep: await reel.planSweep(SMALL, { seed: [1] }, run),
    sweep: await reel.sweep(SMALL, { fps: [8] }),
    compare: await reel.compare({ characters: [SMALL], chain: false }),
    study: await reel.study("palette", SMALL),
    simulateVideo: await reel.simulateVideo(animation.selection.clip),
    checkServer: await reel.checkServer(server),
  };
  return Object.fromEntries(
    Object.entries(results).map(([name, result]) => [name, fieldsOf(result, 2)]),
  );
}

async function printed(folder, args) {
  const { code, out, err } = await cli(folder, args);
  assert.equal(code, 0, `${args.join(" ")}: ${err}`);
  return out;
}

/** The flags in each command's `--help`, and the `KEY=VALUE` settings as `--wan shift`. */
export async function flagsOf(commands) {
  await using folder = await scratch();
  const entries = await inPairs(commands, async (command) => {
    const help = await printed(folder, [...command.split(" ").slice(1), "--help"]);
    const flags = [...help.matchAll(/^ {2}(-[\w-]+(?:, -[\w-]+)*)/gm)]
      .flatMap(([, names]) => names.split(", "));
    const settings = [...help.matchAll(/(--\w+) <key=value>[^(]*\(keys:([^)]*)\)/g)]
      .flatMap(([, flag, keys]) => keys.split(",").map((key) => `${flag} ${key.trim()}`));
    // An unknown command prints the program's help, whose flags every command has.
    assert.ok(help.startsWith(`Usage: ${command} `), `${command} is not a command`);
    return [command, [...flags, ...settings]];
  });
  return Object.fromEntries(entries);
}

/** The keys that each command prints with `--json`. */
export async function jsonKeys() {
  await using folder = await scratch();
  await using double = await startDouble();
  const url = ["--url", double.url];
  const { sprite, ...defaults } = SMALL;
  const characters = { slime: sprite };
  await reel.save(await reel.animate(SMALL), folder.join("run"));
  await Deno.writeTextFile(
    folder.join("game.json"),
    JSON.stringify({ defaults: { export: ["gif"] }, actions: { walk: defaults }, characters }),
  );
  const keys = {};
  const read = (commands) =>
    inPairs(Object.entries(commands), async ([name, args]) => {
      keys[name] = fieldsOf(JSON.parse(await printed(folder, [...args, "--json"])), 2);
    });
  await read({
    "animate": ["animate", sprite, ...SMALL_FLAGS],
    "sequence": ["sequence", sprite],
    "batch": ["batch", "game.json"],
    "batch --plan": ["batch", "game.json", "--plan", "--out", "planned"],
    "export": ["export", "run", "--to", "gif", "--out", "exported"],
    "sprite": ["sprite", "a ball", ...url],
    "scene": ["scene", "a meadow", "--size", "32x32", ...url],
    "tile": ["tile", "grass", "--size", "8", ...url],
    "sweep": ["sweep", sprite, ...SMALL_FLAGS, "--vary", "fps=8"],
    "sweep --plan": ["sweep", sprite, ...SMALL_FLAGS, "--vary", "fps=8", "--plan"],
    "score": ["score", "run"],
    "compare": ["compare", "--no-chain", "--character", "run/recipe.json"],
    "study": ["study", "palette", "--sprite", sprite, ...SMALL_FLAGS],
    "pixelate": ["pixelate", "run/start.png", "--out", "pixelated.png"],
    "check": ["check", ...url],
  });
  // These two need the entries that the stills left, and the second removes them.
  await read({ "cache list": ["cache", "list"] });
  await read({ "cache prune": ["cache", "prune", "--all"] });
  return keys;
}
