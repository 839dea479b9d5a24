import assert from "node:assert/strict";
import { range } from "../../lib/base/numbers.ts";
import { createBitmap, packColor, packedPixels } from "../../lib/image/bitmap.ts";
import { boundsOf, crop, paste } from "../../lib/image/geometry.ts";
import { maskOf, regionsOf } from "../../lib/image/mask.ts";
import * as reel from "../../mod.ts";
import { readPng, spritePath } from "../support/cli.ts";
import { grid, INK, letters } from "../support/grid.ts";
import { trimmed } from "../support/sheets.ts";
import { act, BEAST, BIPED, BLOB, PAD, ROBE, rows } from "./figures.ts";

const KNIGHT = trimmed(await readPng(spritePath("knight")));
const TINY = rows([1, ".######."], [5, "#yybyby#"], [3, "#rrrrrr#"], [1, ".######."]);
const bottomOf = (frame) => boundsOf(frame).y + boundsOf(frame).height - PAD;

/** The ankles of some legs on each beat. */
const anklesOf = ({ beats }, ...legs) =>
  beats.map(({ figure }) => legs.map((leg) => figure.bones[leg].tip));

Deno.test("a planted foot slides back in a run and forward in a retreat", () => {
  const slide = (sentence, beats) => {
    const [[from], [to]] = anklesOf(act(BIPED, sentence), "right_leg").slice(...beats);
    assert.equal(from.y, to.y, sentence);
    return to.x - from.x;
  };
  assert.ok(slide("runs", [0]) < 0 && slide("runs backward", [0]) > 0);
  for (const beat of [0, 1, 2]) assert.ok(slide("walks", [beat]) < 0);
});

Deno.test("the two steps are equal, and each foot reaches both ahead and behind", () => {
  for (const [sprite, description] of [[BIPED], [KNIGHT], [ROBE, "a monk in a robe"], [TINY]]) {
    for (const sentence of ["walks", "runs"]) {
      const ankles = anklesOf(act(sprite, sentence, { description }), "right_leg", "left_leg");
      const leads = ankles.map(([right, left]) => right.x - left.x);
      range(0, 4).forEach((i) => assert.ok(Math.abs(leads[i] + leads[i + 4]) <= 1, `${leads}`));
      assert.ok(Math.max(...leads) >= 3 && Math.min(...leads) <= -3, `${leads}`);
    }
  }
});

Deno.test("four legs walk in diagonal pairs and gallop with the hind pair together", () => {
  const planted = (sentence) =>
    anklesOf(act(BEAST, sentence), "right_leg", "left_leg", "right_foreleg", "left_foreleg")
      .map((ankles) =>
        ankles.map(({ y }) => y < Math.max(...ankles.map(({ y }) => y)) ? "-" : "x").join("")
      );
  assert.ok(
    planted("walks").includes("x--x") && planted("walks").includes("-xx-"),
    `${planted("walks")}`,
  );
  assert.ok(
    planted("runs").includes("xx--") && planted("runs").includes("--xx"),
    `${planted("runs")}`,
  );
});

Deno.test("seen from the front, the body sways over a foot that stays put", () => {
  const acted = act(BIPED, "walks", { view: "front" });
  const sways = acted.beats.map(({ figure }) =>
    figure.bones.trunk.joint.x - acted.rig.parts[0].joint.x
  );
  assert.deepEqual(new Set(sways), new Set([0, -1, 1]));
  for (const leg of ["right_leg", "left_leg"]) {
    assert.equal(new Set(anklesOf(acted, leg).map(([{ x }]) => x)).size, 1);
  }
});

Deno.test("from the front and from behind the feet take turns, also those that the sprite hides", () => {
  for (const sprite of [BIPED, ROBE, TINY]) {
    for (const view of ["front", "back"]) {
      const acted = act(sprite, "walks", { view, description: "a man" });
      const lifts = anklesOf(acted, "right_leg", "left_leg").map(([right, left]) =>
        Math.sign(right.y - left.y)
      );
      assert.deepEqual([lifts[2], lifts[6]], [1, -1], view);
      assert.ok(acted.frames.every((frame) => bottomOf(frame) === sprite.height));
    }
  }
});

Deno.test("a run bobs by a tenth of the height or more, and moves the head by whole pixels", () => {
  const { frames } = act(KNIGHT, "runs"), tops = frames.map((frame) => boundsOf(frame).y);
  assert.ok(Math.max(...tops) - Math.min(...tops) >= KNIGHT.height / 10);
  const helmet = (image) => {
    const top = crop(image, { ...boundsOf(image), height: 3 });
    return packedPixels(crop(top, boundsOf(top))).join();
  };
  assert.ok(frames.every((frame) => helmet(frame) === helmet(KNIGHT)));
});

Deno.test("a hop tucks the legs at its top", () => {
  const [top] = act(BIPED, "hops").frames.toSorted((a, b) => bottomOf(a) - bottomOf(b));
  assert.ok(boundsOf(top).height < BIPED.height);
});

Deno.test("an idle moves the whole head over feet that stay", () => {
  const { frames } = act(BIPED, "breathes"), feet = { x: PAD, y: PAD + 15, width: 12, height: 5 };
  const eyes = frames.map((frame) =>
    letters(frame).split("\n").findIndex((row) => row.includes("wbywb"))
  );
  assert.equal(new Set(eyes).size, 3);
  assert.equal(new Set(frames.map((frame) => letters(crop(frame, feet)))).size, 1);
});

Deno.test("a tail bends at its tip and stays attached", () => {
  const sprite = paste(createBitmap(24, 15), BEAST, { x: 4, y: 4 });
  paste(sprite, grid("gg.. gg.. gg.. gg.. gg.. gg.. ggg. .ggg ..gg"));
  const { frames, beats } = act(sprite, "breathes");
  const reach = beats.map(({ figure: { bones: { tail } } }) =>
    Math.round(tail.tip.x - tail.joint.x)
  );
  assert.ok(new Set(reach).size > 1);
  for (const frame of frames) {
    assert.equal(regionsOf(maskOf(frame)).length, 1);
    assert.ok(packedPixels(frame).includes(packColor(INK.g) >>> 0));
  }
});

Deno.test("size and weight change every action", () => {
  for (const sprite of [BIPED, BLOB]) {
    for (const sentence of ["breathes", "walks", "runs", "runs backward", "hops"]) {
      const drawn = (manner) => act(sprite, sentence, { manner }).frames.map(letters).join();
      for (const manner of [{ size: 1.35 }, { size: 0.65 }, { weight: 1 }]) {
        assert.ok(drawn(manner) !== drawn(), `${sentence} ${JSON.stringify(manner)}`);
      }
    }
  }
});

Deno.test("the number of frames is the action's, whatever the sprite's pixels", async () => {
  for (const [action, count] of [["breathes", 6], ["walks", 8]]) {
    for (const sprite of [BIPED, TINY]) {
      assert.equal(
        act(sprite, action, { view: "front", description: "a man" }).frames.length,
        count,
      );
    }
    const run = await reel.animate({
      sprite: spritePath("ranger-back"),
      view: "back view",
      action,
    });
    assert.equal(run.frames.length, count);
  }
});
