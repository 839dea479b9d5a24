// What real clips leave in doubt: faint marks, and subjects in their backdrop's own colours.
import assert from "node:assert/strict";
import { range } from "../../../lib/base/numbers.ts";
import { colorsOf, createBitmap, mapPixels, packColor } from "../../../lib/image/bitmap.ts";
import { boundsOf, flatten, paste } from "../../../lib/image/geometry.ts";
import { enlarge } from "../../../lib/image/resize.ts";
import { cutOut } from "../../../lib/vision/matte/cut_out.ts";
import { grid, INK } from "../../support/grid.ts";
import { FIGURE, filmed, mismatch, over, SIDE, staged, WHITE } from "./scene.ts";

const BLACK = [0, 0, 0], MUTED = [140, 174, 129];
const alphaAt = ({ data, width }, x, y) => data[4 * (y * width + x) + 3];
const block = (image, x, y, width, height, color) =>
  paste(image, createBitmap(width, height, color), { x, y });
const blank = () => createBitmap(SIDE, SIDE);

Deno.test("a see-through watermark goes, though it changes corner in every frame", () => {
  const corners = [[6, 6], [140, 172], [140, 6], [6, 172]], veil = MUTED.map((c) => (c + 255) / 2);
  const frames = corners.map(([left, top]) =>
    filmed(
      over(
        staged(),
        (x, y) => x >= left && x < left + 40 && y >= top && y < top + 12 ? veil : MUTED,
      ),
    )
  );
  for (const cutout of cutOut(frames)) assert.deepEqual(boundsOf(cutout), boundsOf(staged()));
});

Deno.test("an outline that is nearly black stays whole on black, with or without the sprite", () => {
  const ink = packColor(INK["#"]) >>> 0;
  const sprite = mapPixels(FIGURE, (word) => word === ink ? packColor([14, 12, 16]) : word);
  const { data } = staged(sprite);
  for (const colors of [undefined, colorsOf(sprite)]) {
    const [cutout] = cutOut([filmed(flatten(staged(sprite), BLACK))], { colors });
    const lost = range(0, SIDE * SIDE).filter((i) => data[4 * i + 3] && !cutout.data[4 * i + 3]);
    assert.ok(lost.length < 40, `${lost.length} pixels are lost`);
  }
});

Deno.test("black between strands of hair goes, and a pupil stays", () => {
  const HAIR = [180, 220, 250], head = block(blank(), 56, 40, 80, 110, HAIR);
  block(head, 78, 56, 40, 36, [250, 210, 190]);
  block(block(head, 60, 50, 6, 22, BLACK), 92, 68, 8, 8, BLACK);
  const [cutout] = cutOut([filmed(flatten(head, BLACK))]);
  assert.deepEqual([alphaAt(cutout, 63, 60), alphaAt(cutout, 96, 72)], [0, 255]);
});

Deno.test("a sliver of white between dark legs goes, though they dim it", () => {
  const legs = block(block(blank(), 66, 30, 60, 130, [16, 16, 24]), 94, 125, 3, 8, [244, 244, 244]);
  assert.equal(alphaAt(cutOut([filmed(flatten(legs, WHITE))])[0], 95, 129), 0);
});

Deno.test("a white dress stays on white where its outline has a break", () => {
  const PAPER = [252, 252, 252], CLOTH = [243, 241, 249];
  const dress = block(block(blank(), 60, 50, 70, 90, [150, 170, 210]), 63, 53, 64, 84, CLOTH);
  const [cutout] = cutOut([filmed(flatten(block(dress, 60, 90, 3, 4, CLOTH), PAPER))]);
  assert.equal(alphaAt(cutout, 95, 95), 255);
});

Deno.test("an off-white haze beside the subject goes", () => {
  const haze = (x, y) => x > 50 && x < 70 && y > 100 && y < 130 ? [244, 244, 244] : WHITE;
  assert.ok(mismatch(cutOut([filmed(over(staged(), haze))])[0], staged()) < 30);
});

Deno.test("a glow on black loses its dark halo", () => {
  const halo = (x, y) =>
    [1, 0.4, 0].map((c) => c * Math.max(0, 110 - 1.6 * Math.hypot(x - 96, y - 96)));
  const [cutout] = cutOut([filmed(over(block(blank(), 84, 84, 24, 24, [255, 170, 60]), halo))]);
  assert.ok(boundsOf(cutout).width < 30, `${boundsOf(cutout).width} px wide`);
});

Deno.test("the parts of a dark subject that fills a black frame are no watermarks", () => {
  const HULL = [60, 56, 44], ship = block(blank(), 10, 40, 172, 120, HULL);
  for (const x of [14, 150]) block(ship, x, 14, 26, 25, HULL);
  for (const cutout of cutOut(range(0, 4).map(() => filmed(flatten(ship, BLACK))))) {
    assert.deepEqual([alphaAt(cutout, 26, 26), alphaAt(cutout, 162, 26)], [255, 255]);
  }
});

Deno.test("the shadow that another program left of its screen goes, and drawn grass stays", () => {
  const slime = () =>
    paste(createBitmap(64, 64), enlarge(grid("###### #bbbb# #bbbb# #bbbb# ######"), 6), {
      x: 14,
      y: 14,
    });
  const [drawn, keyed] = [slime(), slime()].map((frame) =>
    block(frame, 10, 44, 44, 6, [8, 170, 60])
  );
  range(0, 10).forEach((k) => block(keyed, 15 + 3 * k, 14, 1, 1, [10, 50 + 3 * k, 24]));
  assert.equal(mismatch(cutOut([keyed])[0], slime()), 0);
  assert.equal(mismatch(cutOut([drawn])[0], drawn), 0);
});
