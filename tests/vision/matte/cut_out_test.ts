import assert from "node:assert/strict";
import { colorsOf, createBitmap } from "../../../lib/image/bitmap.ts";
import { distance } from "../../../lib/image/color.ts";
import { boundsOf, flatten, paste } from "../../../lib/image/geometry.ts";
import { cutOut } from "../../../lib/vision/matte/cut_out.ts";
import { grid } from "../../support/grid.ts";
import { FIGURE, filmed, GREEN, mismatch, over, SIDE, staged, WHITE } from "./scene.ts";

/** Blur rounds the corners, and does nothing else. A lost cell is 36 pixels. */
function assertShape(cutout, subject) {
  const wrong = mismatch(cutout, subject);
  assert.ok(wrong < 30, `${wrong} pixels are wrong`);
}

const BACKDROPS = {
  green: () => GREEN,
  magenta: () => [255, 0, 255],
  blue: () => [0, 60, 255],
  "dull pink": () => [190, 130, 190],
  teal: () => [30, 130, 130],
  grey: () => [128, 128, 128],
  white: () => WHITE,
  "a gradient": (x, y) => [10 + x / 3, 230 - y / 2, 60],
  "a vignette": (x, y) => [0, 240 - ((x - 96) ** 2 + (y - 96) ** 2) / 180, 0],
};

for (const [name, shade] of Object.entries(BACKDROPS)) {
  Deno.test(`on ${name} the gap goes, and the eyes, soles and spark stay`, () => {
    const sprite = paste(createBitmap(11, 14), FIGURE);
    sprite.data.set([228, 59, 68], 4 * 10);
    const subject = staged(sprite);
    assertShape(cutOut([filmed(over(subject, shade))])[0], subject);
  });
}

Deno.test("a black backdrop is not taken for bars", () => {
  const subject = staged(grid("rrrrrr rrrrrr rr..rr rr..rr"));
  assertShape(cutOut([filmed(flatten(subject, [0, 0, 0]))])[0], subject);
});

Deno.test("each frame has its own backdrop, and keeps its colours under alpha 0", () => {
  const frames = [GREEN, [60, 170, 200]].map((key) => filmed(flatten(staged(), key)));
  cutOut(frames).forEach((cutout, t) => {
    const colors = ({ data }) => data.filter((_, at) => at % 4 < 3 && !cutout.data[at | 3]);
    assertShape(cutout, staged());
    assert.deepEqual(colors(cutout), colors(frames[t]));
  });
});

Deno.test("a lossless frame is exact, even with colours next to the key", () => {
  const sprite = paste(createBitmap(15, 18), FIGURE, { x: 2, y: 2 });
  sprite.data.set([2, 218, 0, 255], 4 * 16);
  for (const subject of [sprite, staged(sprite)]) {
    for (const colors of [undefined, colorsOf(sprite)]) {
      assert.equal(mismatch(cutOut([flatten(subject, GREEN)], { colors })[0], subject), 0);
    }
  }
});

Deno.test("a noisy frame of one pixel a cell keeps pale edge cells of the palette", () => {
  const subject = grid("....... ..ggg.. .ggrgg. ..ggg.. .......");
  const frame = flatten(subject, GREEN);
  frame.data.forEach((_, at) => frame.data[at] += at % 4 < 2 ? at % 7 : 0);
  assert.equal(mismatch(cutOut([frame], { colors: colorsOf(subject) })[0], subject), 0);
});

Deno.test("the subject may cross the frame's edge, or vanish", () => {
  const subject = staged(FIGURE, { x: -12, y: 130 }), empty = createBitmap(SIDE, SIDE, GREEN);
  const [crossing, gone] = cutOut([filmed(flatten(subject, GREEN)), filmed(empty)]);
  assertShape(crossing, subject);
  assert.equal(boundsOf(gone), undefined);
  assert.deepEqual(cutOut([]), []);
  assert.equal(boundsOf(cutOut([createBitmap(1, 1, GREEN)])[0]), undefined);
});

Deno.test("black bars go, beside or above the picture", () => {
  for (const inBar of [(x) => x < 30 || x >= 162, (_, y) => y < 9 || y >= 183]) {
    const frame = filmed(over(staged(), (x, y) => inBar(x, y) ? [0, 0, 0] : GREEN));
    assertShape(cutOut([frame])[0], staged());
  }
});

Deno.test("a ground shadow goes, and the feet on it stay", () => {
  const subject = staged({ ...FIGURE, data: FIGURE.data.with(4 * 10 + 3, 0) });
  for (const key of [GREEN, WHITE]) {
    const shade = (x, y) =>
      Math.hypot((x - 93) / 50, (y - 139) / 7) < 1 ? key.map((value) => 0.7 * value) : key;
    assertShape(cutOut([filmed(over(subject, shade))])[0], subject);
  }
});

Deno.test("a watermark goes, and debris that flies through a corner stays", () => {
  const subjects = [0, 1, 2, 3].map((t) =>
    paste(staged(), createBitmap(4, 4, [228, 59, 68]), { x: 30 - 8 * t, y: 20 - 4 * t })
  );
  const marked = (x, y) => x > 140 && x < 184 && x % 8 < 5 && y > 176 && y < 185 ? WHITE : GREEN;
  const cutouts = cutOut(subjects.map((subject) => filmed(over(subject, marked))));
  cutouts.forEach((cutout, t) => {
    assertShape(cutout, subjects[t]);
    assert.deepEqual(boundsOf(cutout), boundsOf(subjects[t]));
  });
  assertShape(cutOut([filmed(over(staged(), marked))])[0], staged());
});

Deno.test("a gap that a raised arm closes stays a gap", () => {
  const body = "#....#### #....#rr# #....#rr# ######rr#" + " .....#rr#".repeat(6);
  const subjects = ["##...####", "#########"].map((top) => staged(grid(`${top} ${body}`)));
  const cutouts = cutOut(subjects.map((subject) => filmed(flatten(subject, WHITE))));
  assert.equal(cutouts[1].data[4 * (68 * SIDE + 84) + 3], 0);
});

Deno.test("a frame's own alpha is hardened, and hides one colour far from the subject", () => {
  const frame = grid(".... .rb. ....");
  frame.data.set([228, 59, 68, 100], 0);
  frame.data[4 * 5 + 3] = 140;
  const [{ data }] = cutOut([frame]), paint = [...data.subarray(0, 3)];
  assert.deepEqual([...data.subarray(20, 24)], [228, 59, 68, 255]);
  assert.deepEqual([...data.subarray(0, 8)], [...paint, 0, ...paint, 0]);
  assert.ok(colorsOf(grid("rb")).every((color) => distance(color, paint) > 150));
});
