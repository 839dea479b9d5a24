import assert from "node:assert/strict";
import { colorsOf, packedPixels, sameBitmap } from "../../lib/image/bitmap.ts";
import { distance, toHex } from "../../lib/image/color.ts";
import { boundsOf, crop, unionOf } from "../../lib/image/geometry.ts";
import { maskOf, regionsOf } from "../../lib/image/mask.ts";
import { perform, puppetPoses } from "../../lib/steps/motion/puppet/perform.ts";
import { bitmapOf } from "../../lib/puppet/layer.ts";
import { PLAIN, readSentence } from "../../lib/puppet/sentence.ts";
import { spritePath } from "../support/cli.ts";
import { grid } from "../support/grid.ts";
import { BEAST, BIPED, BLOB } from "./figures.ts";
import * as reel from "../../mod.ts";

const NAMES = ["fly", "wobble", "attack", "hit", "collapse", "vanish", "explode"];

function act(sprite, word, { pad = 16, ...options } = {}) {
  const side = Math.max(sprite.width, sprite.height) + 2 * pad;
  const origin = { x: pad, y: side - pad - sprite.height };
  const stage = { side, origin, facing: "right", seed: 1, ...options };
  return { ...perform(sprite, readSentence(word).action, stage), origin };
}

const areaOf = (image) => packedPixels(image).filter(Boolean).length;

Deno.test("ordinary words choose the action", () => {
  const words = {
    fly: "floats hovers flaps flying",
    wobble: "jiggles sways shakes dances",
    attack: "slashes strikes punches swings bites hits",
    hit: "hit hurt flinches recoils",
    collapse: "dies faints collapses",
    vanish: "disappears dissolves teleports",
  };
  for (const [name, list] of Object.entries(words)) {
    for (const word of list.split(" ")) assert.equal(readSentence(word).action.name, name, word);
  }
  assert.deepEqual(readSentence("explodes in fire and smoke").ignored, []);
});

Deno.test("a one-shot starts at rest, and no action has more than twelve poses", () => {
  for (const name of NAMES) {
    for (const sprite of [BIPED, BEAST, BLOB, grid("r")]) {
      const { frames, holds, origin } = act(sprite, name);
      assert.ok(frames.length <= 12, name);
      if (readSentence(name).action.mode === "loop") continue;
      assert.ok(
        sameBitmap(crop(frames[0], { ...sprite, ...origin }), sprite) && holds[0] >= 3,
        name,
      );
    }
  }
});

Deno.test("size and weight each change every action", () => {
  for (const name of NAMES) {
    const plain = act(BIPED, name).frames;
    for (const change of [{ size: 1.35 }, { size: 0.65 }, { weight: 1 }]) {
      const { frames } = act(BIPED, name, { manner: { ...PLAIN, ...change } });
      assert.ok(frames.some((frame, i) => !plain[i] || !sameBitmap(frame, plain[i])), name);
    }
  }
});

Deno.test("with no margin the body stays whole, in its own colours", () => {
  for (const sprite of [BIPED, BEAST, BLOB]) {
    const own = new Set(colorsOf(sprite).map(toHex));
    const body = ({ figure, cels }) => bitmapOf(figure?.cel ?? cels[0]);
    for (const frame of act(sprite, "collapse", { pad: 0 }).beats.map(body)) {
      assert.equal(regionsOf(maskOf(frame)).length, 1);
      assert.ok(colorsOf(frame).every((color) => own.has(toHex(color))));
    }
    for (const name of ["fly", "wobble"]) {
      for (const frame of act(sprite, name, { pad: 0 }).frames) {
        assert.equal(regionsOf(maskOf(frame)).length, 1, name);
        assert.ok(colorsOf(frame).every((color) => own.has(toHex(color))), name);
      }
    }
  }
});

Deno.test("a biped ends lying on the floor, a blob flat, and what vanishes gone", () => {
  const { frames, origin } = act(BIPED, "dies"), lying = boundsOf(frames.at(-1));
  assert.ok(lying.width >= BIPED.height && lying.height < BIPED.height * 0.8);
  assert.equal(lying.y + lying.height, origin.y + BIPED.height);
  const knelt = boundsOf(frames[3]);
  assert.ok(knelt.height < BIPED.height - 1 && knelt.height > knelt.width, "it buckles first");
  const puddle = boundsOf(act(BLOB, "dies").frames.at(-1));
  assert.ok(puddle.width > BLOB.width && puddle.height < BLOB.height * 0.7);
  assert.equal(areaOf(act(BIPED, "vanishes").frames.at(-1)), 0);
});

Deno.test("a corpse has dropped its weapon, which lies flat on the floor", async () => {
  const { image } = await reel.readSprite(spritePath("knight"));
  const { beats } = act(image, "dies"), [sword] = beats.at(-1).figure.props;
  assert.equal(beats[0].figure.props, undefined);
  assert.ok(sword.width > 2 * sword.height && Math.abs(sword.y + sword.height - image.height) <= 1);
});

Deno.test("an attack goes forward and a hit goes back", () => {
  const travel = (word) => {
    const { frames, origin } = act(BIPED, word), used = unionOf(frames.map(boundsOf));
    return used.x + used.width / 2 - origin.x - BIPED.width / 2;
  };
  assert.ok(travel("attacks") > 1 && travel("flinches") < 0);
});

Deno.test("wings beat above and below their roots, and stay on", () => {
  const wing = "y".repeat(8), air = ".".repeat(8);
  const moth = grid(
    [air, air, wing, wing, wing, air, air].map((side) => `${side}bbbb${side}`).join(" "),
  );
  const correction = { wings: [0, 0, 8, 7, 12, 0, 8, 7] };
  const sides = act(moth, "flies", { facing: "front", correction }).frames.map((frame) => {
    assert.equal(regionsOf(maskOf(frame)).length, 1);
    const box = boundsOf(frame),
      middle = (x) => {
        const { y, height } = boundsOf(crop(frame, { ...box, x, width: 1 }));
        return y + height / 2;
      };
    return middle(box.x) - middle(box.x + (box.width >> 1));
  });
  assert.ok(Math.min(...sides) < -2 && Math.max(...sides) > 2);
});

Deno.test("effects keep clear of the key colour", () => {
  for (const key of [[255, 255, 255], [255, 220, 90], [160, 200, 255]]) {
    for (const name of ["attack", "hit", "vanish", "explode"]) {
      const { frames } = act(grid(Array(12).fill("b".repeat(12)).join(" ")), name, { key });
      assert.ok(colorsOf(...frames).every((color) => distance(color, key) > 90), name);
    }
  }
});

Deno.test("the poses come through the chain unchanged, and none is bad", async () => {
  for (const action of ["hovers", "wobbles", "attacks", "flinches", "dies", "vanishes"]) {
    const animation = await reel.animate({ sprite: spritePath("knight"), action });
    const { frames } = puppetPoses(animation.selection.clip.start, animation.recipe);
    // The frames are moved as one, to put the pivot in their middle.
    const distinct = (images) =>
      new Set(images.map((image) => crop(image, unionOf(images.map(boundsOf))).data.toBase64()));
    assert.equal(distinct(animation.frames).symmetricDifference(distinct(frames)).size, 0, action);
    assert.notEqual(animation.score.verdict, "bad", action);
  }
});
