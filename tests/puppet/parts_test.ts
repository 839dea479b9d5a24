import assert from "node:assert/strict";
import * as fc from "fast-check";
import { createBitmap } from "../../lib/image/bitmap.ts";
import { paste } from "../../lib/image/geometry.ts";
import { buildRig, findRig, partOf } from "../../lib/puppet/autorig/mod.ts";
import { VIEWS } from "../../lib/puppet/autorig/parts.ts";
import { boxOf } from "../../lib/puppet/autorig/shape.ts";
import { toSprite } from "../../lib/steps/sprite/sprite.ts";
import { grid } from "../support/grid.ts";
import { BEAST, BIPED, BLOB } from "./figures.ts";

const SKIN = [240, 190, 150], WOOD = [110, 70, 30], STEEL = [170, 180, 200], RED = [228, 59, 68];
const BLUE = [40, 60, 160], GREEN = [30, 130, 60], DARK = [20, 20, 30], GREY = [70, 70, 80];

/** A trimmed sprite of rectangles, each as x, y, width, height and colour. */
function drawn(...rectangles) {
  const canvas = createBitmap(64, 64);
  for (const [x, y, width, height, color] of rectangles) {
    paste(canvas, createBitmap(width, height, color), { x: x + 20, y: y + 10 });
  }
  return toSprite(canvas).image;
}

const HEAD = [[0, 0, 10, 3, WOOD], [0, 3, 10, 6, SKIN], [3, 4, 1, 2, DARK], [7, 4, 1, 2, DARK], [
  3,
  9,
  4,
  1,
  DARK,
]];
const MAN = [...HEAD, [0, 10, 10, 11, BLUE], [0, 21, 4, 9, DARK], [6, 21, 4, 9, DARK]];
const REACHING = [10, 13, 5, 3, BLUE];

const namesOf = (rig) => rig.parts.map(({ name }) => name);
const sizeOf = (rig, name) => {
  assert.ok(partOf(rig, name), `no ${name} among ${namesOf(rig)}`);
  const { width, height } = boxOf(rig.skin, partOf(rig, name).pixels);
  return [width, height];
};
/** The parts that have any pixel of a colour. */
const ownersOf = (rig, [r, g, b]) =>
  rig.parts.filter(({ pixels }) =>
    pixels.some((i) => (rig.skin.colors[i] & 0xffffff) === (r | g << 8 | b << 16))
  )
    .map(({ name }) => name);

Deno.test("arms that hang beside the trunk turn at the shoulder, and swap names from behind", () => {
  const sprite = drawn(...MAN, [-3, 11, 3, 7, RED], [10, 11, 3, 7, GREEN]);
  const front = findRig(sprite, { view: "front" }), back = findRig(sprite, { view: "back" });
  assert.deepEqual([ownersOf(front, RED), ownersOf(front, GREEN)], [["right_arm"], ["left_arm"]]);
  assert.deepEqual(ownersOf(back, RED), ["left_arm"]);
  const { joint, tip } = partOf(front, "right_arm");
  assert.ok(joint.y <= 12 && tip.y >= 16);
  assert.deepEqual([front.plan, front.doubts], ["biped", []]);
});

Deno.test("an arm over the trunk is found by its hand, and without one there is a doubt", () => {
  const rig = findRig(drawn(...MAN, [2, 17, 2, 2, SKIN]));
  assert.deepEqual(ownersOf(rig, SKIN), ["head", "right_arm"]);
  assert.ok(partOf(rig, "right_arm").joint.y < 14);
  const plain = findRig(drawn(...MAN));
  assert.deepEqual(namesOf(plain), ["trunk", "head", "right_leg", "left_leg"]);
  assert.match(plain.doubts.join(), /arms.*parts mask/);
});

Deno.test("a sword, a staff and a flag on its pole are each one part, in the hand that reaches for it", () => {
  const things = [
    [[15, 0, 2, 18, STEEL], [13, 11, 6, 1, STEEL]],
    [[15, 2, 1, 28, STEEL], [14, -1, 3, 3, STEEL]],
    [[15, -6, 1, 30, STEEL], [16, -6, 9, 6, STEEL]],
    [[15, 4, 2, 14, STEEL], [12, -2, 8, 6, STEEL]],
  ];
  for (const thing of things) {
    const rig = findRig(drawn(...MAN, REACHING, ...thing)), held = partOf(rig, "held");
    assert.deepEqual(ownersOf(rig, STEEL), ["held"], JSON.stringify(thing));
    assert.deepEqual([rig.plan, rig.legs.length, held.parent], ["biped", 2, "left_arm"]);
    assert.ok(held.tip.y < held.joint.y - 8);
  }
});

Deno.test("a slim outlined sword that the description names keeps its hilt, and turns in the hand", () => {
  const sword = [[14, 2, 3, 15, DARK], [15, 3, 1, 9, STEEL], [14, 12, 3, 1, RED]];
  const sprite = drawn(...MAN, REACHING, ...sword);
  for (const view of ["side", "front", "back"]) {
    const rig = findRig(sprite, { view, correction: { traits: { armed: true } } });
    const { joint, tip } = partOf(rig, "held");
    assert.deepEqual([ownersOf(rig, STEEL), ownersOf(rig, RED)], [["held"], ["held"]], view);
    assert.ok(joint.y >= 13 && joint.y <= 15 && tip.y < 5, view);
  }
});

Deno.test("an upright blade that lies on the body is held at the end nearer the hand", () => {
  for (const [top, grip] of [[10, 18], [17, 17]]) {
    const sprite = drawn(...MAN, [0, 21, 10, 7, BLUE], [5, top, 1, 9, STEEL]);
    const rig = findRig(sprite, { correction: { traits: { armed: true } } });
    assert.deepEqual(partOf(rig, "held").joint, { x: 5, y: grip });
  }
});

Deno.test("a hammer carried level is whole, with the handle that crosses the body", () => {
  const rig = findRig(drawn(...MAN, [-8, 16, 22, 2, GREEN], [-16, 12, 8, 10, STEEL]));
  assert.deepEqual([ownersOf(rig, STEEL), ownersOf(rig, GREEN)], [["held"], ["held"]]);
  assert.equal(rig.legs.length, 2);
});

Deno.test("a shield is held, and a cape is cloth", () => {
  const shielded = findRig(drawn(...MAN, [10, 11, 7, 9, STEEL]), { view: "front" });
  assert.deepEqual(ownersOf(shielded, STEEL), ["left_held"]);
  const cape = [[-2, 10, 2, 4, RED], [-4, 14, 4, 4, RED], [-7, 18, 7, 3, RED], [-8, 21, 6, 3, RED]];
  assert.deepEqual(ownersOf(findRig(drawn(...MAN, ...cape)), RED), ["cloth"]);
});

Deno.test("a painted shadow is no part of the body, under the feet or below a flier", () => {
  const rig = findRig(drawn([-4, 28, 18, 3, GREY], [-2, 31, 14, 1, GREY], ...MAN));
  assert.deepEqual([ownersOf(rig, GREY), rig.legs.length], [["shadow"], 2]);
  const floating = findRig(drawn(...HEAD, [1, 14, 8, 2, GREY]));
  assert.deepEqual(ownersOf(floating, GREY), ["shadow"]);
  const shod = findRig(drawn(...MAN, [-2, 28, 6, 2, GREY], [6, 28, 6, 2, GREY]));
  assert.deepEqual(ownersOf(shod, GREY), ["right_leg", "left_leg"]);
});

Deno.test("hands that hang as low as the feet are not legs", () => {
  const body = [...HEAD, [-3, 10, 16, 2, BLUE], [1, 12, 8, 2, BLUE], [-3, 12, 3, 3, RED], [
    10,
    12,
    3,
    3,
    RED,
  ]];
  for (const feet of [[[1, 14, 3, 2, GREY], [6, 14, 3, 2, GREY]], [[2, 14, 6, 1, GREY]]]) {
    for (const view of ["front", "top-down"]) {
      const rig = findRig(drawn(...body, ...feet), { view });
      assert.deepEqual([rig.plan, ownersOf(rig, RED)], ["biped", ["right_arm", "left_arm"]]);
    }
  }
});

Deno.test("what dangles under a winged thing is not legs, unless the user says so", () => {
  const wings = [[-8, -2, 4, 5, GREEN], [-4, 2, 4, 3, GREEN], [14, -2, 4, 5, GREEN], [
    10,
    2,
    4,
    3,
    GREEN,
  ]];
  const eye = drawn(
    [0, 0, 10, 10, RED],
    [4, 3, 3, 3, DARK],
    [2, 10, 1, 4, RED],
    [7, 10, 1, 4, RED],
    ...wings,
  );
  const rig = findRig(eye);
  assert.deepEqual([rig.plan, namesOf(rig)], ["flier", ["trunk", "right_wing", "left_wing"]]);
  assert.equal(findRig(eye, { correction: { legs: 2 } }).legs.length, 2);
});

Deno.test("the plan tells a robe from a blob, and a blob from an object", () => {
  const robed = findRig(drawn(...HEAD, [0, 10, 10, 8, BLUE], [-2, 18, 14, 10, BLUE]));
  assert.deepEqual([robed.plan, sizeOf(robed, "head")], ["robed", [10, 10]]);
  assert.match(robed.doubts[0], /rig\.plan/);
  const chest = drawn([0, 0, 16, 12, WOOD], [7, 4, 2, 3, STEEL]);
  const torch = drawn([0, 0, 7, 9, RED], [2, 9, 3, 14, WOOD]);
  const plans = [BIPED, BEAST, BLOB, chest, torch].map((sprite) => findRig(sprite).plan);
  assert.deepEqual(plans, ["biped", "quadruped", "blob", "object", "object"]);
});

Deno.test("a tail turns at the rump", () => {
  const sprite = paste(createBitmap(24, 15), BEAST, { x: 4, y: 4 });
  paste(sprite, grid("gg.. gg.. gg.. gg.. gg.. gg.. ggg. .ggg ..gg"));
  const { joint, tip } = partOf(findRig(sprite), "tail");
  assert.ok(joint.x >= 2 && joint.y >= 6 && tip.y <= 1);
});

Deno.test("a map of names is enough for a whole rig, and given joints are kept", () => {
  const names = Array.from(
    { length: 240 },
    (_, i) => i < 96 ? "head" : i < 168 ? undefined : i % 12 < 6 ? "right_leg" : "left_leg",
  );
  const rig = buildRig(BIPED, { names, view: "side", joints: { head: { x: 4, y: 7 } } });
  assert.deepEqual([rig.plan, rig.hipRow, partOf(rig, "head").joint], ["biped", 14, {
    x: 4,
    y: 7,
  }]);
});

Deno.test("any scatter of pixels is shared out among the parts, each after its parent", async () => {
  const rows = fc.integer({ min: 1, max: 16 }).chain((width) =>
    fc.array(fc.stringMatching(new RegExp(`^[..#wr]{${width}}$`)), {
      minLength: 1,
      maxLength: 20,
      size: "max",
    })
  ).filter((all) => /[^.]/.test(all.join("")));
  await fc.assert(
    fc.property(rows, fc.constantFrom(...VIEWS), (all, view) => {
      const { skin, parts } = findRig(toSprite(grid(all.join(" "))).image, { view });
      const shared = parts.flatMap(({ pixels }) => pixels).sort((a, b) => a - b);
      assert.deepEqual(shared, [...skin.colors.keys()].filter((i) => skin.colors[i]));
      assert.equal(parts[0].name, "trunk");
      parts.forEach(({ joint, tip, parent }, n) => {
        assert.ok([joint.x, joint.y, tip.x, tip.y].every(Number.isFinite));
        assert.ok(!parent || parts.slice(0, n).some(({ name }) => name === parent));
      });
    }),
    { seed: 1, numRuns: 400 },
  );
});

Deno.test("a figure that faces us but is said to be in profile raises a doubt about the view", () => {
  const sprite = drawn(...MAN, [7, 4, 1, 2, SKIN], [6, 4, 1, 2, DARK]);
  assert.match(findRig(sprite).doubts.join(), /front view/);
  assert.doesNotMatch(findRig(sprite, { view: "front" }).doubts.join(), /front view/);
  assert.doesNotMatch(findRig(drawn(...MAN)).doubts.join(), /front view/);
});

Deno.test("pale lobes that droop beside a body with a sting are wings, and the sting is no leg", () => {
  const body = [[0, 0, 10, 16, RED], [2, 3, 2, 2, DARK], [6, 3, 2, 2, DARK], [2, 16, 6, 2, RED], [
    4,
    18,
    2,
    2,
    RED,
  ]];
  const wings = [[-3, 7, 3, 3, STEEL], [-5, 10, 4, 6, STEEL], [10, 7, 3, 3, STEEL], [
    11,
    10,
    4,
    6,
    STEEL,
  ]];
  const rig = findRig(drawn(...body, ...wings), { view: "front" });
  assert.deepEqual([rig.plan, rig.legs, ownersOf(rig, STEEL)], ["flier", [], [
    "right_wing",
    "left_wing",
  ]]);
});
