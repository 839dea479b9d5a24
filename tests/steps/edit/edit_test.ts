import assert from "node:assert/strict";
import { encodePng } from "../../../lib/image/codec.ts";
import { mirror } from "../../../lib/image/geometry.ts";
import { animate, edit, InputError, readRecipe, undo } from "../../../mod.ts";
import { scratch, spritePath } from "../../support/cli.ts";
import { dotted, hasColor, knight, pixelAt, pixelsOf } from "../../support/runs.ts";

const run = await knight();
const pick = (indices) => pixelsOf(indices.map((i) => run.frames[i]));
const BLUE = "#3668c9";

Deno.test("every part of an edit counts the frames as they were before it", async () => {
  const edited = await edit(run, {
    order: [3, 2, 1, 3],
    drop: [2],
    duration: { 3: 250 },
    event: { 1: "step", 2: "gone" },
  });
  assert.deepEqual(pixelsOf(edited.frames), pick([3, 1, 3]));
  assert.deepEqual(edited.durations, [250, 100, 250]);
  assert.deepEqual(edited.events, [{ frame: 1, name: "step" }]);
  assert.equal(run.frames.length, 8);
});

Deno.test("pixels are set and erased, and no other frame changes", async () => {
  const edited = await edit(run, { pixels: { 2: { "0,1": "#FF00ff", "19,20": "clear" } } });
  assert.equal(pixelAt(edited.frames[2], 0, 1), "#ff00ffff");
  assert.notEqual(pixelAt(run.frames[2], 19, 20), "#00000000");
  assert.equal(pixelAt(edited.frames[2], 19, 20), "#00000000");
  assert.deepEqual(pixelsOf(edited.frames.toSpliced(2, 1)), pick([0, 1, 3, 4, 5, 6, 7]));
});

Deno.test("a shift moves one frame, and says what leaves the canvas", async () => {
  const { frames, notes } = await edit(run, { shift: { 3: [1, 2] } });
  assert.equal(pixelAt(frames[3], 20, 22), pixelAt(run.frames[3], 19, 20));
  assert.deepEqual(notes, run.notes);
  assert.match((await edit(run, { shift: { 3: [30, 0] } })).notes.at(-1), /left the canvas/);
});

Deno.test("a flip mirrors the pivot too, and neither it nor a recolour lowers the verdict", async () => {
  const swaps = { [BLUE]: "#10e010", "#c5d5e6": "#e01010", "#8d9cc0": "#901010" };
  const edited = await edit(run, { pivot: [10, 30] }, { flip: true }, { recolor: swaps });
  assert.deepEqual(edited.pivots[5], { x: 22, y: 30 });
  assert.deepEqual([BLUE, "#10e010"].map((hex) => hasColor(edited.frames, hex)), [false, true]);
  assert.deepEqual(pixelsOf((await undo(edited)).frames), pixelsOf(run.frames.map(mirror)));
  assert.equal(edited.score.verdict, "good");
  assert.equal(edited.score.measures.offPalette, 0);
  assert.equal((await edit(run, { order: [0, 0] })).score.verdict, "bad");
});

Deno.test("events add up, and an empty name clears a frame's", async () => {
  const both = await edit(run, { event: { 1: "a" } }, { event: { 1: "b" } });
  assert.deepEqual(both.events.map(({ name }) => name), ["a", "b"]);
  assert.deepEqual((await edit(both, { event: { 1: "" } })).events, []);
});

Deno.test("the recipe repeats the edits, without the file that a frame came from", async () => {
  await using dir = await scratch();
  await Deno.writeFile(dir.join("fix.png"), await encodePng(dotted(run.frames[0], "#010203")));
  const written = { sprite: spritePath("knight"), action: "runs" };
  await Deno.writeTextFile(
    dir.join("r.json"),
    JSON.stringify({ ...written, edits: [{ replace: { 3: "fix.png" } }, { drop: [0] }] }),
  );
  const edited = await animate(await readRecipe(dir.join("r.json")));
  assert.equal(pixelAt(edited.frames[2], 1, 1), "#010203ff");
  await Deno.remove(dir.join("fix.png"));
  const again = await animate(JSON.parse(JSON.stringify(edited.recipe)));
  assert.deepEqual(pixelsOf(again.frames), pixelsOf(edited.frames));
  assert.deepEqual(again.recipe.edits, edited.recipe.edits);
});

Deno.test("a bad edit names its cause", async () => {
  const cases = [
    [{ drop: [8] }, /no frame 8\. Choose from 0 to 7/],
    [{ duration: { 12: 50 } }, /no frame 12/],
    [{ drop: [0, 1, 2, 3, 4, 5, 6, 7] }, /every frame/],
    [{ order: [] }, /every frame/],
    [{ replace: { 0: spritePath("fox") } }, /fox.png is \d+×\d+, but the frames are 32×32/],
    [{ replace: { 0: "nowhere.png" } }, /no such file/],
    [{ pixels: { 0: { "32,0": "#000000" } } }, /no pixel 32,0/],
    [{ recolor: { "#010203": BLUE } }, /No pixel has the colour #010203/],
    [{ duration: { 0: 0 } }, /must be a number from/],
    [{ pivot: [900, 0] }, /far outside/],
    [{ drops: [1] }, /did you mean "drop"/],
    [{}, /empty/],
  ];
  for (const [bad, message] of cases) {
    await assert.rejects(edit(run, bad), (e) => e instanceof InputError && message.test(e.message));
  }
  await assert.rejects(undo(run), /no edit to undo/);
});

Deno.test("edits follow their frames to other picks, and name those that are gone", async () => {
  const { recipe } = await edit(
    run,
    { pixels: { 4: { "1,1": "#010203" }, 5: { "1,1": "#040506" } }, duration: { 4: 300 } },
    { drop: [2], event: { 6: "step" } },
  );
  const moved = await animate({ ...recipe, pick: [6, 4, 2, 0] });
  assert.deepEqual(
    pixelsOf(moved.frames),
    pixelsOf([
      run.frames[6],
      dotted(run.frames[4], "#010203"),
      run.frames[0],
    ]),
  );
  assert.deepEqual([moved.durations, moved.events], [[100, 300, 100], [{
    frame: 0,
    name: "step",
  }]]);
  assert.match(moved.notes.at(-1), /parked until they do: 1 pixel of frame 5\.$/);
});

Deno.test("an order keeps the frames that remain, and makes room for new ones", async () => {
  const { recipe } = await edit(await knight({ pick: [0, 2, 4] }), { order: [2, 1, 0] });
  const { frames } = await animate({ ...recipe, pick: [0, 2, 3, 4] });
  assert.deepEqual(pixelsOf(frames), pick([4, 2, 3, 0]));
});

Deno.test("another motion keeps only the edits of the whole, and another palette keeps all", async () => {
  const { recipe } = await edit(
    run,
    { pixels: { 4: { "1,1": "#010203" } }, drop: [3] },
    { recolor: { [BLUE]: "#10e010" }, flip: true },
  );
  const other = await animate({ ...recipe, action: "walks" });
  assert.deepEqual(["#010203", "#10e010"].map((hex) => hasColor(other.frames, hex)), [false, true]);
  assert.match(other.notes.at(-1), /1 pixel of frame 4; drop frame 3/);
  const grey = await animate({ ...recipe, palette: "#000000;#777777;#ffffff" });
  assert.deepEqual([grey.frames.length, hasColor(grey.frames, "#010203")], [7, true]);
  assert.match(grey.notes.at(-1), /parked until they do: recolour #3668c9/);
});
