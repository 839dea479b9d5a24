import assert from "node:assert/strict";
import { toBundle } from "../../lib/display/bundle.ts";
import { toHtml } from "../../lib/display/html.ts";
import { onScreen } from "../../lib/display/pixels.ts";
import { toPng } from "../../lib/display/png.ts";
import { colorsOf, createBitmap } from "../../lib/image/bitmap.ts";
import { decodeFrames, decodeImage } from "../../lib/image/codec.ts";
import { grid, INK, letters } from "../support/grid.ts";
import * as view from "../../lib/display/view.ts";

Deno.test("a picture is enlarged by a whole factor, on a checkerboard", () => {
  assert.equal(letters(onScreen(grid("r."), 5)), "rr??\nrr??");
});

Deno.test("a playing picture keeps its colours, order and timing", async () => {
  const html = await toHtml(view.playing([grid("rb"), grid("by")], [100, 250], 4));
  const file = Uint8Array.fromBase64(html.match(/base64,([^"]+)/)[1]);
  const { frames, delays } = await decodeFrames(file, "the picture");
  assert.deepEqual(frames.map(letters), ["rrbb\nrrbb", "bbyy\nbbyy"]);
  assert.deepEqual(delays, [100, 250]);
});

Deno.test("users' text stays text in HTML, and does not break the PNG", async () => {
  const words = `<script>alert("x")</script> & \0 \ud800 ' onload="x`;
  const bundle = await toBundle(
    view.row([view.text(words, "title"), view.picture(grid("r"), 8, words)]),
  );
  assert.doesNotMatch(bundle["text/html"], /<script|onload="|\0/);
  assert.match(bundle["text/html"], /&#60;script&#62;alert/);
  assert.ok((await decodeImage(Uint8Array.fromBase64(bundle["image/png"]))).width > 100);
  assert.equal(bundle["text/plain"], words);
});

Deno.test("the PNG wraps a long strip and shows its pixels", async () => {
  const frames = Array(30).fill(createBitmap(8, 8, INK.r));
  const image = await decodeImage(await toPng(view.strip(frames, 64)));
  assert.ok(image.width < 930 && image.height > 3 * 64);
  assert.deepEqual(colorsOf(image).slice(0, 2).sort()[0], INK.r);
});

Deno.test("empty and flat views still render", async () => {
  const parts = [view.plot([]), view.plot([0, 0], 1), view.swatches([]), view.grid([])];
  assert.doesNotMatch((await toBundle(view.column(parts)))["text/html"], /NaN|Infinity/);
});

Deno.test("a card's text wraps at the card's width in the PNG too", async () => {
  const sizeOf = async (words) => await decodeImage(await toPng(view.card([view.text(words)])));
  const short = await sizeOf("word");
  const long = await sizeOf("word ".repeat(40));
  assert.equal(long.width, short.width);
  assert.ok(long.height > 3 * short.height);
});
