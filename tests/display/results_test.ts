import assert from "node:assert/strict";
import { viewOf } from "../../lib/display/bundle.ts";
import { decodeImage } from "../../lib/image/codec.ts";
import { toHex } from "../../lib/image/color.ts";
import * as reel from "../../mod.ts";
import { spritePath } from "../support/cli.ts";

const sprite = spritePath("knight");
const animation = await reel.animate({ sprite, action: "runs <b>fast</b>" });
const { selection } = animation;

/** The parts of a result's view that are of one type. */
function partsOf(result, type) {
  const walk = (view) => [view, ...(view.items ?? view.rows?.flat() ?? []).flatMap(walk)];
  return walk(viewOf(result)).filter((view) => view.type === type);
}

Deno.test("an animation's view plays its frames at their pace, and lists its palette", () => {
  const [player] = partsOf(animation, "picture");
  assert.deepEqual([player.frames, player.durations], [animation.frames, animation.durations]);
  const chips = partsOf(animation, "rectangle");
  assert.deepEqual(chips.map(({ fill }) => fill), animation.palette.map(toHex));
});

Deno.test("a single action rests on its last frame before it plays again", async () => {
  const once = await reel.animate({ sprite, action: "explodes", frames: 3 });
  const [{ durations }] = partsOf(once, "picture");
  assert.deepEqual(durations.slice(0, -1), once.durations.slice(0, -1));
  assert.ok(durations.at(-1) > once.durations.at(-1) + 300);
  const cards = [{ label: "once", outcome: { ...once, status: "done" } }];
  const [inReport] = partsOf({ kind: "report", title: "", sections: [{ cards }] }, "picture");
  assert.deepEqual(inReport.durations, durations);
});

Deno.test("the picker's view marks exactly the picked frames and the period", () => {
  const marked = partsOf(selection, "text").filter(({ tone }) => tone === "marked");
  assert.deepEqual(marked.map(({ text }) => +text), selection.picked.toSorted((a, b) => a - b));
  const bars = partsOf(selection, "rectangle").filter(({ label }) => label?.tone === "marked");
  assert.deepEqual(bars.map(({ label }) => +label.text), [selection.cycle.period]);
});

Deno.test("a redrawn selection shows each redraw beside its input", () => {
  const frames = selection.plates().toReversed();
  const pictures = partsOf({ ...selection, redrawn: { frames, cell: 32 } }, "picture");
  const [inputs, redrawn] = ["Input", "Redrawn"].map((alt) =>
    pictures.filter((one) => one.alt === alt).map((one) => one.frames[0])
  );
  assert.deepEqual(redrawn, inputs.toReversed());
});

Deno.test("the PNG that a notebook stores shows the sprite's own colours", async () => {
  const bundle = await selection.clip.start.sprite[Symbol.for("Jupyter.display")]();
  const { data } = await decodeImage(Uint8Array.fromBase64(bundle["image/png"]));
  const shown = new Set(
    Array.from({ length: data.length / 4 }, (_, i) => toHex(data.subarray(i * 4, i * 4 + 3))),
  );
  assert.deepEqual(animation.palette.map(toHex).filter((hex) => !shown.has(hex)), []);
});

Deno.test("the puppet's work is labelled as the puppet's, and a sentence is never markup", async () => {
  for (const result of [selection.clip, selection, animation]) {
    const html = (await result[Symbol.for("Jupyter.display")]())["text/html"];
    assert.ok(!html.includes("<b>"));
    const words = partsOf(result, "text").map(({ text }) => text).join(" ");
    assert.match(words, /built-in puppet/);
    assert.doesNotMatch(words, /(?<!that needs )Wan|Krea/);
  }
});

Deno.test("a sweep's cards are named as its cells are indexed, and play them", async () => {
  const result = await reel.sweep({ sprite, frames: 3 }, { action: ["hops", "walks", "sings"] });
  const labels = partsOf(result, "text").map(({ text }) => text);
  assert.deepEqual(labels.filter((text) => /^cells|^failed/.test(text)), [
    "cells[0]",
    "cells[1]",
    "failed",
  ]);
  assert.deepEqual(
    partsOf(result, "picture").map(({ frames }) => frames),
    result.cells.map((cell) => cell.animation.frames),
  );
});
