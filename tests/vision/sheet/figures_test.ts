import assert from "node:assert/strict";
import { range } from "../../../lib/base/numbers.ts";
import { createBitmap, sameBitmap } from "../../../lib/image/bitmap.ts";
import { crop, mirror, paste } from "../../../lib/image/geometry.ts";
import { enlarge } from "../../../lib/image/resize.ts";
import { cleanSheet } from "../../../lib/vision/sheet/clean.ts";
import { cutAt, cutsOf, withCounts } from "../../../lib/vision/sheet/cuts.ts";
import { findFigures } from "../../../lib/vision/sheet/figures.ts";
import { liftSparkle } from "../../../lib/vision/sheet/sparkle.ts";
import { readPng, spritePath } from "../../support/cli.ts";
import { grid } from "../../support/grid.ts";
import { box, MAGENTA, sheetOf, trimmed } from "../../support/sheets.ts";
import { filmed } from "../matte/scene.ts";

const [KNIGHT, FOX] = await Promise.all(
  ["knight", "fox"].map(async (name) => trimmed(await readPng(spritePath(name)))),
);
const W = 4 * KNIGHT.width, H = 4 * KNIGHT.height;
const BLACK = [0, 0, 0], GOLD = [250, 210, 50];
const knights = (count, at, options) => sheetOf(Array(count).fill(KNIGHT), at, options);
const inGrid = (columns) => (i) => [i % columns * 170, Math.floor(i / columns) * 180];
const found = (sheet, facesLeft) => findFigures(cleanSheet(sheet), facesLeft);
const counts = ({ rows }) => rows.map((row) => row.length);

/** Each figure is a knight with nothing added or lost, up to `blur` pixels a side. */
function assertKnights(sheet, rows, blur = 0, what = "") {
  const figures = found(sheet);
  assert.deepEqual(counts(figures), rows, what);
  for (const { width, height } of figures.rows.flat()) {
    assert.ok(
      Math.abs(width - W) <= 2 * blur && Math.abs(height - H) <= 2 * blur,
      `${what} ${width}×${height}`,
    );
  }
}

Deno.test("figures are found in ragged rows, set off like bricks, and along an arc", () => {
  const ragged = [[0, 4], [150, 0], [390, 9], [60, 170], [300, 161], [5, 330], [130, 336], [
    262,
    330,
  ], [400, 338]];
  assertKnights(knights(9, (i) => ragged[i]), [3, 2, 4]);
  assertKnights(knights(6, (i) => [i % 3 * 280 + (i > 2) * 140, (i > 2) * 150]), [3, 3]);
  const arc = knights(5, (i) => [i * 150, [200, 130, 0, 130, 200][i]]);
  assertKnights(arc, [5]);
  assert.deepEqual(found(arc).rows[0].map(({ x }) => x - 16), [0, 150, 300, 450, 600]);
});

Deno.test("figures that touch are parted, and that is said", () => {
  for (
    const [count, at, rows] of [
      [4, (i) => [[0, 150, 300, 450][i], 0], [4]],
      [6, (i) => [i % 3 * 150, Math.floor(i / 3) * 170], [3, 3]],
    ]
  ) {
    const sheet = knights(count, at);
    for (const i of range(0, count).filter((i) => i !== count - 1 && at(i + 1)[0])) {
      box(sheet, GOLD, at(i)[0] + W, at(i)[1] + 90, 190 - W, 4);
    }
    assert.deepEqual([counts(found(sheet)), found(sheet).doubt], [rows, "touching"]);
  }
  assert.equal(found(knights(4, inGrid(4))).doubt, undefined);
});

Deno.test("a moth's two wings are one figure", () => {
  const moth = createBitmap(2 * FOX.width + 2, FOX.height);
  paste(paste(moth, FOX), mirror(FOX), { x: FOX.width + 2, y: 0 });
  box(moth, BLACK, FOX.width - 8, 10, 18, 2);
  assert.deepEqual(counts(found(sheetOf([moth, moth, moth], (i) => [i * 330, 0]))), [3]);
});

Deno.test("a beam goes to the figure that faces it, and sparks to the one that they trail from", () => {
  const sheet = knights(4, inGrid(4)), beam = { x: 16 + 170 + W - 12, y: 90 };
  box(sheet, GOLD, beam.x, beam.y, 210 - W, 8);
  const [, shooter, next] = found(sheet).rows[0];
  assert.ok(
    shooter.x + shooter.width >= next.x && next.width <= W + 4,
    `${shooter.width} ${next.width}`,
  );
  const [, hit, turned] = found(mirror(sheet), true).rows[0];
  assert.deepEqual([hit.width, turned.width], [next.width, shooter.width]);

  const sparks = knights(3, (i) => [i * 240, 0]);
  for (const k of range(0, 6)) box(sparks, GOLD, 16 + W + 8 + 19 * k, 60 + k % 3 * 9, 8, 8);
  assert.deepEqual(found(sparks).rows[0].map(({ width }) => width), [W + 111, W, W]);
});

Deno.test("a large slash is no figure, and a last puff in a figure's place is one", () => {
  const slash = knights(4, (i) => [i * 230, 0]);
  box(slash, [90, 255, 255], 16 + 230 + W + 6, 30, 50, 90);
  assert.deepEqual(counts(found(slash)), [4]);
  const puff = sheetOf([KNIGHT, KNIGHT, KNIGHT, createBitmap(28, 30)], inGrid(4));
  box(puff, [200, 200, 200], 16 + 510 + 40, 100, 24, 20);
  assert.deepEqual([counts(found(puff)), found(puff).doubt], [[4], "unlike"]);
});

const LETTERS = [
  "### #.# ### #.# #.#",
  "#.. #.# ### #.. #..",
  "### .#. .#. .#. ###",
  "#.# #.# #.# #.# ###",
]
  .map((rows) => grid(rows.replaceAll(" ", "\n")));
const write = (sheet, x, y, zoom, letters) =>
  letters.forEach((n, k) => paste(sheet, enlarge(LETTERS[n], zoom), { x: x + 4 * zoom * k, y }));

Deno.test("a title, captions, numbers and a corner emblem go", () => {
  const at = (i) => [40 + i % 4 * 170, 70 + Math.floor(i / 4) * 190];
  const marks = {
    title: (sheet) => write(sheet, 200, 20, 7, [0, 1, 2, 3, 0, 2]),
    captions: (sheet) =>
      range(0, 8).forEach((i) => write(sheet, at(i)[0] + 70, at(i)[1] + 190, 3, [3, 0, 1, 2])),
    numbers: (sheet) =>
      range(0, 8).forEach((i) => write(sheet, at(i)[0] + 100, at(i)[1] + 190, 3, [i % 4])),
    names: (sheet) =>
      [0, 4].forEach((i) => write(sheet, 8, at(i)[1] + 110, 3, i ? [2, 1] : [2, 1, 0, 3])),
    emblem: (sheet) => box(sheet, GOLD, sheet.width - 36, sheet.height - 30, 20, 20),
  };
  for (const [name, mark] of Object.entries(marks)) {
    const sheet = knights(8, at, { pad: 60 });
    mark(sheet);
    assertKnights(sheet, [4, 4], 0, name);
    assertKnights(filmed(sheet), [4, 4], 2, name);
  }
});

Deno.test("ruled lines, dashes, boxes, crosshairs and panels go", () => {
  const rules = {
    grid(sheet) {
      for (const x of [0, 155, 325, sheet.width - 3]) box(sheet, BLACK, x, 0, 3, sheet.height);
      for (const y of [0, 165, sheet.height - 3]) box(sheet, BLACK, 0, y, sheet.width, 3);
    },
    dashes: (sheet) => range(0, 50).forEach((k) => box(sheet, BLACK, 10 * k, 165, 6, 2)),
    ground: (sheet) =>
      [0, 180].forEach((y) => box(sheet, [0, 90, 0], 0, y + 16 + H, sheet.width, 2)),
    boxes: (sheet) =>
      range(0, 6).map(inGrid(3)).forEach(([x, y]) => {
        for (const u of [6, 26 + W]) box(sheet, BLACK, x + u, y + 6, 2, H + 22);
        for (const v of [6, 26 + H]) box(sheet, BLACK, x + 6, y + v, W + 22, 2);
      }),
    crosshairs(sheet) {
      for (const k of range(0, 3)) box(sheet, [0, 255, 255], 70 + 170 * k, 0, 2, sheet.height);
      for (const y of [80, 260]) box(sheet, [0, 255, 255], 0, y, sheet.width, 2);
    },
  };
  for (const [name, rule] of Object.entries(rules)) {
    for (const backdrop of [MAGENTA, [255, 255, 255], null]) {
      const sheet = knights(6, inGrid(3), { backdrop });
      rule(sheet);
      assertKnights(sheet, [3, 3], 2, `${name} on ${backdrop}`);
      assert.ok(!cleanSheet(sheet).image.data.toHex().match(/.{8}/g).includes("00ffffff"), name);
    }
  }
  const panel = (x, y) =>
    (x + 4) % 240 < 24 || (y + 4) % 240 < 24 ? [255, 255, 255] : [40, 200, 60];
  const panels = knights(6, (i) => [i % 3 * 240, Math.floor(i / 3) * 240], {
    backdrop: panel,
    pad: 64,
  });
  assertKnights(panels, [3, 3], 0, "panels");
});

Deno.test("a spear that every figure holds at one height is no rule", () => {
  const lancer = box(
    crop(KNIGHT, { x: 0, y: 0, width: 60, height: KNIGHT.height }),
    GOLD,
    0,
    18,
    60,
    1,
  );
  const sheet = sheetOf(Array(4).fill(lancer), (i) => [i * 290, 0]);
  assert.ok(sameBitmap(cleanSheet(sheet).image, sheet));
});

Deno.test("a checkerboard goes where its squares slip, and where it is dark", () => {
  for (const tones of [[205, 240], [40, 95]]) {
    const board = (x, y) =>
      Array(3).fill(tones[(x >> 4) + (y >> 4) + (y > 200 && y < 250 && x > 60 && x < 300) & 1]);
    assertKnights(
      filmed(knights(8, inGrid(4), { backdrop: board, pad: 40 })),
      [4, 4],
      3,
      `${tones}`,
    );
  }
});

Deno.test("a half-transparent star in the corner is lifted off the figure under it", () => {
  const sheet = knights(9, (i) => [i % 3 * 300, Math.floor(i / 3) * 300], {
    backdrop: [60, 150, 70],
  });
  const signed = { ...sheet, data: sheet.data.slice() }, radius = 20;
  for (const v of range(-radius, radius)) {
    for (const u of range(-radius, radius)) {
      if (Math.abs(u + 0.5) ** 0.64 + Math.abs(v + 0.5) ** 0.64 > radius ** 0.64) continue;
      const at = 4 * ((sheet.height - 38 + v) * sheet.width + sheet.width - 38 + u);
      for (const c of [at, at + 1, at + 2]) signed.data[c] += 0.4 * (255 - signed.data[c]);
    }
  }
  const wrong = ({ data }) =>
    data.filter((value, at) => Math.abs(value - sheet.data[at]) > 35).length;
  const before = wrong(signed), untouched = { ...sheet, data: sheet.data.slice() };
  liftSparkle(signed), liftSparkle(untouched);
  assert.ok(wrong(signed) < before / 5, `${wrong(signed)} of ${before}`);
  assert.ok(sameBitmap(untouched, sheet));
});

Deno.test("a count joins or divides figures, and a moved cut hands pixels over", () => {
  const sheet = knights(4, (i) => [[0, 200, 260, 460][i], 0]), { width } = sheet;
  const { rows } = found(sheet);
  assert.deepEqual(counts({ rows }), [3]);
  assert.deepEqual(withCounts(rows, [4], width)[0].map(({ x }) => x > 200 && x < 400), [
    false,
    true,
    true,
    false,
  ]);
  assert.deepEqual(counts({ rows: withCounts(rows, [2], width) }), [2]);
  assert.throws(() => withCounts(rows, [2, 2], width), /has 1 row, in which 3 figures were found/);

  const [row] = found(knights(3, inGrid(3))).rows, cuts = cutsOf(row), across = 32 + 340 + W;
  assert.deepEqual(
    cutAt(row, cuts, across).map(({ pixels }) => pixels.length),
    row.map(({ pixels }) => pixels.length),
  );
  const [left, middle] = cutAt(row, [row[1].x + 20, cuts[1]], across);
  assert.deepEqual([left.x + left.width, middle.width], [row[1].x + 20, W - 20]);
  assert.throws(
    () => cutAt(row, [cuts[0], cuts[0] + 2], across),
    /Nothing lies between the cut at/,
  );
});
