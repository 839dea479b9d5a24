// The example manifest's four-direction character, set up for an engine to play, and what the
// engine must then draw.
import assert from "node:assert/strict";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { sum } from "../../lib/base/numbers.ts";
import { openRun } from "../../lib/document/open_run.ts";
import { writeExport } from "../../lib/export/export.ts";
import { createBitmap } from "../../lib/image/bitmap.ts";
import { crop, mirror, paste } from "../../lib/image/geometry.ts";
import { cli, readFrames, readJsonFile, ROOT, scratch } from "../support/cli.ts";
import { layerOf, touches } from "../support/outfits.ts";
import { pixelAt } from "../support/runs.ts";

const PACKINGS = [{}, { trim: true, padding: 2, extrude: 1, max_width: 512, power_of_two: true }];
const CELL = 128;
const DOCS = await Deno.readTextFile(join(ROOT, "docs/exports.md"));

/** The code block of docs/exports.md that begins with a comment. */
export const snippet = (comment) => DOCS.slice(DOCS.indexOf(`\n${comment}`)).split("```")[0];

/** A hash of a picture's pixels. It also runs in the browser. */
export function pictureOf(data) {
  let hash = 0;
  for (let i = 0; i < data.length; i++) hash = Math.imul(hash ^ data[i], 16777619) + 1 | 0;
  return hash;
}

/**
 * For each way to pack a sheet: a folder with `target/`, and a stage on which the character, its
 * variant and a copy with its pivot off the middle each stand twice, once flipped.
 */
export async function* stages(target) {
  await using dir = await scratch();
  await cp(join(ROOT, "recipes/sprites"), dir.join("sprites"), { recursive: true });
  const game = await readJsonFile(join(ROOT, "recipes/game.json"));
  const [name, character] = Object.entries(game.characters).find(([, one]) => one.directions);
  const names = [name, `${name}-${Object.keys(character.variants)[0]}`];
  for (const [n, packing] of PACKINGS.entries()) {
    const defaults = { ...game.defaults, ...packing, export: [target] };
    const manifest = { ...game, defaults, characters: { [name]: character } };
    await Deno.writeTextFile(dir.join("game.json"), JSON.stringify(manifest));
    const { code, err } = await cli(dir, ["batch", "game.json", "--out", "out"]);
    assert.equal(code, 0, err);

    const folder = dir.join(`stage${n}`), reels = {};
    for (const one of names) {
      await cp(dir.join("out", one, "export", target), join(folder, target), { recursive: true });
      const json = await readJsonFile(dir.join("out", one, "export/sheet", `${one}.json`));
      assert.equal(json.frames[0].trimmed, !!packing.trim);
      reels[one] = {};
      for (const { name } of json.meta.frameTags) {
        reels[one][name] = await readReel(dir.join("out", one, name));
      }
    }
    reels.lopsided = Object.fromEntries(
      Object.entries(reels[name]).map(([action, reel]) => [action, widened(reel)]),
    );
    await writeExport(reels.lopsided, folder, { ...packing, to: [target], name: "lopsided" });
    yield { folder, reels, stage: stageOf(reels) };
  }
}

async function readReel(folder) {
  const { durations, pivots, mode } = await readJsonFile(join(folder, "meta.json"));
  return { frames: await readFrames(folder), durations, pivots, loop: mode === "loop" };
}

function widened(reel) {
  const wider = (frame) =>
    crop(frame, { x: 0, y: 0, width: frame.width + 7, height: frame.height });
  return { ...reel, frames: reel.frames.map(wider) };
}

function stageOf(reels) {
  const places = Object.keys(reels).flatMap((name) => [{ name }, { name, flipped: true }])
    .map(({ name, flipped = false }, i) => ({ name, flipped, x: CELL * (i + 0.5), y: CELL - 16 }));
  // Two steps more than the action lasts show its last frame in any engine.
  const actions = Object.entries(reels.lopsided)
    .map(([name, { durations }]) => ({ name, steps: Math.ceil(sum(durations) * 0.06) + 2 }));
  assert.ok(actions.filter(({ name }) => name.startsWith("walk-")).length === 4);
  return { width: CELL * places.length, height: CELL, places, actions };
}

/** Asserts that each action's pictures are the runs' frames in order, on each place's foot point. */
export function assertPlayed(engine, drawn, { width, height, places, actions }, reels) {
  const changes = (pictures) => pictures.filter((picture, i) => picture !== pictures[i - 1]);
  for (const { name: action } of actions) {
    const expected = changes(reels.lopsided[action].frames.map((_, i) => {
      const image = createBitmap(width, height);
      for (const { name, flipped, x, y } of places) {
        const frame = reels[name][action].frames[i], foot = reels[name][action].pivots[i];
        const left = flipped ? frame.width - foot.x : foot.x;
        paste(image, flipped ? mirror(frame) : frame, { x: x - left, y: y - foot.y });
      }
      return pictureOf(image.data);
    }));
    assert.ok(expected.length > 1, `${action} does not move`);
    const seen = changes(drawn[action] ?? []).slice(0, expected.length);
    assert.deepEqual(seen, expected, `${engine} draws ${action} otherwise`);
  }
}

/** Who shows from which step on. The swaps come within a stride. */
const SWAPS = [
  { step: 0, outfit: "knight", weapon: "sword" },
  { step: 12, outfit: "knight", weapon: "axe" },
  { step: 27, outfit: "knight-horned", weapon: "axe" },
];

/** Exports the example's knight to `target/`, and gives a stage on which he runs and changes his gear. */
export async function armoury(dir, target) {
  await cp(join(ROOT, "recipes/held"), dir.join("held"), { recursive: true });
  await cp(join(ROOT, "recipes/sprites"), dir.join("sprites"), { recursive: true });
  const game = await readJsonFile(join(ROOT, "recipes/game.json"));
  const manifest = {
    ...game,
    defaults: { export: [target] },
    characters: { knight: game.characters.knight },
  };
  await Deno.writeTextFile(dir.join("game.json"), JSON.stringify(manifest));
  const { code, err } = await cli(dir, ["batch", "game.json", "--out", "out"]);
  assert.equal(code, 0, err);
  const reels = {};
  for (const name of ["knight", "knight-horned"]) {
    await cp(dir.join("out", name, "export", target), dir.join(target), { recursive: true });
    reels[name] = await openRun(dir.join("out", name, "run"));
  }
  const places = [false, true].map((flipped, i) => ({
    flipped,
    x: CELL * (i + 0.5),
    y: CELL - 16,
  }));
  return { reels, stage: { width: 2 * CELL, height: CELL, places, swaps: SWAPS, steps: 80 } };
}

/**
 * Asserts that each step's `picture` is the outfit with the weapon, at the `hand` that the engine read
 * (from the foot point), and that the run goes on through the swaps.
 */
export function assertSwapped(engine, drawn, { width, height, places, swaps, steps }, reels) {
  assert.equal(drawn.length, steps);
  const staged = (t, ...parts) => {
    const image = createBitmap(width, height);
    for (const [{ pivots }, { frames }] of parts) {
      for (const { flipped, x, y } of places) {
        const left = flipped ? frames[t].width - pivots[t].x : pivots[t].x;
        paste(image, flipped ? mirror(frames[t]) : frames[t], { x: x - left, y: y - pivots[t].y });
      }
    }
    return image;
  };
  const { length } = reels.knight.frames, order = [];
  for (const [step, { picture, frame, hand }] of drawn.entries()) {
    const { outfit, weapon } = swaps.findLast((swap) => swap.step <= step);
    const body = [reels[outfit], reels[outfit]],
      held = [reels.knight, layerOf(reels.knight, weapon)];
    const where = `${engine}, step ${step}: ${outfit} with the ${weapon}`;
    assert.equal(picture, pictureOf(staged(frame, body, held).data), where);
    assert.notEqual(picture, pictureOf(staged(frame, body).data), where);
    const at = { x: places[0].x + hand.x, y: places[0].y + hand.y };
    assert.ok(touches(staged(frame, held), at), where);
    assert.notEqual(pixelAt(staged(frame, body), at.x, at.y), "#00000000", where);
    if (frame !== order.at(-1)) order.push(frame);
  }
  assert.ok(order.length > length, `${engine} does not get through the run`);
  assert.deepEqual(order, order.map((_, i) => i % length), `${engine} breaks the stride`);
  for (const { step } of swaps.slice(1)) assert.ok(drawn[step].frame > 0);
  assert.notDeepEqual(
    ...Object.values(reels).map((reel) => pictureOf(staged(0, [reel, reel]).data)),
  );
}
