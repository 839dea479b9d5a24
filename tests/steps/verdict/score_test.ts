import assert from "node:assert/strict";
import { InputError } from "../../../lib/base/errors.ts";
import { range } from "../../../lib/base/numbers.ts";
import { seededRandom } from "../../../lib/base/random.ts";
import { createBitmap, packedPixels } from "../../../lib/image/bitmap.ts";
import { boundsOf, crop, flatten, paste } from "../../../lib/image/geometry.ts";
import { clipFromFrames } from "../../../lib/steps/motion/clip.ts";
import { adviceOf, tipsFor } from "../../../lib/steps/verdict/advice.ts";
import { FAULTS } from "../../../lib/steps/verdict/faults.ts";
import { scoreFrames } from "../../../lib/steps/verdict/score.ts";
import { flickerMap } from "../../../lib/vision/faults/difference.ts";
import { animate, pickFrames, rasterize } from "../../../mod.ts";
import { spritePath } from "../../support/cli.ts";
import { grid } from "../../support/grid.ts";
import { walker } from "../pick/clips.ts";
import { DAMAGE } from "./damage.ts";

const act = (action) => animate({ sprite: spritePath("knight"), action });
const { frames } = await act("runs");
const loop = (frames, options = {}) => scoreFrames(frames, { mode: "loop", ...options });
const adviceFor = (fault, origin) => adviceOf(FAULTS[fault].tips(tipsFor(origin)), origin);
const moved = (frame, x, y) => crop(frame, { ...frame, x: -x, y: -y });

Deno.test("a run outscores every damaged copy of itself", () => {
  const { score, verdict } = loop(frames);
  assert.equal(verdict, "good");
  for (const [name, damage] of Object.entries(DAMAGE)) {
    assert.ok(loop(damage(frames, 1)).score < score, name);
  }
});

Deno.test("a frozen clip is bad even when it flickers, and a one-pixel idle is good", async () => {
  const frozen = DAMAGE.frozen(frames, 0), [rest] = (await act("idles")).frames;
  assert.match(loop(frozen).reasons[0], /^does not move: try --no-hold/);
  assert.equal(loop(frozen).score, 0);
  assert.equal(loop([rest]).verdict, "bad");
  assert.equal(loop(DAMAGE["1% speckle, own colours"](frozen, 1)).verdict, "bad");
  assert.equal(loop([rest, rest, moved(rest, 0, 1), moved(rest, 0, 1)]).verdict, "good");
});

Deno.test("a run ranks above a clip that only twitches", () => {
  const [rest] = frames, twitch = { ...rest, data: rest.data.slice() };
  const rows = [rest.width * 4 * 16, rest.width * 4 * 18];
  twitch.data.set(moved(rest, 1, 0).data.subarray(...rows), rows[0]);
  assert.ok(loop([rest, twitch]).score < loop(frames).score);
});

Deno.test("a clip that is still or never repeats is never good", () => {
  assert.equal(loop(frames, { finding: "still" }).verdict, "check");
  assert.match(loop(frames, { finding: "no-repeat" }).reasons[0], /never repeats: try --length 49/);
});

Deno.test("hops and explosions are not punished for what they are meant to do", async () => {
  assert.equal((await act("hops")).score.verdict, "good");
  const { verdict, measures } = (await act("explodes")).score;
  assert.deepEqual([verdict, measures.crumbs, measures.sizeDrift], ["good", 0, null]);
});

Deno.test("a subject that leaves the canvas is cut off at that side", () => {
  const { reasons } = loop(frames.map((frame) => moved(frame, 0, -12)), { recipe: { margin: 2 } });
  assert.ok(reasons.includes("cut off at the top: try --margin 6"), reasons.join());
});

Deno.test("a drift that snaps back is a seam in a loop alone", () => {
  const drift = [0, 1, 2, 3, 4, 5].map((x) =>
    moved(grid("............ .rrrrr...... .rrrrr...... .rrrrr...... ............"), x, 0)
  );
  assert.equal(loop(drift).measures.seam, 5);
  assert.equal(scoreFrames(drift, { mode: "once" }).measures.seam, null);
});

Deno.test("frames of another character are unlike the sprite", () => {
  const { verdict, reasons } = loop(frames, { sprite: grid("gg gg gg") });
  assert.equal(verdict, "bad");
  assert.match(reasons[0], /^looks unlike the sprite/);
});

Deno.test("advice leaves out settings that are in force or do nothing", () => {
  assert.doesNotMatch(adviceFor("motion", { source: "wan", recipe: { hold: false } }), /hold/);
  assert.doesNotMatch(adviceFor("motion", { source: "video" }), /hold|seed|action/);
  assert.doesNotMatch(adviceFor("flicker", { source: "wan", redrawn: false }), /denoise|palette/);
});

Deno.test("the flicker map marks a blinking pixel, and not a moving one", () => {
  const blink = ["rrr rrr rrr", "rrr rwr rrr", "rrr rrr rrr", "rrr rrr rrr"].map(grid);
  assert.deepEqual([...flickerMap(blink, true)], [0, 0, 0, 0, 0.25, 0, 0, 0, 0]);
  const slide = ["wrrr", "rwrr", "rrwr", "rrrw"].map((row) => grid(`rrrr ${row} rrrr`));
  assert.ok(flickerMap(slide, true).every((value) => value === 0));
});

Deno.test("empty and opaque frames get a reason, and unequal ones an error", () => {
  const empty = loop([createBitmap(4, 4), createBitmap(4, 4)]);
  assert.match(empty.reasons[0], /every frame is empty/);
  assert.deepEqual(JSON.parse(JSON.stringify(empty)), empty);
  assert.match(loop(frames.map((frame) => flatten(frame, [0, 255, 0]))).reasons[0], /backdrop/);
  assert.throws(() => loop([grid("r"), grid("rr")]), InputError);
  assert.throws(() => loop([]), InputError);
});

Deno.test("a single action may lunge once, but not shake throughout", () => {
  const wide = crop(frames[0], { x: -20, y: 0, width: 80, height: frames[0].height });
  const shakes = (path) =>
    scoreFrames(path.map((x) => moved(wide, x, 0)), { mode: "once" }).reasons
      .some((reason) => reason.startsWith("shakes"));
  assert.equal(shakes([0, -2, -4, 12, 12, 8, 4, 0]), false);
  assert.equal(shakes([0, 4, 0, 4, 0, 4, 0, 4]), true);
});

Deno.test("the puppet may fill its canvas without being cut off", () => {
  const touching = frames.map((frame) => moved(frame, 0, -12));
  assert.deepEqual(loop(touching, { source: "puppet" }).reasons.filter((r) => /cut/.test(r)), []);
});

Deno.test("each kind of damage is named, placed, and ranked well below the whole run", () => {
  const whole = loop(frames).score;
  for (
    const [name, reason] of Object.entries({
      shuffled: /^the poses do not follow/,
      "jitter of 1 px": /^shakes/,
      "1% speckle, own colours": /stray specks/,
      "a plain shrink": /^is mushy/,
      "a fixed watermark": /watermark/,
      "a moving watermark": /watermark/,
      "one pixel of the key": /^keeps 1 pixel of backdrop/,
      "a fringe of the key": /pixels of backdrop/,
    })
  ) {
    const { score, reasons, places } = loop(DAMAGE[name](frames, 4));
    const place = places[reasons.findIndex((text) => reason.test(text))];
    assert.ok(place?.pixels[place.frames[0]].length, `${name}: ${reasons}`);
    assert.ok(score < whole - 0.2, name);
  }
});

Deno.test("the puppet's actions are good as bare frames, lunges included", async () => {
  for (const name of ["slime", "witch"]) {
    for (const action of ["idles", "walks", "hops", "attacks"]) {
      const made = await animate({ sprite: spritePath(name), action });
      assert.deepEqual(scoreFrames(made.frames, { mode: made.loop ? "loop" : "once" }).reasons, []);
    }
  }
});

Deno.test("a colour of the sprite, or of another key, is no backdrop", () => {
  const spoiled = DAMAGE["one pixel of the key"](frames, 0);
  assert.equal(loop(spoiled, { key: [230, 0, 230] }).verdict, "check");
  assert.equal(loop(spoiled, { key: [0, 200, 0] }).verdict, "good");
  const teal = [
    paste(crop(frames[0], { ...frames[0], x: 0, y: 0 }), createBitmap(1, 1, [0, 190, 190])),
  ];
  assert.match(loop([...teal, ...frames.slice(1)], { key: [0, 200, 200] }).reasons[0], /backdrop/);
  assert.equal(loop(spoiled, { sprite: spoiled[0] }).verdict, "good");
});

Deno.test("a loop that travels is told to remove the drift", () => {
  const travelling = frames.map((frame, t) =>
    crop(frame, { ...frame, x: -2 * t, y: 0, width: 64 })
  );
  const { reasons } = loop(travelling, { source: "video" });
  assert.match(reasons[0], /^travels 1\d px and jumps back: try --stabilize drift/);
});

Deno.test("advice names no option that the model refuses", () => {
  const advice = (source, recipe) =>
    adviceFor("repeat", { source, recipe: { pingpong: true, ...recipe } });
  assert.doesNotMatch(advice("hosted", {}), /length|pin\b/);
  assert.match(advice("hosted", { hosted_model: "luma" }), /--pin\b/);
  assert.doesNotMatch(advice("wan", { length: 49, wan: { model: "5b" } }), /--pin\b/);
  assert.doesNotMatch(advice("polish", {}), /length/);
});

Deno.test("the puppet's slash does not shake", async () => {
  const { score } = await animate({ sprite: spritePath("knight"), preset: "slash" });
  assert.deepEqual(score.reasons, []);
});

Deno.test("a crumb far from a loop's body is worth a look, and a break in a thin leg is not", () => {
  const wide = frames.map((frame) => crop(frame, { ...frame, x: 0, y: 0, width: frame.width + 8 }));
  const dotted = (every, at) =>
    loop(
      wide.map((frame, t) => t % every ? frame : paste(moved(frame, 0, 0), grid("b"), at(frame))),
    );
  assert.match(dotted(4, ({ width }) => ({ x: width - 2, y: 4 })).reasons[0], /loose specks/);
  assert.equal(
    dotted(
      1,
      (frame) => ({
        ...boundsOf(frame),
        x: packedPixels(frame).findIndex(Boolean) % frame.width,
        y: boundsOf(frame).y - 2,
      }),
    ).measures.crumbs,
    0,
  );
});

Deno.test("a clip with alpha never had a backdrop, whatever its colours", async () => {
  const gem = (frame, t) =>
    paste(
      moved(frame, 0, 0),
      createBitmap(2, 2, [[230, 0, 230], [0, 200, 0], [0, 60, 255]][t % 3]),
      { x: 14, y: 14 },
    );
  const clip = clipFromFrames(frames.map(gem), { source: "video", fps: 10 });
  const { score } = await rasterize(await pickFrames(clip));
  assert.deepEqual(score.reasons.filter((reason) => /backdrop/.test(reason)), []);
});

Deno.test("a sway that was closed there and back is good, and noise is bad", async () => {
  const verdictOn = async (frames) =>
    (await rasterize(await pickFrames(clipFromFrames(frames, { source: "video", fps: 10 })))).score
      .verdict;
  assert.equal(
    await verdictOn(range(0, 14).map((t) => walker(0, { arm: [4 + 2 * t, 0] }))),
    "good",
  );
  const random = seededRandom(1),
    noise = () => {
      const patch = createBitmap(160, 160);
      patch.data.forEach((_, at) => patch.data[at] = at % 4 < 3 ? 256 * random() : 255);
      return paste(createBitmap(200, 200), patch, { x: 20, y: 20 });
    };
  assert.equal(await verdictOn(range(0, 14).map(noise)), "bad");
});

Deno.test("a fault's remedies are options that a recipe takes", () => {
  const travelling = frames.map((frame, t) =>
    crop(frame, { ...frame, x: -2 * t, y: 0, width: 64 })
  );
  const [{ remedies }] = loop(travelling, { source: "video" }).faults;
  assert.deepEqual(remedies, [{ stabilize: "drift" }, { mode: "once" }]);
});
