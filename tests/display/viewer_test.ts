import assert from "node:assert/strict";
import { layersOf, viewerData } from "../../lib/display/viewer/data.ts";
import { createBitmap, packedPixels } from "../../lib/image/bitmap.ts";
import { decodeDataUrl } from "../../lib/image/data_url.ts";
import { resizeNearest } from "../../lib/image/resize.ts";
import { inOptions } from "../../lib/display/wording.ts";
import { animate } from "../../mod.ts";
import { spritePath } from "../support/cli.ts";

const recipe = { sprite: spritePath("knight"), action: "walks", frames: 4 };

Deno.test("the mask lies on the result after a frame size, travel, a flip and a new order", async () => {
  const laidOut = { action: "jumps", travel: "offsets", frame_size: "50x60" };
  const edits = [{ flip: true }, { order: [2, 0, 3] }];
  const run = await animate({ ...recipe, ...laidOut, edits });
  const { mask, video, redraw } = await layersOf(run.selection, run);
  assert.deepEqual([mask.length, video.length, redraw], [3, 3, undefined]);
  for (const [i, frame] of run.frames.entries()) {
    const small = resizeNearest(await decodeDataUrl(mask[i]), frame.width, frame.height);
    assert.deepEqual(
      [...packedPixels(small)].map((word) => word === 0xffffffff),
      [...packedPixels(frame)].map(Boolean),
    );
  }
});

Deno.test("a reason carries its frames and pixels, which records leave out", async () => {
  const specks = { "0,0": "#000000", "2,0": "#000000", "0,2": "#000000", "0,4": "#000000" };
  const run = await animate({
    ...recipe,
    margin: 6,
    edits: [{ pixels: { 1: specks, 2: specks, 3: specks } }],
  });
  const { frames, pixels } = (await viewerData(run)).reasons.find(({ text }) =>
    /specks/.test(text)
  );
  assert.deepEqual(frames, [1, 2, 3]);
  const { width } = run.frames[0];
  assert.deepEqual(pixels[2].toSorted((a, b) => a - b), [0, 2, 2 * width, 4 * width]);
  assert.doesNotMatch(JSON.stringify(run.score), /places/);
});

Deno.test("advice in a notebook names options", async () => {
  assert.equal(
    inOptions("--no-hold, --denoise 0.3, --palette base, --pingpong, --extra-colors for those"),
    '{ hold: false }, { denoise: 0.3 }, { palette: "base" }, { pingpong: true }, `extra_colors` for those',
  );
  const frozen = await animate({ ...recipe, frames: undefined, pick: [0, 0, 0] });
  const html = (await frozen[Symbol.for("Jupyter.display")]())["text/html"];
  assert.match(html, /other frames in `pick`/);
  assert.doesNotMatch(html, /--pick/);
});

Deno.test("an output holds the viewer's script once, and stays small", async () => {
  const run = await animate({ ...recipe, frames: 12 });
  const html = (await run[Symbol.for("Jupyter.display")]())["text/html"];
  assert.equal(html.split("</script>").length, 2);
  assert.ok(html.length < 200_000, `${html.length} characters`);
});

Deno.test("a redraw is a layer, which follows the frames and a new canvas", async () => {
  const run = await animate({ ...recipe, edits: [{ order: [1, 0] }, { canvas: [40, 50] }] });
  const frames = [0, 80, 160, 240].map((level) => createBitmap(8, 8, [level, level, level]));
  const { redraw } = await layersOf({ ...run.selection, redrawn: { frames } }, run);
  const { width, height, data } = await decodeDataUrl(redraw[0]);
  assert.equal(width / height, 40 / 50);
  assert.ok(Math.abs(data[(height / 2 * width + width / 2) * 4] - 80) < 5);
});
