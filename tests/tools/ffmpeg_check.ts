import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { mean } from "../../lib/base/numbers.ts";
import { packedPixels } from "../../lib/image/bitmap.ts";
import { crop } from "../../lib/image/geometry.ts";
import { encodeGif } from "../../lib/image/gif.ts";
import { animate, readClip, save } from "../../mod.ts";
import { scratch, spritePath } from "../support/cli.ts";
import { grid } from "../support/grid.ts";

const CODECS = {
  "-a b's.mp4": ["-pix_fmt", "yuv420p", "-crf", "18"],
  "a.webm": ["-c:v", "libvpx-vp9", "-crf", "20", "-b:v", "0", "-pix_fmt", "yuva420p"],
};

Deno.test("an mp4 and a webm give the loop that their frames give", async () => {
  await using dir = await scratch();
  const sprite = spritePath("knight"), truth = await animate({ sprite, action: "runs" });
  await save(truth, dir.path);
  const area = ({ frames }) =>
    frames.reduce((total, frame) => total + packedPixels(frame).filter(Boolean).length, 0) /
    frames.length;
  for (const [name, codec] of Object.entries(CODECS)) {
    const input = ["-v", "error", "-r", "16", "-i", dir.join("video/v_%03d.png")];
    const args = [...input, "-vf", "scale=iw*2:-1:flags=neighbor", ...codec, dir.join(name)];
    assert.ok((await new Deno.Command("ffmpeg", { args }).output()).success);
    const result = await animate({ sprite, video: dir.join(name) });
    assert.equal(result.selection.clip.previews.length, truth.selection.clip.previews.length);
    assert.equal(result.selection.cycle.period, truth.selection.cycle.period);
    assert.ok(Math.abs(area(result) / area(truth) - 1) < 0.1);
  }
});

Deno.test("a clip keeps its movie's frames when another take is written over the file", async () => {
  await using dir = await scratch();
  const path = dir.join("take.mp4");
  const film = async (source) => {
    const args = ["-v", "error", "-y", "-f", "lavfi", "-i", `${source}=s=64x64:r=8:d=1`, path];
    assert.ok((await new Deno.Command("ffmpeg", { args }).output()).success);
    return await readClip(path);
  };
  const first = await film("testsrc"), frames = await first.frames([3]);
  const bytes = await Deno.readFile(path);
  assert.notDeepEqual(await (await film("smptebars")).frames([3]), frames);
  assert.deepEqual(await first.frames([3]), frames);
  assert.deepEqual(await first.files[0].read(), bytes);
});

Deno.test("a file that is no video is refused", async () => {
  await using dir = await scratch();
  await Deno.writeTextFile(dir.join("a.mp4"), "not a movie");
  await assert.rejects(readClip(dir.join("a.mp4")), /Cannot read .* as a video/);
});

Deno.test("a movie that is too long or too large is refused by its header", async () => {
  await using dir = await scratch();
  for (
    const [source, message] of [
      ["s=16x16:r=100:d=61", /about 6100 frames, and the most is 6000/],
      ["s=9000x16:r=2:d=1", /9000×16, and the longest side of a movie is 8192/],
    ]
  ) {
    const args = ["-y", "-f", "lavfi", "-i", `color=${source}`, "-c:v", "mjpeg", dir.join("a.avi")];
    await new Deno.Command("ffmpeg", { args }).output();
    await assert.rejects(readClip(dir.join("a.avi")), message);
  }
});

async function made(path, source, ...options) {
  const args = ["-f", "lavfi", "-i", source, ...options, path];
  assert.ok((await new Deno.Command("ffmpeg", { args }).output()).success);
  return path;
}

Deno.test("a movie with oblong pixels has the shape that a player shows", async () => {
  await using dir = await scratch();
  for (const [sar, size] of [[2, [128, 64]], [0.5, [64, 128]]]) {
    const clip = await readClip(
      await made(dir.join(`${sar}.mp4`), `testsrc=s=64x64:d=1,setsar=${sar}`),
    );
    const [{ width, height }] = await clip.frames([0]);
    assert.deepEqual([width, height], size);
  }
});

Deno.test("a part of a movie is that part of its frames, and a huge one is shrunk", async () => {
  await using dir = await scratch();
  const box = { x: 48, y: 20, width: 64, height: 32 };
  for (const sar of [1, 2]) {
    const clip = await readClip(
      await made(dir.join(`${sar}.mp4`), `testsrc=s=128x64:d=1,setsar=${sar}`),
    );
    const [[whole], [part]] = [await clip.frames([3]), await clip.frames([3], box)];
    const misses = [...crop(whole, box).data].map((value, at) => Math.abs(value - part.data[at]));
    assert.ok(mean(misses) < 2, `off by ${mean(misses)}`);
  }
  const huge = await readClip(await made(dir.join("huge.mp4"), "testsrc=s=3000x200:d=0.2"));
  const [{ width, height }] = await huge.frames([1], { x: 0, y: 0, width: 2400, height: 100 });
  assert.deepEqual([width, height], [1200, 50]);
});

Deno.test("a movie that is cut short says so", async () => {
  await using dir = await scratch();
  for (const [name, ...options] of [["a.mp4", "-movflags", "faststart"], ["a.webm"]]) {
    const path = await made(dir.join(name), "testsrc=s=96x64:d=2", ...options);
    assert.deepEqual((await readClip(path)).notes, []);
    await Deno.truncate(path, Math.floor((await Deno.stat(path)).size * 0.7));
    assert.match((await readClip(path)).notes[0], /cut short/);
  }
});

Deno.test("a file of sound alone is said to have no video", async () => {
  await using dir = await scratch();
  await assert.rejects(readClip(await made(dir.join("a.mp4"), "sine=d=1")), /has no video/);
});

async function remade(from, path, ...options) {
  const args = ["-i", from, ...options, path];
  assert.ok((await new Deno.Command("ffmpeg", { args }).output()).success);
  return path;
}

Deno.test("no tag or file name is taken for a fact about the stream", async () => {
  await using dir = await scratch();
  const title = "title=60 fps Video: vp8, 9000x9000 Duration: 09:00:00.00 alpha_mode : 1";
  for (const name of ["50 fps partial file.mp4", "50 fps.mkv", "a.webm", "a.avi", "a.ts"]) {
    const path = await made(dir.join(name), "testsrc=s=64x48:r=16:d=1", "-metadata", title);
    const { fps, width, height, delays, notes } = await readClip(path);
    assert.deepEqual([fps, width, height, delays, notes], [16, 64, 48, undefined, []], name);
  }
});

Deno.test("a variable frame rate gives the rhythm that a GIF's delays give", async () => {
  await using dir = await scratch();
  const frames = ["rr.... rr....", ".gg... .gg...", "..bb.. ..bb..", "...yy. ...yy."]
    .map((rows) => grid(`...... ${rows} ......`));
  const durations = [100, 400, 200, 100];
  const gif = dir.join("a.gif");
  await Deno.writeFile(gif, encodeGif({ frames, durations, loop: true }));
  const truth = await animate({ video: gif, mode: "once" });
  assert.ok(new Set(truth.durations).size > 1);
  const exactTimes = ["-fps_mode", "passthrough", "-enc_time_base", "1/100"];
  for (const [name, codec] of [["a.mkv", "ffv1"], ["a.mov", "png"], ["a.apng", "apng"]]) {
    const video = await remade(gif, dir.join(name), ...exactTimes, "-c:v", codec);
    assert.deepEqual((await readClip(video)).delays.slice(0, 3), durations.slice(0, 3), name);
    const ratios = ({ durations }) =>
      durations.slice(0, 3).map((ms) => (ms / durations[0]).toFixed(2));
    assert.deepEqual(ratios(await animate({ video, mode: "once" })), ratios(truth), name);
  }
  for (const name of ["a.mp4", "a.webm"]) {
    const { delays } = await readClip(
      await remade(gif, dir.join(name), ...exactTimes, "-pix_fmt", "yuv420p"),
    );
    // ffmpeg does not store the length of the last frame.
    assert.deepEqual(delays.slice(0, 3).map(Math.round), durations.slice(0, 3), name);
  }
});

Deno.test("colours follow the tag, or else BT.709 in HD and BT.601 below", async () => {
  await using dir = await scratch();
  const cases = [
    ["1280x720", "bt709", "unknown"],
    ["720x1280", "bt709", "unknown"],
    ["1280x720", "bt601", "smpte170m"],
    ["640x480", "bt709", "bt709"],
    ["720x576", "bt601", "unknown"],
  ];
  for (const [i, [size, matrix, tag]] of cases.entries()) {
    const source = `color=0x20c040:s=${size}:r=2:d=1,format=rgb24,` +
      `scale=out_color_matrix=${matrix},format=yuv420p,setparams=colorspace=${tag}`;
    const clip = await readClip(await made(dir.join(`${i}.mp4`), source, "-colorspace", tag));
    for (const { data } of [clip.previews[0], ...await clip.frames([0])]) {
      const errors = [0x20, 0xc0, 0x40].map((level, c) => Math.abs(data[c] - level));
      assert.ok(Math.max(...errors) <= 3, `${cases[i]} is off by ${errors}`);
    }
  }
});

Deno.test("a movie keeps its rotation and its alpha", async () => {
  await using dir = await scratch();
  const path = await made(dir.join("a.mp4"), "testsrc=s=64x32:d=0.2");
  // No flag turns a movie in every version of ffmpeg, so this writes the track's matrix itself.
  const bytes = Buffer.from(await Deno.readFile(path)), matrix = bytes.lastIndexOf("tkhd") + 44;
  [0, 1, 0, -1, 0].forEach((value, i) => bytes.writeInt32BE(value << 16, matrix + 4 * i));
  await Deno.writeFile(path, bytes);
  const turned = await readClip(path);
  assert.deepEqual([turned.width, turned.height], [32, 64]);
  const clear = await made(dir.join("a.webm"), "color=red@0:s=32x32:d=0.2,format=yuva420p");
  assert.equal((await readClip(clear)).previews[0].data[3], 0);
});

Deno.test("an animated PNG of patches is decoded as ffmpeg decodes it", async () => {
  await using dir = await scratch();
  for (const format of ["rgba", "rgb24", "ya8", "monob"]) {
    const path = await made(
      dir.join(`${format}.apng`),
      "testsrc=s=61x47:r=5:d=3",
      "-pix_fmt",
      format,
    );
    const raw = await remade(path, dir.join(`${format}.raw`), "-f", "rawvideo", "-pix_fmt", "rgba");
    const { previews } = await readClip(path);
    assert.ok(
      Buffer.concat(previews.map(({ data }) => data)).equals(await Deno.readFile(raw)),
      format,
    );
  }
});
