import assert from "node:assert/strict";
import { showable } from "../../lib/base/showable.ts";
import { encodePng } from "../../lib/image/codec.ts";
import * as reel from "../../mod.ts";

const show = (value) => value[Symbol.for("Jupyter.display")]();
const sprite = "recipes/sprites/knight.png";
const animation = await reel.animate({ sprite, action: "runs <b>fast</b>" });
const { selection } = animation, { clip } = selection;

Deno.test("every result shows itself as HTML, PNG and a line of text", async () => {
  for (const result of [clip.start.sprite, clip.start, clip, selection, animation]) {
    const bundle = await show(result);
    assert.match(bundle["text/html"], /<img src="data:image\/webp/);
    assert.doesNotMatch(bundle["text/html"], /<b>/);
    assert.match(bundle["image/png"], /^iVBOR/);
    assert.match(bundle["text/plain"], /^.{10,80}$/);
  }
});

Deno.test("the puppet's work is labelled as the puppet's", async () => {
  for (const result of [clip, selection, animation]) {
    const words = (await show(result))["text/html"].replace(/<[^>]+>/g, " ");
    assert.match(words, /built-in puppet/);
    assert.doesNotMatch(words, /(?<!that needs )Wan|Krea/);
  }
});

Deno.test("a redrawn selection shows each redraw beside its input", async () => {
  const frames = selection.plates(), pngs = await Promise.all(frames.map(encodePng));
  const bundle = await show(showable({ ...selection, redrawn: { frames, pngs, cell: 32 } }));
  const alts = [...bundle["text/html"].matchAll(/alt="(\w+)"/g)].map((match) => match[1]);
  assert.deepEqual(alts, frames.flatMap(() => ["Input", "Redrawn"]));
});

Deno.test("a single action of one frame has views too", async () => {
  const once = await reel.animate({ sprite, action: "explodes", frames: 1 });
  assert.match((await show(once.selection))["text/html"], /A single action/);
  assert.match((await show(once))["text/plain"], /^1 frame of .* playing once/);
});
