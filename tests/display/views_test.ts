import assert from "node:assert/strict";
import { heatMap, onionSkin, playbackOf } from "../../lib/display/results/playback.ts";
import { packedPixels } from "../../lib/image/bitmap.ts";
import { animate, edit, InputError, views } from "../../mod.ts";
import { grid, letters } from "../support/grid.ts";

const show = (value) => value[Symbol.for("Jupyter.display")]();
const sprite = "recipes/sprites/knight.png";
const animation = await animate({ sprite, action: "runs", frames: 4 });
const { selection } = animation;

Deno.test("an onion skin keeps the first frame, and tints the others by their time", () => {
  const skin = onionSkin([grid("r..."), grid("bb.."), grid("b.b.")]);
  assert.equal(letters(skin), "r??.");
  assert.ok(skin.data[4] < skin.data[8], "the later pixel is redder");
});

Deno.test("a heat map tells calm, warm and hot pixels apart", () => {
  const map = heatMap([grid("rrr.")], Float32Array.of(0, 0.01, 1, 0));
  assert.equal(new Set(packedPixels(map)).size, 4);
  assert.equal(packedPixels(map)[3], 0);
});

Deno.test("every view shows itself, and labels stay text", async () => {
  const label = `<b onclick="x">$1$</b>`;
  const all = [
    views.onion(animation),
    views.flicker(animation),
    views.palette(animation),
    views.strip(selection.clip, [0, 3]),
    views.beforeAfter(selection, animation, [label, label]),
    views.grid({ [label]: animation, nested: views.onion(animation) }, label),
    views.plot({ [label]: 0, other: 0 }, label),
    views.plot([1, 2]),
    animation.score,
  ];
  for (const view of all) {
    const bundle = await show(view);
    assert.match(bundle["text/html"], /<img|background-color|Motion/);
    assert.doesNotMatch(bundle["text/html"].replace(/base64,[^"]+/g, ""), /<b |onclick="|NaN/);
    assert.match(bundle["image/png"], /^iVBOR/);
  }
});

Deno.test("an animation shows its verdict with the reasons", async () => {
  const frozen = await animate({ sprite, action: "runs", pick: [0, 0, 0] });
  const html = (await show(frozen))["text/html"];
  assert.match(html, />bad, score 0\.\d\d</);
  assert.ok(html.includes(frozen.score.reasons[0].split(":")[0]));
});

Deno.test("a view of the wrong thing says what it needs", () => {
  assert.throws(() => views.onion(selection), /needs an animation/);
  assert.throws(() => views.grid({ a: Promise.resolve(animation) }), /`await` missing/);
  assert.throws(() => views.strip(animation, [4]), /no frame 4/);
  assert.throws(() => views.plot({ seam: null }), InputError);
});

Deno.test("outside a notebook, live leaves Ctrl-C alone", () => {
  assert.equal(views.live().signal, undefined);
});

Deno.test("still views show the first thing that is held, though it is a layer apart", async () => {
  const hold = ["sword", "axe"].map((name) => ({ picture: `recipes/held/${name}.png` }));
  const stripOf = async (hold) => playbackOf(await edit(animation, { hold })).frames[0];
  const [both, baked] = [await stripOf(hold), await stripOf({ ...hold[0], baked: true })];
  const drawn = (frame) => packedPixels(frame).filter(Boolean);
  assert.deepEqual(drawn(both), drawn(baked));
  assert.notDeepEqual(drawn(both), drawn(animation.frames[0]));
});
