import assert from "node:assert/strict";
import { colorsOf, packedPixels, sameBitmap } from "../../lib/image/bitmap.ts";
import { toHex } from "../../lib/image/color.ts";
import { boundsOf, crop, mirror } from "../../lib/image/geometry.ts";
import { maskOf, regionsOf } from "../../lib/image/mask.ts";
import { ACTIONS } from "../../lib/puppet/actions/mod.ts";
import { perform } from "../../lib/steps/motion/puppet/perform.ts";
import { BEAST, BIPED, BLOB, ROBE, rows } from "./figures.ts";

const PAD = 16;

const FLAG = rows([1, "b............"], [6, "brrrrrrrrrrrr"], [9, "b............"]);
const TORCH = rows([1, "..r.."], [2, ".rrr."], [3, "rryrr"], [1, ".ryr."], [6, "..#.."]);
const BOX = (tall) =>
  rows([1, "############"], [3, "#rrrrrrrrrr#"], [1, "############"], [tall, "#rrrryyrrrr#"], [
    1,
    "############",
  ]);
const MOTH = rows([2, "........bbbb........"], [3, "yyyyyyyybbbbyyyyyyyy"], [
  2,
  "........bbbb........",
]);
const WINGS = { wings: [0, 0, 8, 7, 12, 0, 8, 7] };

/** Acts as a body of some plan, whatever the finder takes the sprite for. */
function act(sprite, name, plan, options = {}) {
  const action = ACTIONS.find((one) => one.name === name);
  const beats = (rig, scene) => action.beats({ ...rig, plan }, scene);
  const side = Math.max(sprite.width, sprite.height) + 2 * PAD;
  const stage = { side, origin: { x: PAD, y: PAD }, facing: "right", seed: 1, ...options };
  return perform(sprite, { ...action, beats }, stage).frames;
}

const areaOf = (image) => packedPixels(image).filter(Boolean).length;
const bottomOf = (frame) => boundsOf(frame).y + boundsOf(frame).height - PAD;

/** Whether a box of the sprite is the same in every frame. */
const stays = (frames, sprite, box) =>
  frames.every((frame) =>
    sameBitmap(crop(frame, { ...box, x: box.x + PAD, y: box.y + PAD }), crop(sprite, box))
  );

Deno.test("every plan acts the released actions, and acts the others or gives advice", () => {
  const released =
    /^(idle|walk|run|run backward|hop|fly|wobble|attack|hit|collapse|vanish|explode)$/;
  const bodies = {
    quadruped: BEAST,
    robed: ROBE,
    flier: MOTH,
    blob: BLOB,
    crawler: BLOB,
    plant: TORCH,
    object: BOX(4),
  };
  for (const [plan, sprite] of Object.entries(bodies)) {
    for (const { name } of ACTIONS) {
      let frames;
      try {
        frames = act(sprite, name, plan, plan === "flier" ? { correction: WINGS } : {});
      } catch (error) {
        assert.doesNotMatch(name, released, `${plan}: ${error}`);
        assert.equal(error.name, "InputError", error.stack);
        assert.match(error.message, /Wan/);
        continue;
      }
      assert.ok(frames.length > 1, `${plan} ${name}`);
    }
  }
});

Deno.test("a spin shows its edge and its back, and keeps its height", () => {
  const frames = act(BLOB, "spin", "object"), boxes = frames.map(boundsOf);
  assert.ok(sameBitmap(crop(frames[0], boxes[0]), BLOB));
  assert.ok(sameBitmap(crop(frames[6], boxes[6]), mirror(BLOB)));
  assert.ok(boxes[3].width <= 4 && boxes.every(({ height }) => height === BLOB.height));
});

Deno.test("a flame moves in its own colours over a handle that stays", () => {
  const frames = act(TORCH, "flicker", "object"), own = colorsOf(TORCH).map(toHex);
  assert.ok(new Set(frames.map((frame) => boundsOf(frame).y)).size >= 3);
  assert.ok(stays(frames, TORCH, { x: 0, y: 8, width: 5, height: 5 }));
  assert.ok(colorsOf(...frames).every((color) => own.includes(toHex(color))));
  assert.throws(() => act(rows([4, "####"]), "flicker", "object"), /no flame/);
});

Deno.test("a flag waves on a straight pole, on either side, and loses no cloth", () => {
  for (const [sprite, x] of [[FLAG, 0], [mirror(FLAG), FLAG.width - 1]]) {
    for (const name of ["wave", "wobble"]) {
      const frames = act(sprite, name, "object");
      assert.ok(frames.length >= 6 && stays(frames, sprite, { x, y: 0, width: 1, height: 16 }));
      assert.ok(frames.every((frame) => areaOf(frame) === areaOf(sprite)));
    }
  }
});

Deno.test("a chest lifts its lid, a door opens within its frame, and a figure is refused", () => {
  const chest = act(BOX(4), "open", "object"), door = act(BOX(14), "open", "object");
  assert.ok(boundsOf(chest.at(-1)).height > BOX(4).height);
  assert.ok(stays(chest, BOX(4), { x: 0, y: 5, width: 12, height: 5 }));
  assert.ok(door.length > 3 && stays(door, BOX(14), { x: 0, y: 0, width: 2, height: 20 }));
  assert.deepEqual(boundsOf(door.at(-1)), boundsOf(door[0]));
  assert.throws(() => act(FLAG, "open", "object"), /chest or a door/);
});

Deno.test("a robed figure steps in one piece, and walks with a foot on the floor", () => {
  for (const name of ["walk", "run", "run backward"]) {
    const frames = act(ROBE, name, "robed");
    assert.equal(frames.length, 8, name);
    assert.ok(frames.every((frame) => regionsOf(maskOf(frame)).length === 1), name);
    assert.equal(Math.max(...frames.map(bottomOf)), ROBE.height, name);
  }
  assert.ok(act(ROBE, "walk", "robed").every((frame) => bottomOf(frame) === ROBE.height));
});

Deno.test("a flier's wings go on beating whatever it does", () => {
  for (const name of ["idle", "walk", "run", "hop", "attack"]) {
    const frames = act(MOTH, name, "flier", { facing: "front", correction: WINGS });
    const shapes = frames.map((frame) => packedPixels(crop(frame, boundsOf(frame))).join());
    assert.ok(new Set(shapes).size >= 5, name);
  }
});

Deno.test("a rigid thing hops without changing shape", () => {
  const frames = act(BIPED, "hop", "object");
  assert.ok(Math.min(...frames.map(bottomOf)) < BIPED.height - 3);
  assert.ok(frames.every((frame) => sameBitmap(crop(frame, boundsOf(frame)), BIPED)));
});

Deno.test("a quadruped walks on the floor, pounces forward, and dies low", () => {
  assert.ok(act(BEAST, "walk", "quadruped").every((frame) => bottomOf(frame) === BEAST.height));
  const pounce = act(BEAST, "attack", "quadruped");
  assert.ok(pounce.some((frame) => bottomOf(frame) < BEAST.height && boundsOf(frame).x > PAD));
  const dead = act(BEAST, "collapse", "quadruped").at(-1);
  assert.ok(boundsOf(dead).height < BEAST.height && bottomOf(dead) === BEAST.height);
});
