import assert from "node:assert/strict";
import { comparisonReport } from "../../lib/apps/compare/report.ts";
import { recovery } from "../../lib/apps/simulation/recovery.ts";
import { rasterLadder } from "../../lib/apps/study/ladder.ts";
import { viewOf } from "../../lib/display/bundle.ts";
import { playbackOf } from "../../lib/display/results/playback.ts";
import { selectionView } from "../../lib/display/results/selection.ts";
import { encodePng } from "../../lib/image/codec.ts";
import { flatten } from "../../lib/image/geometry.ts";
import { enlarge } from "../../lib/image/resize.ts";
import { animate, compare, pickFrames, readClip, scoreFrames, views } from "../../mod.ts";

const FOX = { sprite: "recipes/sprites/fox.png", action: "runs" };

const parts = (view) => [view, ...(view.items ?? view.rows?.flat() ?? []).flatMap(parts)];
const words = (view) => parts(view).map(({ text }) => text).filter(Boolean).join("\n");

Deno.test("a long clip's strip says what it leaves out, and its curve keeps its width", async () => {
  const { selection } = await animate(FOX), { clip, cycle } = selection;
  const previews = Array.from({ length: 120 }, (_, i) => clip.previews[i % clip.previews.length]);
  const distances = previews.map((_, i) => i % 7);
  const long = { ...selection, clip: { ...clip, previews }, cycle: { ...cycle, distances } };
  const view = selectionView(long);
  assert.match(words(view), /\d+ of 120 frames are shown/);
  assert.equal(parts(view).find(({ alt }) => alt === "The period curve").frames[0].width, 480);
  assert.match(words(views.strip(long.clip).view), /40 of 120 frames are shown/);
  assert.doesNotMatch(words(selectionView(selection)), /are shown/);
});

Deno.test("approaches show their inputs and cost, and nothing as missing", async () => {
  const { view } = await views.approaches({ only: ["sheet"], characters: [FOX] });
  assert.match(words(view), /fox.*: 1 job of \d+×\d+/);
  assert.doesNotMatch(words(view), /not run|missing/i);
  const pictures = parts(view).map(({ alt }) => alt);
  assert.ok(pictures.includes("mask") && pictures.includes("template"));
});

Deno.test("the raster's ideas recover more than a plain shrink", async () => {
  const ladder = await rasterLadder({ ...FOX, sprite: "recipes/sprites/knight.png" });
  const exact = (name) => recovery(ladder.rungs[name], ladder.truth).pixels;
  assert.ok(exact("shrink") < exact("majority") && exact("majority") < exact("grid"));
  assert.ok(exact("sprite") > 0.9);
  assert.throws(() => views.rung(ladder, "best"), /Choose from shrink/);
});

Deno.test("no stored notebook holds a workbench's address or a machine's path", () => {
  for (const { name } of Deno.readDirSync("notebooks")) {
    if (!name.endsWith(".ipynb")) continue;
    const stored = Deno.readTextFileSync(`notebooks/${name}`).replace(/[\w+/=]{200,}/g, "");
    assert.doesNotMatch(stored, /http:\/\/127\.0\.0\.1:\d+\/|\/(tmp|home|root|Users)\//, name);
  }
});

Deno.test("a stored notebook imports only mod.ts, and holds no script", () => {
  for (const { name } of Deno.readDirSync("notebooks")) {
    if (!name.endsWith(".ipynb")) continue;
    const stored = Deno.readTextFileSync(`notebooks/${name}`);
    const code = JSON.parse(stored).cells.flatMap((cell) => cell.outputs ? cell.source : []);
    assert.deepEqual(code.join("").match(/(?<=from ")[^"]+/g), ["../mod.ts"], name);
    assert.doesNotMatch(stored, /<script|<spritereel-/, name);
  }
});

Deno.test("without a server, the comparison says so and lists the 42 by family", async () => {
  const result = await compare({ characters: [FOX] }), { sections } = comparisonReport(result);
  assert.match(words(viewOf(result)), /no model ran/);
  assert.deepEqual(sections[0].scatter.points.map(({ series }) => series), ["puppet"]);
  assert.deepEqual(sections.flatMap(({ cards }) => cards.map(({ label }) => label)), ["puppet"]);
  const { rows } = sections.find(({ title }) => title === "42 not run").table;
  assert.deepEqual(rows.map(([family]) => family), [
    "frame",
    "guided",
    "sheet",
    "controlnet",
    "klein",
  ]);
  assert.equal(rows.flatMap((row) => row[2].split(", ")).length, 42);
});

Deno.test("the comparison leads with the best, and plots only what has a score", async () => {
  const result = await compare({ characters: [FOX], only: ["klein"] }), [puppet] = result.rows;
  const frames = Array(8).fill(puppet.outcomes[0].frames[0]);
  const frozen = { status: "done", frames, score: scoreFrames(frames, { mode: "loop" }) };
  const row = (id, outcome) => ({ id, family: "custom", title: id, outcomes: [outcome] });
  const rows = [row("broken", { status: "failed", error: "No." }), row("frozen", frozen), puppet];
  const [{ table, scatter }, { cards }] = comparisonReport({ ...result, rows }).sections;
  assert.deepEqual(table.rows.map(([, id]) => id), ["puppet", "frozen", "broken"]);
  assert.deepEqual(cards.map(({ label }) => label), ["puppet", "frozen", "broken"]);
  assert.deepEqual(scatter.points.map(({ series, y }) => [series, y > 0]), [["puppet", true], [
    "custom",
    false,
  ]]);
});

Deno.test("picked frames show on their clip's own backdrop", async () => {
  const { frames, selection } = await animate(FOX), folder = await Deno.makeTempDir();
  const corner = (picked) => [...playbackOf(picked).frames[0].data.slice(0, 4)];
  assert.deepEqual(corner(selection), [...selection.key.color, 255]);
  for (const [i, frame] of frames.entries()) {
    await Deno.writeFile(
      `${folder}/${i}.png`,
      await encodePng(flatten(enlarge(frame, 8), [200, 120, 40])),
    );
  }
  assert.deepEqual(corner(await pickFrames(await readClip(folder))), [200, 120, 40, 255]);
  await Deno.remove(folder, { recursive: true });
});
