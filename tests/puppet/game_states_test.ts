import assert from "node:assert/strict";
import { boundsOf, mirror } from "../../lib/image/geometry.ts";
import { termNamed } from "../../lib/puppet/vocabulary.ts";
import { readKeyframes } from "../../lib/puppet/keyframes/format.ts";
import { fitGuide } from "../../lib/steps/motion/guide/lead.ts";
import { readSentence } from "../../lib/puppet/sentence.ts";
import * as reel from "../../mod.ts";
import { spritePath } from "../support/cli.ts";

const STATES = "rise apex fall land crouch climb roll swim dash shoot cast block thrust".split(" ");
const knight = { sprite: spritePath("knight") };
const fileOf = (name) => `${import.meta.dirname}/../../recipes/actions/${name}.json`;

Deno.test("each state has a preset that the puppet acts whole", () => {
  for (const name of STATES) {
    const { action, ignored } = readSentence(termNamed(name).options.action);
    assert.deepEqual([action.name, ignored], [name, []]);
  }
});

Deno.test("the words of a state do not take over a sentence that names another action", () => {
  const sentences = {
    "falls over": "collapse",
    "jumps high and lands": "hop",
    "stands, its chest rising and falling": "idle",
    "runs and shoots": "run",
    "dashes": "run",
    "thrusts": "thrust",
    "jump rise": "rise",
    "the apex of a jump": "apex",
    "does a dash": "dash",
  };
  for (const [sentence, name] of Object.entries(sentences)) {
    assert.equal(readSentence(sentence).action.name, name, sentence);
  }
});

Deno.test("in every gait each arm swings against the leg on its side", async () => {
  for (const name of ["walk", "run", "run-backward"]) {
    const [{ angles }] = (await readKeyframes(fileOf(name))).views.side;
    assert.ok(angles.right_hip * angles.right_shoulder < 0, name);
    assert.ok(angles.left_hip * angles.left_shoulder < 0, name);
  }
});

Deno.test("an action's file acts as its sentence does, but only the file brings its events", async () => {
  const said = await reel.animate({ ...knight, action: "attacks" });
  const given = await reel.animate({ ...knight, action: "attacks", guide: fileOf("attack") });
  const asked = await reel.animate({ ...knight, action: "attacks", events: "auto" });
  assert.deepEqual([given.frames, given.durations], [said.frames, said.durations]);
  assert.deepEqual(said.events, []);
  for (const { events } of [given, asked]) assert.deepEqual(events, [{ frame: 3, name: "hit" }]);
});

Deno.test("the puppet's guide is the action's file", async () => {
  const { image } = await reel.readSprite(knight.sprite),
    file = await readKeyframes(fileOf("cast"));
  const fit = async (sprite, view) =>
    (await fitGuide(sprite, { guide: "puppet", action: "casts", view })).motion;
  assert.deepEqual(await fit(mirror(image), "front"), file);
  // The knight's sword is in his left hand, so that one leads.
  const { hand, views: { side: [, { angles }] } } = await fit(image, "side");
  assert.deepEqual([hand, angles.left_shoulder], [
    "left",
    file.views.side[1].angles.right_shoulder,
  ]);
});

Deno.test("a blow goes up the picture from behind, and down it from the front", async () => {
  const reach = async (side) => {
    const recipe = {
      sprite: spritePath(`ranger-${side}`),
      view: `${side} view`,
      action: "attacks",
    };
    const { frames } = await reel.animate(recipe);
    const rest = boundsOf(frames[0]), blow = boundsOf(frames[3]);
    return { up: rest.y - blow.y, down: blow.y + blow.height - rest.y - rest.height };
  };
  const back = await reach("back"), front = await reach("front");
  assert.ok(back.up > 3 && back.down <= 0 && front.down > 3 && front.up <= 0);
});

Deno.test("a roll is refused head on, with advice", async () => {
  await assert.rejects(
    reel.animate({ sprite: spritePath("ranger-front"), view: "front view", action: "rolls" }),
    /"roll" in a front view.*side view/,
  );
});
