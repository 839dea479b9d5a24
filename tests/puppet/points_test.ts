import assert from "node:assert/strict";
import { createBitmap } from "../../lib/image/bitmap.ts";
import { mirror, paste } from "../../lib/image/geometry.ts";
import { rigOf } from "../../lib/apps/rig.ts";
import { partOf } from "../../lib/puppet/autorig/mod.ts";
import { bodyOf } from "../../lib/puppet/biped.ts";
import { skeletonOf } from "../../lib/puppet/keyframes/body.ts";
import { figureOf } from "../../lib/puppet/render/figure.ts";
import { parseRecipe } from "../../lib/recipe/recipe.ts";
import { fitGuide } from "../../lib/steps/motion/guide/lead.ts";
import { toSprite } from "../../lib/steps/sprite/sprite.ts";
import * as reel from "../../mod.ts";
import { spritePath } from "../support/cli.ts";
import { ROBE, rows } from "./figures.ts";

/** Its limbs lie within a cloak, so that no finder could tell them. */
const CLOAKED = rows([8, "..yyyyyyyy......"], [5, "bbbbbbbbbbbb...."], [1, "brbbbbbbbbrwwwww"], [
  4,
  "bbbbbbbbbbbb....",
], [8, "bbggbbbbggbb...."]);
const POINTS =
  "neck:6,8 hips:6,18 right_hand:1,13 left_hand:10,13 right_foot:2,25 left_foot:9,25 weapon:15,13";

const rigged = (image, points, view) =>
  rigOf(toSprite(image), parseRecipe({ rig: { points }, view }));

Deno.test("a few points give a whole rig, which survives a sprite that grows by a pixel", () => {
  const grown = paste(
    paste(createBitmap(16, 27), CLOAKED, { x: 0, y: 1 }),
    createBitmap(2, 1, [9, 9, 9]),
    { x: 5, y: 0 },
  );
  for (const image of [CLOAKED, grown]) {
    const { rig, file } = rigged(image, POINTS), at = (x, y) => file.rows[y + image.height - 26][x];
    assert.deepEqual(
      [at(5, 3), at(1, 12), at(9, 10), at(15, 13), at(2, 24), at(9, 24), at(6, 15)],
      [..."HAaSLlT"],
    );
    assert.deepEqual([rig.plan, partOf(rig, "held").parent], ["biped", "left_arm"]);
  }
});

Deno.test("points are those of the sprite as it is drawn, and wrong ones are refused", () => {
  const flipped = POINTS.replace(/:(\d+)/g, (_, x) => `:${15 - x}`);
  assert.deepEqual(
    rigged(mirror(CLOAKED), flipped, "side view facing left").file.rows.map((row) =>
      [...row].reverse().join("")
    ),
    rigged(CLOAKED, POINTS).file.rows,
  );
  assert.throws(() => rigged(CLOAKED, "neck:6,80"), /point neck at 6,80 is outside.*16×26/);
  assert.throws(() => rigged(CLOAKED, "nek:6,8"), /no point.*neck/);
});

Deno.test("the skeleton's arm and the puppet's arm of one name are on the same side", async () => {
  for (const [name, view] of [["knight", "side"], ["ranger-front", "front"]]) {
    const { rig } = rigOf(await reel.readSprite(spritePath(name)), parseRecipe({ view }));
    const rest = skeletonOf(bodyOf(rig), { root: [0, 0], angles: {} }, view);
    const [right, left] = ["right", "left"].map((side) => partOf(rig, `${side}_arm`));
    assert.equal(
      Math.sign(left.joint.x - right.joint.x),
      Math.sign(rest.left_shoulder.x - rest.right_shoulder.x),
    );
    const { bones } = figureOf(rig, { root: [0, 0], angles: { right_shoulder: 120 } }, {
      plane: view === "side" ? view : "out",
    });
    assert.ok(bones.right_arm.tip.y < right.tip.y && bones.left_arm.tip.y === left.tip.y, name);
  }
});

Deno.test("a guide fits whoever walks, in a robe or much wider than tall", async () => {
  const wide = rows([6, "rrrrrrrrrrrrrrrrrrrrrrrr"], [4, "........gg....gg........"]);
  for (const image of [ROBE, wide]) {
    const { motion } = await fitGuide(image, {
      guide: "puppet",
      action: "walks",
      view: "front",
      description: "a troll",
    });
    assert.equal(motion.name, "walk");
  }
});
