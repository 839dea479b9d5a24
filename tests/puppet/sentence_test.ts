import assert from "node:assert/strict";
import { InputError } from "../../lib/base/errors.ts";
import { termNamed } from "../../lib/puppet/vocabulary.ts";
import { readSentence } from "../../lib/puppet/sentence.ts";

Deno.test("synonyms and inflections name the action and its mode", () => {
  for (
    const [sentence, expected] of [
      ["runs with big energetic strides", "run loop"],
      ["Breathing.", "idle loop"],
      ["stands up and jumps", "hop loop"],
      ["waddles along", "walk loop"],
      ["waits without walking", "idle loop"],
      ["walks backwards", "run backward loop"],
      ["takes a heavy hit", "hit once"],
      ["swings its sword", "attack once"],
      ["falls over", "collapse once"],
      ["fades away", "vanish once"],
      ["hovers", "fly loop"],
      ["bursts", "explode once"],
      ["runs and blows up", "explode once"],
    ]
  ) {
    const { name, mode } = readSentence(sentence).action;
    assert.equal(`${name} ${mode}`, expected, sentence);
  }
});

Deno.test("a sentence that the puppet cannot act is refused with what it can and how to get Wan", () => {
  for (const sentence of ["drinks a potion", "reads a rune", "breathes a long jet of fire", ""]) {
    assert.throws(() => readSentence(sentence), InputError);
    assert.throws(() => readSentence(sentence), /idle, walk, run, .*COMFY_URL/);
  }
});

Deno.test("modifiers set the manner", () => {
  const { manner } = readSentence("slowly walks to the left with huge heavy steps");
  assert.deepEqual(manner, { speed: 0.65, size: 1.35, weight: 1, direction: "left" });
  assert.equal(readSentence("walks, waving its left hand").manner.direction, undefined);
});

Deno.test("what it cannot act is named, and what it can is not", () => {
  const ignored = (sentence) => readSentence(sentence).ignored;
  assert.deepEqual(ignored("The brave knight runs and drinks a red potion"), [
    "drinks a red potion",
  ]);
  assert.deepEqual(ignored("runs, then explodes"), ["runs"]);
  for (const name of ["idle", "walk", "run", "fly", "jump", "slash", "collapse", "explode"]) {
    assert.deepEqual(ignored(termNamed(name).options.action), [], name);
  }
});
