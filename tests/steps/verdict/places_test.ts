import assert from "node:assert/strict";
import { FAULTS } from "../../../lib/steps/verdict/faults.ts";
import { caseOf } from "../../../lib/steps/verdict/score.ts";
import { grid, INK } from "../../support/grid.ts";

const calm = grid("rrr\nrrr\nrrr"), speck = grid("rrr\nrbr\nrrr"), blank = grid("...\n...\n...");
const options = { mode: "loop", sprite: calm, palette: [INK.r] };
const placeOf = (fault, frames, options) => FAULTS[fault].place(caseOf(frames, options));

Deno.test("a fault of pixels leads to them", () => {
  for (const fault of ["flicker", "offPalette"]) {
    const place = placeOf(fault, [calm, calm, speck, calm], options);
    assert.deepEqual(place, { frames: [2], pixels: { 2: [4] } });
  }
  const cut = [grid("...\n.r.\n..."), grid("...\n.rr\n...")];
  assert.deepEqual(placeOf("edge", cut, options), { frames: [1], pixels: { 1: [5] } });
});

Deno.test("a fault of whole frames leads to them", () => {
  const framesOf = (fault, frames) => placeOf(fault, frames, options).frames;
  assert.deepEqual(framesOf("seam", [calm, calm, speck]), [2, 0]);
  assert.deepEqual(framesOf("blanks", [calm, blank, calm]), [1]);
  assert.deepEqual(framesOf("sizeDrift", [grid("r..\n...\n..."), blank, calm]), [2, 0]);
  assert.equal(framesOf("likeness", [calm, speck, calm])[0], 1);
  assert.equal(framesOf("smoothness", ["r..", "r..", "..r", "r.."].map((row) => grid(row)))[0], 2);
  assert.equal(framesOf("order", ["r..", "rr.", "..r", "r.r"].map((row) => grid(row)))[0], 2);
});
