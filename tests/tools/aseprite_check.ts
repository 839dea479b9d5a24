// Runs the Aseprite extension under lua5.4 against stand-ins, with the real command behind them.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import manifest from "../../editors/aseprite/package.json" with { type: "json" };
import { packedPixels } from "../../lib/image/bitmap.ts";
import { boundsOf, crop } from "../../lib/image/geometry.ts";
import { startDouble } from "../double/server.ts";
import { aseprite, cel, chunk, layer, le } from "../image/files.ts";
import { readFrames, readJsonFile, readPng, ROOT, scratch, spritePath } from "../support/cli.ts";

const ODD = `it's "a" & $HOME $(echo b) \`echo c\` 100% é`;
const WHITE = 0xffffffff;
const knight = await readPng(spritePath("knight")), box = boundsOf(knight);
const art = crop(knight, box);

/** A value as Lua source. With `floats`, numbers are as Aseprite's `json.decode` gives them. */
function lua(value, floats = false) {
  if (value === null || value === undefined) return "nil";
  if (typeof value === "string") {
    return `"${[...new TextEncoder().encode(value)].map((byte) => `\\${byte}`).join("")}"`;
  }
  if (typeof value !== "object") {
    return floats && Number.isInteger(value) ? `${value}.0` : `${value}`;
  }
  const items = Array.isArray(value)
    ? value.map((item) => lua(item, floats))
    : Object.entries(value).map(([key, item]) => `[${lua(key)}]=${lua(item, floats)}`);
  return `{${items.join(",")}}`;
}

/** A sprite of two frames: an empty one, then the knight at 5,1, with its legs on a layer. */
function drawing({ bits = 32, backdrop = 0, blank = false } = {}) {
  const width = art.width + 7, height = art.height + 3;
  const grey = (word) => (0xff000000 | (word >> 8 & 255) * 0x10101) >>> 0;
  const words = [...packedPixels(crop(art, { x: -5, y: -1, width, height }))]
    .map((word) => blank || word >>> 24 === 0 ? backdrop : bits === 16 ? grey(word) : word);
  // The transparent index holds a colour of the art, which must not be taken from there.
  const colors = [...new Set(words.filter(Boolean))], palette = [colors[0] ?? 0, ...colors];
  const bytesOf = (word) =>
    bits === 32
      ? le(4, word)
      : bits === 16
      ? [word & 255, word >>> 24]
      : [colors.indexOf(word) + 1];
  const part = (index, isLegs) => {
    const own = words.map((word, i) => i >= width * (height - 8) === isLegs ? word : 0);
    return cel(index, { width, height, data: own.flatMap(bytesOf) });
  };
  const entries = palette.flatMap((word) => [0, 0, ...le(4, word)]);
  const file = aseprite({ width, height, bits }, [
    chunk(0x2019, [...le(4, palette.length, 0, palette.length - 1, 0, 0), ...entries]),
    layer({ name: "body" }),
    layer({ name: backdrop ? "more" : "legs" }),
  ], [part(0, false), part(1, true)]);
  const colorMode = { 32: 0, 16: 1, 8: 2 }[bits], renders = [words.map(() => 0), words];
  return { file, width, height, colorMode, transparent: 0, palette, renders };
}

/** Uses the dialog once. `onTick` may return what the user does meanwhile. With `variables`, it is on
 * Windows, and the first of them names the temp folder. */
async function useDialog(
  dir,
  double,
  fields,
  { sprite = drawing(), onTick, locked, variables } = {},
) {
  const temp = dir.join(`temp ${ODD}`);
  const command = variables ? dir.join("José 山田") : join(temp, `sprite reel ${ODD}`);
  const windows = variables &&
    Object.fromEntries(variables.map((name, i) => [name, i ? dir.path : temp]));
  await Deno.mkdir(temp);
  const launcher =
    '#!/bin/sh\nexec "$DENO" run -qA --config "$ROOT/deno.json" "$ROOT/lib/cli/main.ts" "$@"';
  await Deno.writeTextFile(command, launcher, { mode: 0o755 });
  const { file, ...given } = sprite, seen = {};
  const env = { DENO: Deno.execPath(), ROOT, SPRITEREEL_CACHE: dir.join("cache"), COMFY_URL: "" };
  const answers = {
    setup: () => ({
      ...given,
      temp,
      locked,
      windows,
      extension: join(ROOT, "editors", "aseprite"),
      script: manifest.contributes.scripts[0].path,
      fields: { command, url: double.url, motion: "puppet", ...fields },
    }),
    decode: JSON.parse,
    // Stands in for cmd.exe, which expands variables once and gets only ASCII unharmed.
    async cmd(line) {
      assert.match(line, /^[ -~]+$/);
      const [, folder] = /^start "" \/min \/d "(.+)" cmd \/c \.\\run\.cmd$/.exec(line);
      const cwd = folder.replace("\\", "/").replace(/%(\w+)%/g, (_, name) => windows[name]);
      const script = await Deno.readTextFile(join(cwd, "run.cmd"));
      const [, program] = /^chcp 65001 >nul\r\ncall "(.+)" request request\.json /.exec(script);
      await new Deno.Command(program, { args: ["request", "request.json"], cwd, env }).output();
      await Deno.writeTextFile(join(cwd, "ended"), "");
      return true;
    },
    is: (path, kind) => existsSync(path) && Deno.statSync(path)[kind],
    mkdir: (path) => Deno.mkdir(path),
    save(path) {
      seen.folder = dirname(path);
      return Deno.writeFile(path, file);
    },
    async png(path) {
      assert.equal((await Deno.readFile(path))[25], 6, "Aseprite loads only RGBA as an RGB image");
      const image = await readPng(path);
      return { width: image.width, height: image.height, words: [...packedPixels(image)] };
    },
    async tick(status) {
      await sleep(50);
      return onTick?.(status);
    },
    end: (state) => void Object.assign(seen, state),
  };
  const child = new Deno.Command("lua5.4", {
    args: [join(ROOT, "tests", "tools", "aseprite_stand_ins.lua")],
    env,
    stdin: "piped",
    stdout: "piped",
  }).spawn();
  const input = child.stdin.getWriter();
  for await (const line of createInterface({ input: Readable.fromWeb(child.stdout) })) {
    const [name, ...args] = JSON.parse(line), answer = await answers[name](...args);
    await input.write(new TextEncoder().encode(`${lua(answer, name === "decode")}\n`));
  }
  await input.close();
  assert.ok((await child.status).success);
  while (seen.folder && !existsSync(join(seen.folder, "ended"))) await sleep(20);
  return seen;
}

/** The opaque pixels of a picture whose corner lies at x,y. */
const dots = (words, width, x, y) =>
  [...words].flatMap((word, i) =>
    word >>> 24 ? [`${x + i % width},${y + Math.floor(i / width)},${word}`] : []
  );

function dotsOfCel({ values, width, x, y }, colorMode, palette) {
  const toRgba = [
    (value) => value,
    (value) => (value >> 8 << 24 | (value & 255) * 0x10101) >>> 0,
    (value) => value && palette[value],
  ][colorMode];
  return dots(values.map(toRgba), width, x, y);
}

function assertUntouched({ document, undoSteps }) {
  assert.deepEqual([undoSteps, document.durations, document.cels], [0, [100, 100], []]);
}

const KINDS = {
  "an RGB sprite": {},
  "an indexed sprite": { bits: 8 },
  "a grey sprite": { bits: 16 },
  "a sprite on a white background": { backdrop: WHITE },
};
for (const [kind, options] of Object.entries(KINDS)) {
  Deno.test(`Aseprite: ${kind} gets its frames, in line with the drawing`, async () => {
    await using dir = await scratch();
    await using double = await startDouble();
    const sprite = drawing(options), action = `--jumps ${ODD}`;
    const fields = { action, tag: ODD, description: ODD, mode: "once" };
    const seen = await useDialog(dir, double, fields, { sprite });
    assert.equal(seen.status, "Done", seen.message);
    const { document } = seen, run = join(seen.folder, "run"), frames = await readFrames(run);
    const recipe = await readJsonFile(join(run, "recipe.json"));
    assert.deepEqual([recipe.action, recipe.description], [action, ODD]);
    assert.equal(seen.undoSteps, 1);
    assert.deepEqual(document.tags, [
      { name: "mine", from: 1, to: 2, repeats: 0 },
      { name: ODD, from: 3, to: 2 + frames.length, repeats: 1 },
    ]);
    const sheet = await readJsonFile(join(run, "spritesheet.json"));
    const durations = Object.values(sheet.frames).map(({ duration }) => duration);
    assert.deepEqual(document.durations, [100, 100, ...durations]);

    // A jump sets out from the drawing itself.
    const cels = document.cels.map((one) => dotsOfCel(one, sprite.colorMode, document.palette));
    const drawn = sprite.renders[1].map((word) => word === options.backdrop ? 0 : word);
    assert.deepEqual(cels[0], dots(drawn, sprite.width, 0, 0));
    const { x, y } = boundsOf(frames[0]);
    assert.deepEqual(cels, frames.map((one) => dots(packedPixels(one), one.width, 5 - x, 1 - y)));

    assert.ok(document.cels.some(({ y }) => y < 0));
    assert.match(seen.message, /outside the canvas/);
    assert.deepEqual([document.width, document.height], [sprite.width, sprite.height]);
    assert.deepEqual(document.palette, sprite.palette);
    if (!options.backdrop) assert.match(seen.message, /give the puppet its parts: .*leg/);
  });
}

Deno.test("Aseprite: the canvas and the palette grow, after a locked sprite's second try", async () => {
  await using dir = await scratch();
  await using double = await startDouble();
  const whole = drawing({ bits: 8 }), sprite = { ...whole, palette: whole.palette.slice(0, 4) };
  const fields = { action: "jumps", tag: "mine", enlarge: true };
  const { document, ...seen } = await useDialog(dir, double, fields, { sprite, locked: true });
  assert.match(seen.message, /locked.*Add frames.*Added/);
  assert.doesNotMatch(seen.message, /outside the canvas/);
  assert.deepEqual([seen.undoSteps, document.layers], [1, [{ name: "mine 2" }]]);
  assert.deepEqual([document.tags[1].name, document.tags[1].repeats], ["mine 2", 0]);
  assert.ok(document.height > sprite.height);
  for (const { x, y, width, values } of document.cels) {
    assert.ok(x >= 0 && x + width <= document.width);
    assert.ok(y >= 0 && y + values.length / width <= document.height);
  }
  assert.deepEqual(document.palette.slice(0, 4), sprite.palette);
  assert.deepEqual(new Set(document.palette), new Set(whole.palette));
});

Deno.test("Aseprite: a sprite that turns round stays in its place", async () => {
  await using dir = await scratch();
  await using double = await startDouble();
  const { document } = await useDialog(dir, double, { action: "jumps to the left" });
  const [{ x, y, width, values }] = document.cels;
  assert.deepEqual([x, y, width], [5, 1, art.width]);
  assert.deepEqual(values.slice(0, width).reverse(), [...packedPixels(art)].slice(0, width));
});

for (
  const variables of [["TMP", "TEMP", "USERPROFILE"], ["TEMP", "USERPROFILE"], ["USERPROFILE"]]
) {
  Deno.test(`Aseprite: on Windows, cmd.exe finds the temp folder in ${variables[0]}`, async () => {
    await using dir = await scratch();
    await using double = await startDouble();
    const seen = await useDialog(dir, double, { action: "jumps" }, { variables });
    assert.deepEqual([seen.status, seen.undoSteps], ["Done", 1], seen.message);
  });
}

const FAULTS = {
  "the command's error": [{ fps: "900" }, {}, /fps.*60/],
  "a missing command": [{ command: `/missing/${ODD}` }, {}, /full path.*\$HOME.*not found/],
  "no action": [{ action: " " }, {}, /Say in Action/],
  "an empty frame": [{}, { sprite: drawing({ blank: true }) }, /frame is empty/],
  "a closed sprite": [{}, { onTick: () => "close sprite" }, /closed\. Its animation is in .*run/],
};
for (const [fault, [fields, options, message]] of Object.entries(FAULTS)) {
  Deno.test(`Aseprite: ${fault} is reported, and nothing changes`, async () => {
    await using dir = await scratch();
    await using double = await startDouble();
    const seen = await useDialog(dir, double, fields, options);
    assert.match(seen.message, message);
    assert.deepEqual([seen.status, seen.canAnimate], ["Failed", true]);
    assertUntouched(seen);
  });
}

for (const act of ["cancel", "quit"]) {
  Deno.test(`Aseprite: progress shows, and ${act} stops the server's job`, async () => {
    await using dir = await scratch();
    await using double = await startDouble();
    const release = double.queue.hold();
    const onTick = (status) => double.queue.running && /^Wan/.test(status) && act;
    const seen = await useDialog(dir, double, { motion: "wan" }, { onTick });
    release();
    await double.queue.idle;
    assert.equal((await readJsonFile(join(seen.folder, "status.json"))).state, "cancelled");
    const completed = [...double.queue.history.values()].map(({ status }) => status.completed);
    assert.deepEqual(completed, [false]);
    if (act === "cancel") assert.deepEqual([seen.status, seen.canAnimate], ["Cancelled", true]);
    assertUntouched(seen);
  });
}
