import assert from "node:assert/strict";
import { createBitmap } from "../../lib/image/bitmap.ts";
import { encodePng } from "../../lib/image/codec.ts";
import { boundsOf, paste } from "../../lib/image/geometry.ts";
import { maskOf, regionsOf } from "../../lib/image/mask.ts";
import { rigFile } from "../../lib/puppet/parts/format.ts";
import { scoreFrames } from "../../lib/steps/verdict/score.ts";
import * as reel from "../../mod.ts";
import { scratch } from "../support/cli.ts";
import { put } from "../support/folders.ts";
import { act, BIPED, BLOB, rows } from "./figures.ts";

/** The red block hangs on the wing alone, and would be left in the air. */
const MOTH = rows([3, "...........bbbbbbbb"], [4, "rrrryyyyyyybbbbwbbb"], [
  3,
  "...........bbbbbbbb",
]);
const PARTS = rigFile({
  rows: [
    ...Array(3).fill("...........TTTTTTTT"),
    ...Array(4).fill("TTTTWWWWWWWTTTTTTTT"),
    ...Array(3).fill("...........TTTTTTTT"),
  ],
  plan: "flier",
  joints: { right_wing: [10, 4] },
});

Deno.test("a rig that tears gives way to a simpler one, and the verdict says so", async () => {
  const { frames, notes } = act(MOTH, "flies", { rig: { parts: PARTS } });
  assert.ok(frames.every((frame) => regionsOf(maskOf(frame)).length === 1));
  assert.match(notes.join(), /a part came off, so the puppet used a simpler rig/);
  assert.deepEqual(act(BIPED, "runs").notes, []);

  await using dir = await scratch();
  await put(dir.join("hero.png"), await encodePng(MOTH));
  const { score } = await reel.animate({
    sprite: dir.join("hero.png"),
    action: "flies",
    parts: PARTS,
  });
  assert.equal(score.verdict, "check");
  assert.match(score.reasons.join(), /simpler rig.*--rig points/);
});

Deno.test("the verdict sees a part that comes off", () => {
  const { frames } = act(BIPED, "runs"), options = { mode: "loop", sprite: BIPED, inOrder: true };
  assert.deepEqual(scoreFrames(frames, options).reasons, []);
  paste(frames[2], createBitmap(3, 3, [228, 59, 68]), { x: 10, y: 40 });
  assert.match(scoreFrames(frames, options).reasons.join(), /a part comes off/);
});

Deno.test("a coin that spins does not drift in size, and one that flies moves", async () => {
  await using dir = await scratch();
  const coin = { sprite: dir.join("coin.png"), description: "a coin" };
  await put(coin.sprite, await encodePng(BLOB));
  assert.doesNotMatch(
    (await reel.animate({ ...coin, action: "spins" })).score.reasons.join(),
    /size/,
  );
  const { frames } = await reel.animate({ ...coin, preset: "fly" });
  assert.ok(new Set(frames.map((frame) => boundsOf(frame).y)).size >= 3);
});
