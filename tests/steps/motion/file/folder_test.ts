import assert from "node:assert/strict";
import { encodePng } from "../../../../lib/image/codec.ts";
import { encodeGif } from "../../../../lib/image/gif.ts";
import { MOST_FRAMES } from "../../../../lib/steps/motion/file/limits.ts";
import { findSeries } from "../../../../lib/steps/motion/file/folder.ts";
import { readClip } from "../../../../mod.ts";
import { scratch } from "../../../support/cli.ts";
import { grid } from "../../../support/grid.ts";

const series = (names) => findSeries(names.toReversed(), "clip");

Deno.test("frames come in order under the names that tools give them", () => {
  for (
    const names of [
      ["ComfyUI_00009_.png", "ComfyUI_00010_.png", "ComfyUI_00011_.PNG"],
      ["frame_8_delay-0.1s.gif", "frame_9_delay-1s.gif", "frame_10_delay-0.05s.gif"],
      ["00001-9041.png", "00002-77.png", "00003-512.png"],
      ["Run 9.BMP", "run 10.jpg"],
      ["a.png", "b.png"],
    ]
  ) assert.deepEqual(series(names).names, names);
});

Deno.test("stray pictures and a missing number get a note, and other files none", () => {
  const frames = [1, 2, 3, 5, 6].map((n) => `f${n}.png`);
  const junk = ["Thumbs.db", ".DS_Store", "._f1.png", "notes.txt"];
  const { names, notes } = series([...frames, ...junk, "preview.gif", "f1 (1).png"]);
  assert.deepEqual(names, frames);
  assert.match(notes.join("\n"), /^Skipped f1 \(1\).png, preview.gif: .*\n.*jump after f3.png/);
});

Deno.test("two series in one folder are both named", () => {
  for (
    const [a, b] of [["run_#.png", "walk_#.png"], ["s1_#.png", "s2_#.png"], ["#.jpg", "#.png"]]
  ) {
    const names = [a, b].flatMap((name) => [1, 2, 3].map((n) => name.replace("#", n)));
    const both = `${names[0]} to ${names[2]}, and ${names[3]} to ${names[5]}`;
    assert.throws(() => series(names), new RegExp(both));
  }
});

Deno.test("one picture is no video, and a frame of another size is named", async () => {
  await using dir = await scratch();
  const put = async (name, art) => Deno.writeFile(dir.join(name), await encodePng(grid(art)));
  await put("1.png", "r. rr");
  for (const path of [dir.path, dir.join("1.png")]) {
    await assert.rejects(readClip(path), /holds one picture.*as the sprite/);
  }
  await put("2.png", "rrr");
  await assert.rejects(readClip(dir.path), /2.png is 3×1, but the first frame, 1.png, is 2×2/);
  await put("2.png", "r.r");
  await assert.rejects(readClip(dir.path), /without trimming/);
});

Deno.test("too many frames are refused from the listing or the header", async () => {
  await using dir = await scratch();
  const frames = Array.from({ length: MOST_FRAMES + 1 }, (_, i) => grid(i % 2 ? "r" : "g"));
  frames.forEach((_, i) => Deno.writeTextFileSync(dir.join(`${i}.png`), ""));
  await assert.rejects(readClip(dir.path), /has 6001 frames, and the most is 6000/);
  await Deno.writeFile(dir.join("a.gif"), encodeGif({ frames, durations: frames.map(() => 50) }));
  await assert.rejects(readClip(dir.join("a.gif")), /has 6001 frames/);
});
