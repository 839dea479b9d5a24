// Edits follow their frames when the sprite, the rig or the picks change, and wait where they cannot.
import assert from "node:assert/strict";
import { rigOf } from "../../../lib/apps/rig.ts";
import { encodePng } from "../../../lib/image/codec.ts";
import { encodeGif } from "../../../lib/image/gif.ts";
import { isSameSubject, spriteSubject } from "../../../lib/steps/raster/mod.ts";
import { animate, edit, importAnimation, readSprite } from "../../../mod.ts";
import { listFolder, ROOT, scratch, spritePath } from "../../support/cli.ts";
import { dotted, growSprite, knight, pixelAt, pixelsOf, placesOf } from "../../support/runs.ts";
import { mapPixels } from "../../../lib/image/bitmap.ts";
import { mirror } from "../../../lib/image/geometry.ts";

const run = await knight(), INK = "#010203", OTHER = "#040506";
const EYE = [18, 13];
const corrected = await edit(
  run,
  { pixels: { 2: { [EYE]: INK } }, duration: { 1: 250 }, event: { 4: "hit" } },
  { box: { 4: { hit: [20, 14, 6, 5] } } },
  { drop: [6] },
);

/** The colours around the one pixel of `hex`, which say where on the body it is. */
function around(frames, hex) {
  const [place, ...more] = placesOf(frames, hex), [frame, x, y] = place.split(/[:,]/).map(Number);
  assert.deepEqual(more, []);
  return [
    frame,
    ...[[-1, 0], [1, 0], [0, -1], [0, 1], [-2, 0], [2, 0]].map(([dx, dy]) =>
      pixelAt(frames[frame], x + dx, y + dy)
    ),
  ];
}

function assertKept(again) {
  assert.deepEqual(again.parked, []);
  assert.deepEqual(again.durations, corrected.durations);
  assert.deepEqual(again.events, [{ frame: 4, name: "hit" }]);
  assert.deepEqual(around(again.frames, INK), around(corrected.frames, INK));
  const shift = (again.frames[0].width - run.frames[0].width) / 2,
    { x, width, height } = again.boxes[4].hit;
  assert.ok(Math.abs(x - 20 - shift) <= 1);
  assert.deepEqual([width, height], [6, 5]);
}

for (const side of ["top", "left", "right"]) {
  Deno.test(`every edit outlasts a pixel added to the sprite's ${side}`, async () => {
    await using dir = await scratch();
    const sprite = await growSprite("knight", side, dir.join("a.png"));
    const again = await animate({ ...corrected.recipe, sprite });
    assert.notDeepEqual(pixelsOf(again.frames), pixelsOf(corrected.frames));
    assertKept(again);
  });
}

Deno.test("every edit outlasts another rig, and a larger canvas", async () => {
  const { file } = rigOf(await readSprite(spritePath("knight")), run.recipe);
  for (const options of [{ parts: file }, { rig: { hip: 24 } }, { margin: 5 }]) {
    assertKept(await animate({ ...corrected.recipe, ...options }));
  }
});

Deno.test("of a replaced frame, what differs follows, and the rest shows the new sprite", async () => {
  await using dir = await scratch();
  await Deno.writeFile(dir.join("fix.png"), await encodePng(dotted(run.frames[2], INK, ...EYE)));
  const { recipe } = await edit(run, { replace: { 2: dir.join("fix.png") } });
  const sprite = await growSprite("knight", "left", dir.join("a.png"));
  const [again, plain] = [
    await animate({ ...recipe, sprite, margin: 3 }),
    await knight({ sprite, margin: 3 }),
  ];
  const [, x, y] = placesOf(again.frames, INK)[0].split(/[:,]/).map(Number);
  assert.deepEqual(
    pixelsOf(again.frames),
    pixelsOf(plain.frames.with(2, dotted(plain.frames[2], INK, x, y))),
  );
  assert.deepEqual(around(again.frames, INK), around(corrected.frames, INK));
});

Deno.test("a fix whose patch is gone is parked alone, and returns with the sprite", async () => {
  await using dir = await scratch();
  const { recipe } = await edit(run, {
    pixels: { 0: { "17,10": INK, "12,28": OTHER } },
    duration: { 0: 70 },
  });
  let { image } = await readSprite(spritePath("knight"));
  // A striped helmet, a little wider than the old one.
  for (let y = 5; y < 12; y++) {
    for (let x = 7; x < 18; x++) image = dotted(image, y % 2 ? "#20c020" : "#806000", x, y);
  }
  await Deno.writeFile(dir.join("a.png"), await encodePng(image));
  const helmed = await animate({ ...recipe, sprite: dir.join("a.png") });
  assert.deepEqual(helmed.parked, ["1 pixel of frame 0"]);
  assert.deepEqual([INK, OTHER].map((hex) => placesOf(helmed.frames, hex).length), [0, 1]);
  assert.equal(helmed.durations[0], 70);
  assert.match(helmed.notes.at(-1), /parked until they do: 1 pixel of frame 0\.$/);
  const reverted = await animate({ ...helmed.recipe, sprite: spritePath("knight") });
  assert.deepEqual([reverted.parked, placesOf(reverted.frames, INK)], [[], ["0:17,10"]]);
});

Deno.test("edits return when their frames are picked again", async () => {
  const fewer = await animate({ ...corrected.recipe, pick: [0, 1] });
  assert.equal(fewer.parked.length, 3);
  const again = await animate({ ...fewer.recipe, pick: undefined });
  assert.deepEqual([pixelsOf(again.frames), again.boxes], [
    pixelsOf(corrected.frames),
    corrected.boxes,
  ]);
});

Deno.test("with repeated drawings, a fix stays on its own frame", async () => {
  await using dir = await scratch();
  const [a, b, c] = run.frames, frames = [a, b, a, c, a];
  await Deno.writeFile(
    dir.join("a.gif"),
    encodeGif({ frames, durations: frames.map(() => 100), loop: true }),
  );
  const { recipe } = await edit(await importAnimation(dir.join("a.gif")), {
    pixels: { 2: { "1,1": INK } },
  });
  for (const [pick, places] of [[[1, 2, 3, 4], ["1:1,1"]], [[2, 0], ["0:1,1"]], [[0, 1, 4], []]]) {
    assert.deepEqual(placesOf((await animate({ ...recipe, pick })).frames, INK), places);
  }
  const there = await edit(await knight({ pick: [0, 1, 2, 3], pingpong: true }), {
    pixels: { 5: { "1,1": INK } },
  });
  assert.deepEqual(placesOf((await animate({ ...there.recipe, pick: [0, 1, 2] })).frames, INK), [
    "3:1,1",
  ]);
});

Deno.test("nothing that was done to one character or clip is carried to another", async () => {
  await using dir = await scratch();
  const change = { flip: true, loop: false, duration: { 0: 70 } };
  const fox = await animate({ ...(await edit(run, change)).recipe, sprite: spritePath("fox") });
  const plain = await knight({ sprite: spritePath("fox") });
  assert.deepEqual([pixelsOf(fox.frames), fox.durations, fox.loop], [
    pixelsOf(plain.frames),
    plain.durations,
    true,
  ]);
  for (const [name, reel] of Object.entries({ a: run, b: plain })) {
    await Deno.writeFile(dir.join(`${name}.gif`), encodeGif(reel));
  }
  for (const as_drawn of [true, undefined]) {
    const { recipe } = await edit(await animate({ video: dir.join("a.gif"), as_drawn }), change);
    const other = await animate({ ...recipe, video: dir.join("b.gif") });
    assert.deepEqual(other.parked, ["flip; frame 0 lasts 70 ms; play once"]);
  }
});

Deno.test("a box grows with the body of a clip that is read at another size", async () => {
  await using dir = await scratch();
  const { clip } = run.selection;
  for (const [i, frame] of (await clip.frames([...clip.previews.keys()])).entries()) {
    await Deno.writeFile(dir.join(`${i}.png`), await encodePng(frame));
  }
  const small = await animate({ video: dir.path, size: 24, pick: [0, 2] });
  const { recipe } = await edit(small, {
    box: { 1: { hit: [10, 10, 4, 6] } },
    pixels: { 1: { "12,12": INK } },
  });
  const large = await animate({ ...recipe, size: 48 }), { width, height } = large.boxes[1].hit;
  assert.ok(Math.abs(width - 8) <= 1 && Math.abs(height - 12) <= 1, `${width}×${height}`);
  assert.deepEqual(large.parked, ["1 pixel of frame 1"]);
});

Deno.test("the project's characters are told apart", async () => {
  const names = (await listFolder(`${ROOT}/recipes/sprites`)).filter((name) =>
    /^[a-z]+\.png$/.test(name)
  );
  const subjects = await Promise.all(
    names.map(async (name) =>
      spriteSubject((await readSprite(spritePath(name.slice(0, -4)))).image)
    ),
  );
  assert.ok(names.length > 3);
  subjects.forEach((one, i) =>
    assert.deepEqual(names.filter((_, j) => isSameSubject(one, subjects[j])), [names[i]])
  );
});

Deno.test("an import keeps its edits when its source is retouched, or its frames are moved", async () => {
  await using dir = await scratch();
  const write = (frames) =>
    Deno.writeFile(
      dir.join("a.gif"),
      encodeGif({ frames, durations: frames.map(() => 100), loop: true }),
    );
  const [a, b, c] = run.frames,
    change = { duration: { 0: 70 }, event: { 1: "hit" }, pixels: { 1: { [EYE]: INK } } };
  await write([a, b, a, c]);
  const { recipe } = await edit(await importAnimation(dir.join("a.gif")), change, { flip: true });
  const cases = [
    [[dotted(a, OTHER, 16, 30), b, a, c], 0, 1],
    [[a, b, a, c].map((frame) => dotted(frame, OTHER, 16, 30)), 0, 1],
    [[c, c, a, b, a], 2, 3],
  ];
  for (const [frames, first, second] of cases) {
    await write(frames);
    const { durations, events, parked, frames: shown } = await animate(recipe);
    assert.deepEqual([parked, durations.indexOf(70), events[0].frame], [[], first, second]);
    assert.deepEqual(placesOf(shown, INK), [`${second}:${31 - EYE[0]},${EYE[1]}`]);
  }
  for (
    const frames of [
      [a, b, a, c].map(mirror),
      (await knight({ action: "walks" })).frames.slice(0, 4),
    ]
  ) {
    await write(frames);
    assert.equal((await animate(recipe)).parked.at(-1), "flip");
  }
});

Deno.test("a sprite is the same character with other colours and one more pixel", async () => {
  await using dir = await scratch();
  const { image } = await readSprite(await growSprite("knight", "top", dir.join("a.png")));
  await Deno.writeFile(
    dir.join("a.png"),
    await encodePng(mapPixels(image, (word) => word && word ^ 4)),
  );
  const again = await animate({ ...corrected.recipe, sprite: dir.join("a.png") });
  assert.deepEqual([again.parked, again.durations], [[], corrected.durations]);
});

for (const side of ["top", "left"]) {
  Deno.test(`a rig follows a sprite that grows by a pixel at the ${side}`, async () => {
    await using dir = await scratch();
    const { file } = rigOf(await readSprite(spritePath("knight")), {
      ...run.recipe,
      rig: { hip: 22, joints: { head: [12, 12] } },
    });
    const { recipe: { parts } } = await knight({
      parts: file,
      sprite: await growSprite("knight", side, dir.join("a.png")),
    });
    assert.deepEqual(
      side === "top" ? parts.rows.slice(1) : parts.rows.map((row) => row.slice(1)),
      file.rows,
    );
    assert.deepEqual(parts.joints.head, side === "top" ? [12, 13] : [13, 12]);
  });
}
