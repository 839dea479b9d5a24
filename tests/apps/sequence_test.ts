import assert from "node:assert/strict";
import { basename, dirname } from "node:path";
import { connect, sequence } from "../../mod.ts";
import { startDouble } from "../double/server.ts";
import { cli, listFolder, scratch, spritePath } from "../support/cli.ts";

const image = spritePath("knight");

Deno.test("several types in any case get a folder each, with frames and one clip", async () => {
  await using dir = await scratch();
  const types = ["--type", "IDLE,frontrun", "--type", "backRun"];
  const run = await cli(dir, ["sequence", image, ...types, "--fps", "24", "--no-loop", "--json"]);
  assert.equal(run.code, 0, run.err);
  const made = JSON.parse(run.out), guids = [];
  assert.deepEqual(made.map(({ type }) => type), ["idle", "frontRun", "backRun"]);
  assert.equal((await listFolder(dir.join("Assets/TJGenerators/History"))).length, 3);
  for (const { folder, clip, frames } of made) {
    assert.match(basename(folder), /^Sequence_\d{8}_\d{6}$/);
    assert.equal(dirname(clip), folder);
    const anim = await Deno.readTextFile(clip);
    assert.match(anim, /m_SampleRate: 24\n[^]*m_LoopTime: 0\n/);
    for (const frame of frames) {
      guids.push((await Deno.readTextFile(`${frame}.meta`)).match(/guid: (\w+)/)[1]);
      assert.ok(anim.includes(guids.at(-1)));
    }
  }
  assert.equal(new Set(guids).size, guids.length);
});

Deno.test("the backward run is not the forward one", async () => {
  await using dir = await scratch();
  const [front, back] = await sequence({ image, type: ["frontRun", "backRun"], project: dir.path });
  assert.notDeepEqual(front.animation.frames, back.animation.frames);
  assert.deepEqual(new Set(back.animation.durations), new Set([1000 / 12]));
});

Deno.test("wrong input is refused before any work", async () => {
  await using dir = await scratch();
  await using double = await startDouble();
  const attempt = (options) =>
    sequence({ project: dir.path, ...options }, { server: connect(double.url) });
  await assert.rejects(attempt({ image, type: "idle,jump" }), /one of idle, frontRun, backRun/);
  await assert.rejects(attempt({ image: dir.join("none.png") }), /no such file/);
  await assert.rejects(attempt({ image, fps: 61 }), /from 1 to 60/);
  await assert.rejects(attempt({}), /an image or a prompt/);
  assert.deepEqual([double.requests.length, await listFolder(dir.path)], [0, []]);
});

Deno.test("with a prompt, the sprite is drawn first and kept", async () => {
  await using dir = await scratch();
  await using double = await startDouble();
  const [made] = await sequence({ prompt: "a frog", project: dir.path }, {
    server: connect(double.url),
  });
  assert.equal(made.animation.selection.clip.source, "wan");
  assert.ok((await listFolder(made.folder)).includes("reference.png"));
});
