import assert from "node:assert/strict";
import { packColor, packedPixels } from "../../lib/image/bitmap.ts";
import { boundsOf, crop, unionOf } from "../../lib/image/geometry.ts";
import { readTraits } from "../../lib/puppet/description.ts";
import { INK, letters } from "../support/grid.ts";
import { act, BEAST, BIPED, BLOB, PAD, rows } from "./figures.ts";

Deno.test("a description gives the plan by its subject, and its plain statements win", () => {
  const plans = {
    "A girl with a cat": "biped",
    "a ninja frog": "biped",
    "a bear holding an axe": "biped",
    "a brown bear": "quadruped",
    "a robot on four legs": "quadruped",
    "a witch in a red robe": "robed",
    "a hooded figure with no legs": "blob",
    "a tree frog": "blob",
    "a snail": "crawler",
    "a rooted thing with teeth": "plant",
    "a gold coin": "object",
    "something purple": undefined,
  };
  for (const [text, plan] of Object.entries(plans)) assert.equal(readTraits(text).plan, plan, text);
  assert.deepEqual(["walks", "flies"].map((verb) => readTraits("a duck", verb).plan), [
    "biped",
    "flier",
  ]);
  assert.equal(readTraits("a king, a sword on his back").armed, false);
});

Deno.test("the words overrule the picture, and the rig overrules the words", () => {
  const planOf = (sprite, words) => act(sprite, "walks", words).rig.plan;
  assert.equal(planOf(BLOB), "blob");
  assert.equal(planOf(BLOB, { description: "a small wizard" }), "biped");
  assert.equal(planOf(BEAST, { description: "a worm" }), "crawler");
  assert.equal(planOf(BIPED, { description: "a slime", rig: { legs: 2 } }), "biped");
});

Deno.test("what flies beats wings that are only stubs, or that stand on its back", () => {
  const round = rows([3, "..bbbbbbbb.."], [3, "rrbbwbbwbbrr"], [3, "..bbbbbbbb.."]);
  const backed = rows([4, "..rrrrrr........"], [2, "....rrr........."], [7, "bbbbbbbbbbbbwbbb"]);
  for (const sprite of [round, backed]) {
    const rises = act(sprite, "flies").frames.map((frame) => {
      const lines = letters(frame).split("\n"),
        first = (letter) => lines.findIndex((row) => row.includes(letter));
      assert.ok(first("w") > 0);
      return first("r") - first("w");
    });
    assert.ok(Math.max(...rises) - Math.min(...rises) >= 3, `${rises}`);
  }
});

Deno.test("a rooted plant keeps its foot in every action", () => {
  const plant = rows([8, "rrrrrrrrrr"], [8, "....gg...."], [2, "..bbbbbb.."]);
  const pot = { x: PAD, y: PAD + 17, width: 10, height: 1 };
  for (const sentence of ["walks", "hops", "attacks", "is hit", "breathes"]) {
    const { frames } = act(plant, sentence, { description: "a potted flower" });
    assert.ok(new Set(frames.map(letters)).size > 2, sentence);
    for (const frame of frames) {
      assert.deepEqual(boundsOf(crop(frame, pot)), { x: 2, y: 0, width: 6, height: 1 }, sentence);
    }
  }
});

Deno.test("a shell stays hard", () => {
  const snail = rows([5, "..rrrrrrrrrr........"], [5, "..rrrrrrrrrr...gwbg."], [
    4,
    "gggggggggggggggggggg",
  ]);
  for (const sentence of ["crawls", "breathes", "hops"]) {
    const { frames } = act(snail, sentence, { description: "a snail" });
    assert.ok(new Set(frames.map(letters)).size > 2, sentence);
    for (const frame of frames) {
      assert.equal(letters(frame).match(/r{10}/g)?.length, 10, `${sentence}\n${letters(frame)}`);
      assert.equal(
        packedPixels(frame).filter((word) => word === packColor(INK.r) >>> 0).length,
        100,
      );
    }
  }
});

Deno.test("whoever has a gun attacks by shooting", () => {
  const frames = (sentence, description) => act(BIPED, sentence, { description }).frames;
  assert.deepEqual(frames("attacks", "a man with a rifle"), frames("shoots", "a man with a rifle"));
  assert.notDeepEqual(frames("attacks", "a man"), frames("shoots", "a man"));
});

Deno.test("a big explosion is bigger", () => {
  const [plain, big] = ["explodes", "explodes in a big burst"]
    .map((sentence) => unionOf(act(BLOB, sentence).frames.map(boundsOf)).width);
  assert.ok(big > plain * 1.2);
});
