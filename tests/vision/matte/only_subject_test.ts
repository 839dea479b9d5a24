import assert from "node:assert/strict";
import { range } from "../../../lib/base/numbers.ts";
import { createBitmap } from "../../../lib/image/bitmap.ts";
import { encodePng } from "../../../lib/image/codec.ts";
import { boundsOf, flatten, paste as pasteInto } from "../../../lib/image/geometry.ts";
import { enlarge } from "../../../lib/image/resize.ts";
import { readSprite } from "../../../lib/steps/sprite/read_sprite.ts";
import { clearCheckerboard, cutOut, learnBackdrop } from "../../../lib/vision/matte/cut_out.ts";
import { animate, pixelate } from "../../../mod.ts";
import { grid } from "../../support/grid.ts";
import { FIGURE, filmed, GREEN, mismatch, over, SIDE, staged, WHITE } from "./scene.ts";

const MAGENTA = [250, 4, 246];
const { image: knight } = await readSprite("recipes/sprites/knight.png");
const paste = (target, ...rest) => pasteInto(structuredClone(target), ...rest);
const blank = () => createBitmap(SIDE, SIDE);
const KNIGHT = paste(blank(), enlarge(knight, 2), {
  x: 96 - knight.width,
  y: 150 - 2 * knight.height,
});
const WORD = enlarge(
  grid(`
    w.w.www.ww..www.www
    w.w..w..w.w.w...w.w
    w.w..w..w.w.ww..w.w
    w.w..w..w.w.w...w.w
    .w..www.ww..www.www
  `),
  3,
);
const PET = enlarge(grid("#####\n#yyy#\n#yry#\n#yyy#\n#####"), 4);

const board = (square) => (x, y) =>
  (Math.floor(x / square) + Math.floor(y / square)) % 2 ? [204, 204, 204] : WHITE;
const on = (key, subject) => filmed(flatten(subject, key));
const pixel = (
  { data, width },
  x,
  y,
) => [...data.slice(4 * (y * width + x), 4 * (y * width + x + 1))];
const mix = (a, b, share) => a.map((value, c) => value + share * (b[c] - value));

function assertShape(cutout, subject, most = 100) {
  const wrong = mismatch(cutout, subject);
  assert.ok(wrong < most, `${wrong} pixels are wrong`);
}

async function inFolder(use) {
  const folder = await Deno.makeTempDir();
  try {
    await use(folder);
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}

Deno.test("a checkerboard goes, between the legs too, and white eyes and soles stay", () => {
  for (const square of [5, 7, 9.5]) {
    assertShape(cutOut([over(staged(), board(square))])[0], staged(), 1);
    assertShape(cutOut([filmed(over(staged(), board(square)))])[0], staged());
  }
});

Deno.test("white cloth without an outline stays on a checkerboard", () => {
  const subject = paste(staged(), createBitmap(32, 32, WHITE), { x: 40, y: 80 });
  assertShape(cutOut([over(subject, board(8))])[0], subject, 300);
});

Deno.test("a sprite or a picture on a checkerboard comes back exactly", () =>
  inFolder(async (folder) => {
    const picture = over(KNIGHT, board(8)), path = `${folder}/knight.png`;
    await Deno.writeFile(path, await encodePng(picture));
    const sprite = await readSprite(path);
    assert.deepEqual(sprite.image, knight);
    assert.match(sprite.notes[0], /checkerboard/);
    assert.deepEqual((await pixelate(picture)).image, knight);
    assert.equal((await readSprite(path, { sprite_backdrop: "none" })).image.width, SIDE / 2);
  }));

Deno.test("a checkered tile is not a backdrop", () => {
  assert.equal(clearCheckerboard(over(blank(), board(24))), undefined);
});

Deno.test("plain paint is not taken for a glow or a reflection", () => {
  const frame = on(GREEN, KNIGHT), { data } = cutOut([frame])[0];
  const isInside = (i) =>
    range(-3, 4).every((x) => range(-3, 4).every((y) => data[4 * (i + y * SIDE + x) + 3]));
  const inside = range(0, data.length).filter((at) => at % 4 < 3 && isInside(at >> 2));
  assert.deepEqual(inside.filter((at) => Math.abs(data[at] - frame.data[at]) >= 30), []);
});

Deno.test("a logo that glides and hops goes, and a thrown spark and a pet stay", () => {
  const subjects = range(0, 8).map((t) =>
    paste(
      paste(KNIGHT, createBitmap(6, 6, WHITE), { x: 140 + 6 * t, y: 90 - 6 * t }),
      PET,
      { x: 20, y: 130 - t % 2 },
    )
  );
  const frames = subjects.map((subject, t) =>
    on(GREEN, paste(subject, WORD, t < 4 ? { x: 6 + t, y: 8 + t } : { x: 110 + t, y: 160 + t }))
  );
  frames.map(learnBackdrop(frames.slice(0, 7))).forEach((cutout, t) =>
    assertShape(cutout, subjects[t])
  );
});

Deno.test("a pet that sits in a corner of the picture stays", () => {
  const subject = paste(staged(FIGURE, { x: 66, y: 102 }), PET, { x: 30, y: 166 });
  for (const cutout of cutOut(range(0, 4).map(() => on(GREEN, subject)))) {
    assertShape(cutout, subject);
  }
});

const shadowed = (key, light) => (x, y) =>
  Math.hypot((x - 96) / 70, (y - 149) / 12) < 1 ? key.map((value) => light * value) : key;

Deno.test("a wide dark shadow goes, or stays as one grey when it is asked for", () => {
  for (const key of [GREEN, MAGENTA]) {
    const frame = filmed(over(KNIGHT, shadowed(key, 0.4)));
    assertShape(cutOut([frame])[0], KNIGHT, 120);
    const [r, g, b, alpha] = pixel(cutOut([frame], { keepShadow: true })[0], 40, 150);
    assert.deepEqual([g, b, alpha], [r, r, 255]);
  }
});

Deno.test("keep_shadow reaches the frames of an animation", () =>
  inFolder(async (video) => {
    const frame = await encodePng(filmed(over(KNIGHT, shadowed(GREEN, 0.5))));
    for (const t of range(0, 3)) await Deno.writeFile(`${video}/${t}.png`, frame);
    const shape = async (keep_shadow) => {
      const { frames } = await animate({ video, mode: "once", redraw: "none", keep_shadow });
      const { width, height } = boundsOf(frames[0]);
      return width / height;
    };
    assert.ok(await shape(true) > 1.3 * await shape(false));
  }));

Deno.test("white that a shadow shuts in between the feet goes, and so do crumbs", () => {
  const legs = paste(
    staged(grid("#######\n".repeat(14) + "##...##\n".repeat(5)), { x: 72, y: 40 }),
    blank(),
  );
  const shade = (x, y) =>
    y >= 150 && y < 154 && x > 72 && x < 114
      ? [80, 80, 80]
      : Math.hypot(x - 130, y - 100) < 3
      ? [228, 228, 228]
      : WHITE;
  const [cutout] = cutOut([filmed(over(legs, shade))]);
  assert.deepEqual([[93, 140], [93, 152], [130, 100]].map((at) => pixel(cutout, ...at)[3]), [
    0,
    0,
    0,
  ]);
});

Deno.test("a glow keeps its own colour and none of the backdrop", () => {
  for (const [key, light] of [[GREEN, [255, 230, 40]], [MAGENTA, [40, 230, 255]]]) {
    const beam = (x, y) =>
      mix(key, light, Math.max(0, Math.min(1, 1.2 - Math.hypot(x - 150, y - 90) / 24)));
    const [cutout] = cutOut([filmed(over(staged(FIGURE, { x: 40, y: 54 }), beam))]);
    assert.equal(pixel(cutout, 150, 90 + 20)[3], 0);
    const [r, g, b, alpha] = pixel(cutout, 150, 90 + 13);
    assert.equal(alpha, 255);
    assert.ok(Math.hypot(r - light[0], g - light[1], b - light[2]) < 60, `${[r, g, b]}`);
  }
});

Deno.test("the key's reflection fades from grey armour, and green paint stays green", () => {
  const GREY = [120, 120, 120], LEAF = [70, 130, 60];
  const lit = (paint) => (x, y) =>
    x < 60 || x >= 130 || y < 50 || y >= 140 ? GREEN : paint(Math.max(0, 0.35 - (x - 60) / 50));
  const keyed = (paint) => pixel(cutOut([filmed(over(blank(), lit(paint)))])[0], 66, 90);
  const [r, g] = keyed((share) => mix(GREY, GREEN, share));
  assert.ok(g - r < 8, `${g - r} too green`);
  assert.ok(keyed(() => LEAF)[1] > 120);
});

Deno.test("a narrow gap that the codec has tinted goes, and a green eye on green stays", () => {
  const body = paste(blank(), createBitmap(70, 90, [30, 30, 40]), { x: 60, y: 50 });
  const alphaOf = (key, color) =>
    pixel(
      cutOut([on(key, paste(body, createBitmap(5, 6, color), { x: 90, y: 90 }))])[0],
      92,
      93,
    )[3];
  assert.equal(alphaOf(MAGENTA, [225, 15, 150]), 0);
  assert.equal(alphaOf(GREEN, [60, 170, 70]), 255);
});

Deno.test("a tint that only some frames have goes, and one in every frame stays", () => {
  const fist = (color) =>
    on(MAGENTA, paste(staged(), createBitmap(24, 24, color), { x: 20, y: 90 }));
  const SKIN = [230, 170, 140], PINK = [230, 140, 190];
  const blueOverGreen = (colors) => {
    const [, g, b] = pixel(cutOut(colors.map(fist))[0], 32, 102);
    return b - g;
  };
  assert.ok(blueOverGreen([PINK, SKIN, SKIN, SKIN]) < 5);
  assert.ok(blueOverGreen([PINK, PINK, PINK, PINK]) > 40);
});
