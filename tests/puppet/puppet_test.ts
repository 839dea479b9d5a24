import assert from "node:assert/strict";
import { sameBitmap } from "../../lib/image/bitmap.ts";
import { flatten } from "../../lib/image/geometry.ts";
import { enlarge } from "../../lib/image/resize.ts";
import { parseRecipe } from "../../lib/recipe/recipe.ts";
import { facingOf, puppetClip, puppetPoses } from "../../lib/steps/motion/puppet/perform.ts";
import { toSprite } from "../../lib/steps/sprite/sprite.ts";
import { makeStartImage } from "../../lib/steps/start/mod.ts";
import { BIPED } from "./figures.ts";

const recipe = parseRecipe({ side: 256 });
const start = makeStartImage(toSprite(BIPED), recipe);

Deno.test("a loop's clip holds each pose on the key colour for two periods and more", async () => {
  const clip = puppetClip(start, { ...recipe, action: "walks" });
  const { frames, holds } = puppetPoses(start, { ...recipe, action: "walks" });
  const period = frames.flatMap((frame, i) => Array(holds[i]).fill(frame));
  assert.equal(clip.previews.length, 2 * period.length + 4);
  (await clip.frames([...clip.previews.keys()])).forEach((frame, i) => {
    assert.ok(sameBitmap(frame, enlarge(flatten(period[i % period.length], start.key.color), 6)));
  });
  assert.deepEqual([clip.source, clip.fps, clip.extraColors], ["puppet", 16, []]);
  assert.match(clip.notes![0], /puppet.*walk/);
});

Deno.test("an explosion's clip declares its fire and smoke colours", () => {
  assert.equal(puppetClip(start, { ...recipe, action: "explodes" }).extraColors?.length, 6);
});

Deno.test("the view gives the facing", () => {
  const views = ["side view facing left", "side view", "front view", "seen from behind"];
  assert.deepEqual(views.map(facingOf), ["left", "right", "front", "front"]);
});

Deno.test("a body that cannot walk says what it does instead", () => {
  const notes = (rig) => puppetClip(start, { ...recipe, action: "walks", rig }).notes.join();
  assert.match(notes({ plan: "blob" }), /no legs, so it bounces/);
  assert.doesNotMatch(notes(), /no legs/);
});
