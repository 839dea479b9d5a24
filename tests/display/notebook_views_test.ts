import assert from "node:assert/strict";
import { rasterLadder } from "../../lib/apps/study/ladder.ts";
import { recovery } from "../../lib/apps/simulation/recovery.ts";
import { showRung } from "../../lib/display/ladder.ts";
import { selectionView } from "../../lib/display/results/selection.ts";
import { animate, views } from "../../mod.ts";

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
  assert.throws(() => showRung(ladder, "best"), /Choose from shrink/);
});

Deno.test("no stored notebook holds a workbench's address or a machine's path", () => {
  for (const { name } of Deno.readDirSync("notebooks")) {
    if (!name.endsWith(".ipynb")) continue;
    const stored = Deno.readTextFileSync(`notebooks/${name}`).replace(/[\w+/=]{200,}/g, "");
    assert.doesNotMatch(stored, /http:\/\/127\.0\.0\.1:\d+\/|\/(tmp|home|root|Users)\//, name);
  }
});
