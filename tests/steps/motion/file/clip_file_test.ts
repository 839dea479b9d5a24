import assert from "node:assert/strict";
import sharp from "sharp";
import { encodePng } from "../../../../lib/image/codec.ts";
import { encodeGif } from "../../../../lib/image/gif.ts";
import { encodeApng } from "../../../../lib/image/apng.ts";
import { readClip } from "../../../../mod.ts";
import { scratch } from "../../../support/cli.ts";
import { grid, letters } from "../../../support/grid.ts";

const FRAMES = [grid("rg gg"), grid("gr gg"), grid("gg rg")];
const contents = async (path) => (await (await readClip(path)).frames([0, 1, 2])).map(letters);

Deno.test("a folder's frames come in number order", async () => {
  await using dir = await scratch();
  for (const [i, name] of ["run2_1.png", "run2_2.png", "run2_10.png"].entries()) {
    await Deno.writeFile(dir.join(name), await encodePng(FRAMES[i]));
  }
  assert.deepEqual(await contents(dir.path), FRAMES.map(letters));
});

Deno.test("a GIF and an animated WebP give their frames and speed", async () => {
  await using dir = await scratch();
  const gif = encodeGif({ frames: FRAMES, durations: [50, 50, 50], loop: true });
  const webp = await sharp(gif, { animated: true }).webp({ lossless: true }).toBuffer();
  for (const [name, bytes] of [["a.gif", gif], ["a.webp", webp]]) {
    await Deno.writeFile(dir.join(name), bytes);
    assert.deepEqual(await contents(dir.join(name)), FRAMES.map(letters));
    assert.equal((await readClip(dir.join(name))).fps, 20);
  }
});

Deno.test("an empty folder and a missing file are refused", async () => {
  await using dir = await scratch();
  await assert.rejects(readClip(dir.path), /holds no frames/);
  await assert.rejects(readClip(dir.join("gone.mp4")), /no such file/);
});

Deno.test("a GIF that is cut short says so, and one with trailing bytes does not", async () => {
  await using dir = await scratch();
  const gif = encodeGif({ frames: FRAMES, durations: [50, 50, 50], loop: true });
  const read = async (bytes) => {
    await Deno.writeFile(dir.join("a.gif"), bytes);
    return readClip(dir.join("a.gif"));
  };
  assert.match((await read(gif.slice(0, -3))).notes[0], /cut short, and only 2 frames/);
  await assert.rejects(read(gif.slice(0, -36)), /cut short, and no motion is left/);
  assert.deepEqual((await read(Uint8Array.of(...gif, 0x2c, 1, 2))).notes, []);
});

Deno.test("an animated PNG gives its frames and delays, and says when it is cut short", async () => {
  await using dir = await scratch();
  const pivots = FRAMES.map(() => ({ x: 0, y: 0 }));
  const apng = encodeApng({ frames: FRAMES, pivots, durations: [50, 250, 100], loop: true });
  await Deno.writeFile(dir.join("a.png"), apng);
  assert.deepEqual(await contents(dir.join("a.png")), FRAMES.map(letters));
  const { delays, fps, notes } = await readClip(dir.join("a.png"));
  assert.deepEqual({ delays, fps, notes }, { delays: [50, 250, 100], fps: 7.5, notes: [] });
  await Deno.writeFile(dir.join("a.png"), apng.slice(0, -20));
  assert.match((await readClip(dir.join("a.png"))).notes[0], /cut short, and only 2 frames/);
});
