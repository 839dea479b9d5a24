// What the artist left alone stays as it is, and where it is.
import assert from "node:assert/strict";
import { recovery } from "../../../lib/apps/simulation/recovery.ts";
import { wear } from "../../../lib/apps/simulation/wear.ts";
import { range } from "../../../lib/base/numbers.ts";
import { createBitmap, packedPixels } from "../../../lib/image/bitmap.ts";
import { paste } from "../../../lib/image/geometry.ts";
import { maskOf, regionsOf } from "../../../lib/image/mask.ts";
import { cutOut } from "../../../lib/vision/matte/cut_out.ts";
import { collapse } from "../../../lib/vision/raster/collapse.ts";
import { KEY, knight } from "../grid/pictures.ts";

const LOCKED = { fixed: knight.palette, free: 0 };

/** The knight standing still on a canvas, filmed, and every second frame of that. */
async function standing(side, at, level, seed) {
  const pose = paste(createBitmap(side, side), knight.image, at);
  const film = await wear(range(0, 12).map(() => pose), { level, key: KEY, side: 6 * side, seed });
  const frames = cutOut(film.filter((_, t) => t % 2), { colors: knight.palette });
  const layouts = frames.map(() => ({ x: 0, y: 0, cell: 6, width: side, height: side }));
  return { frames, layouts, truth: frames.map(() => pose) };
}

/** Of the opaque pixels that stay the same from one true frame to the next, the share that changed. */
function boiling(frames, truth) {
  const [got, wanted] = [frames, truth].map((all) => all.map(packedPixels));
  let still = 0, changed = 0;
  for (const t of range(1, frames.length)) {
    wanted[t].forEach((word, i) => {
      if (!word || word !== wanted[t - 1][i]) return;
      still++;
      if (got[t][i] !== got[t - 1][i]) changed++;
    });
  }
  return still && changed / still;
}

Deno.test("a subject far from the centre does not slip as the picture zooms", async () => {
  for (const seed of [1, 2]) {
    const { frames, layouts, truth } = await standing(88, { x: 56, y: 56 }, "hard", seed);
    const { pixels, steady } = recovery(collapse(frames, layouts, LOCKED), truth);
    assert.ok(steady === 1 && pixels > 0.92, `seed ${seed}: ${pixels}, ${steady}`);
  }
});

Deno.test("a still subject does not boil when it is resampled with a free palette", async () => {
  const { frames } = await standing(40, { x: 6, y: 5 }, "mild", 1);
  const layout = { x: 0, y: 0, cell: 7.5, width: 32, height: 32, imposed: true };
  const art = collapse(frames, frames.map(() => layout), { fixed: [], free: 24 });
  const share = boiling(art, art.map(() => art[0]));
  assert.ok(share < 0.03, `${share} of the pixels change`);
});

/** A figure with no grid, whose textured head has moved by `bob` px and whose feet have not. */
function nodding(bob) {
  const frame = createBitmap(200, 260);
  for (let y = 0; y < 260; y++) {
    for (let x = 0; x < 200; x++) {
      const v = y < 150 ? y - bob : y, isHead = Math.hypot(x - 100, v - 85) < 62;
      const isLeg = y >= 140 && y < 243 && Math.abs(Math.abs(x - 100) - 22) < 13;
      const shade = 128 + 100 * Math.sin(x / 4.3 + v / 9.1) * Math.sin(v / 5.7);
      if (isHead || isLeg) frame.data.set([shade, 255 - shade, 90, 255], 4 * (y * 200 + x));
    }
  }
  return frame;
}

const LOOSE = { x: 0, y: 0, cell: 7.3, width: 36, height: 36, imposed: true };

Deno.test("feet that stand still are the same pixels while the head moves by parts of a cell", () => {
  const frames = [0, 2, 3, 5, 10].map(nodding);
  const art = collapse(frames, frames.map(() => LOOSE), { fixed: [], free: 24 });
  const feet = art.map(({ data }) => data.slice(4 * 36 * 24));
  for (const one of feet) assert.deepEqual(one, feet[0]);
  assert.notDeepEqual(art[4], art[0]);
});

Deno.test("a tail that is thinner than a cell stays in one piece", () => {
  const frame = nodding(0);
  for (let x = 130; x < 195; x++) {
    paste(frame, createBitmap(3, 2, [200, 40, 40]), {
      x,
      y: Math.round(200 + 20 * Math.sin(x / 14)),
    });
  }
  paste(frame, createBitmap(12, 14, [200, 40, 40]), { x: 187, y: 212 });
  assert.equal(regionsOf(maskOf(collapse([frame], [LOOSE], { fixed: [], free: 24 })[0])).length, 1);
});
