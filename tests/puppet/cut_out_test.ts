import assert from "node:assert/strict";
import { createBitmap, packColor, packedPixels } from "../../lib/image/bitmap.ts";
import { keyframesSchema } from "../../lib/puppet/keyframes/format.ts";
import { keyedBeats } from "../../lib/puppet/keyed.ts";
import { colorAt, regionsWhere } from "../../lib/puppet/layer.ts";
import { lengthOf } from "../../lib/puppet/render/bones.ts";
import { figureOf } from "../../lib/puppet/render/figure.ts";
import { liftedOffShadow } from "../../lib/puppet/render/pieces.ts";
import { buildRig } from "../../lib/puppet/autorig/mod.ts";

const INK = packColor([20, 16, 28]);
/** Each part is a box of its own colour: left, top, width, height. Later ones lie on earlier ones. */
const BOXES = {
  trunk: [7, 11, 12, 14],
  head: [8, 1, 10, 10],
  tail: [1, 21, 6, 2],
  right_leg: [8, 25, 3, 12],
  left_leg: [15, 25, 3, 12],
  left_arm: [10, 13, 3, 10],
  right_arm: [19, 14, 6, 3],
  held: [25, 2, 2, 17],
};
const COLORS = Object.fromEntries(
  Object.keys(BOXES).map((name, i) => [name, packColor([90 + 20 * i, 240 - 25 * i, 120])]),
);

function doll({ view = "side", shadow = false } = {}) {
  const width = 28, sprite = createBitmap(width, shadow ? 40 : 38), pixels = packedPixels(sprite);
  const names = [];
  const paint = (name, color, [x, y, across, down]) => {
    for (let i = 0; i < across * down; i++) {
      const at = (y + Math.floor(i / across)) * width + x + i % across;
      [pixels[at], names[at]] = [color, name];
    }
  };
  if (shadow) paint("shadow", packColor([60, 60, 70]), [4, 36, 18, 4]);
  for (const [name, [x, y, across, down]] of Object.entries(BOXES)) {
    paint(name, INK, [x - 1, y, across + 2, down]);
    paint(name, INK, [x, y - 1, across, down + 2]);
  }
  for (const [name, box] of Object.entries(BOXES)) paint(name, COLORS[name], box);
  return buildRig(sprite, { names, view, plan: "biped" });
}

const rig = doll();
const posed = (angles, more = {}) =>
  figureOf(rig, { root: [0, 0], angles, ...more }, { plane: "side" });
const pointsOf = (cel, color) =>
  [...cel.colors.keys()].filter((i) => cel.colors[i] === color)
    .map((i) => ({ x: cel.x + i % cel.width, y: cel.y + Math.floor(i / cel.width) }));
const spanOf = (values) => Math.max(...values) - Math.min(...values) + 1;

Deno.test("a stance that names no joint, or turns one too little to show, is the sprite", () => {
  for (const angles of [{}, { held: 4, neck: 10, body: 3, tail: 2 }]) {
    const { cel } = posed(angles);
    assert.deepEqual([cel.x, cel.y, cel.colors], [0, 0, rig.skin.colors]);
  }
});

Deno.test("in any stance the puppet is one outlined piece on the floor, with bones as long", () => {
  let state = 7;
  const within = (from, to) => from + (state = state * 48271 % 2147483647) % (to - from);
  const ranges = { hip: [-50, 80], knee: [-100, 0], shoulder: [-70, 170], elbow: [0, 90] };
  const palette = new Set([0, ...rig.skin.colors]);
  for (let n = 0; n < 40; n++) {
    const angles = { spine: within(-20, 50), held: within(-90, 90), tail: within(-30, 30) };
    for (const [joint, range] of Object.entries(ranges)) {
      for (const side of ["right", "left"]) angles[`${side}_${joint}`] = within(...range);
    }
    const { cel, bones } = posed(angles), label = JSON.stringify(angles);
    assert.equal(regionsWhere(cel, () => true).length, 1, label);
    assert.equal(cel.y + cel.height, rig.skin.height, label);
    assert.ok(cel.colors.every((color) => palette.has(color)), label);
    for (const { x, y } of pointsOf(cel, COLORS.trunk)) {
      const near = [[1, 0], [-1, 0], [0, 1], [0, -1]];
      assert.ok(near.every(([u, v]) => colorAt(cel, x + u - cel.x, y + v - cel.y)), label);
    }
    for (const part of rig.parts.filter(({ name }) => /arm|held|leg/.test(name))) {
      assert.ok(lengthOf(bones[part.name]) <= lengthOf(part) + 2, `${part.name} in ${label}`);
    }
  }
});

Deno.test("a held thing keeps every pixel at a right angle, and stays straight in a squash", () => {
  const size = (figure) => {
    const points = pointsOf(figure.cel, COLORS.held);
    return [spanOf(points.map(({ x }) => x)), spanOf(points.map(({ y }) => y))];
  };
  assert.deepEqual(size(posed({ held: 88 })), [17, 2]);
  assert.deepEqual(size(posed({ spine: -20 }, { squash: 0.15 })), [2, 17]);
});

Deno.test("a raised arm carries what it holds, and the trunk is whole where an arm lay", () => {
  assert.ok(posed({ right_shoulder: 150 }).bones.held.joint.y < posed({}).bones.held.joint.y - 3);
  const { cel } = posed({ left_shoulder: -100 });
  for (let y = 19; y < 24; y++) {
    for (let x = 9; x < 14; x++) assert.equal(colorAt(cel, x - cel.x, y - cel.y), COLORS.trunk);
  }
});

Deno.test("a fallen body lies on the floor, and not on its weapon", () => {
  const { cel } = posed({ body: 90 });
  const lowest = Math.max(...pointsOf(cel, COLORS.right_arm).map(({ y }) => y));
  assert.equal(cel.y + cel.height, rig.skin.height);
  assert.ok(lowest >= rig.skin.height - 5);
});

Deno.test("seen head on, a leg that swings forward grows shorter and stays in its column", () => {
  const stance = { root: [0, 0], angles: { right_hip: 70, right_knee: -90, left_hip: 0 } };
  const { cel } = figureOf(doll({ view: "front" }), stance, { plane: "head-on" });
  const [right, left] = [COLORS.right_leg, COLORS.left_leg].map((color) => pointsOf(cel, color));
  assert.equal(spanOf(right.map(({ x }) => x)), 3);
  assert.ok(right.length < left.length);
});

Deno.test("a painted shadow is lifted out, and is whole where the feet stood", () => {
  const { rig: body, shadow } = liftedOffShadow(doll({ shadow: true }));
  assert.deepEqual(body.skin.colors, rig.skin.colors);
  assert.ok(shadow.colors.every(Boolean));
});

Deno.test("a key's event is on its beat, and an unknown effect is refused", () => {
  const play = (key) =>
    keyedBeats(
      rig,
      keyframesSchema.parse({ version: 1, length: 4, views: { side: [{ at: 0 }, key] } }),
      { seed: 0, room: { x: -40, y: -40, width: 120, height: 120 } },
    );
  const events = play({ at: 2, hold: 1, event: "hit" })
    .flatMap(({ event, hold }) => [event, ...Array(hold - 1).fill(undefined)]);
  assert.deepEqual(events, [undefined, undefined, "hit", undefined]);
  assert.throws(() => play({ at: 2, effect: "glitter" }), /no effect "glitter"/);
});
