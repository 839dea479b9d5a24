import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { startDouble } from "../double/server.ts";
import { cli, inPairs, readJsonFile, scratch, spawnCli, spritePath } from "../support/cli.ts";

const KNIGHT = ["animate", spritePath("knight")];
const pause = () => new Promise((wake) => setTimeout(wake, 20));
const write = (dir, request) => Deno.writeTextFile(dir.join("r.json"), JSON.stringify(request));
const statusIn = (dir) => readJsonFile(dir.join("status.json"));

Deno.test("a request keeps its words as they are, and needs no open pipe", async () => {
  await using dir = await scratch();
  const action = `runs & "shouts" $HOME's name`, out = "it's $a & b";
  await write(dir, { version: 1, args: [...KNIGHT, "--action", action, "--out", out] });
  const child = spawnCli(dir, ["request", "r.json"]);
  await Promise.all([child.stdout.cancel(), child.stderr.cancel()]);
  assert.equal((await child.status).code, 0);
  const { state, result, notes } = await statusIn(dir);
  assert.deepEqual([state, result.out], ["done", dir.join(out)]);
  assert.match(notes.join(), /built-in puppet/);
  assert.equal((await readJsonFile(dir.join(out, "recipe.json"))).action, action);
});

Deno.test("a wrong request fails in its status, without a login", async () => {
  const cases = [
    [{ version: 2, args: ["check"] }, /newer spritereel/],
    [{ version: 1, args: ["request", "r.json"] }, /cannot run request/],
    [{ version: 1, args: [...KNIGHT, "--ulr=http://me:secret@localhost"] }, /^unknown.*'--ulr'/],
    [{ version: 1, args: ["animate", "nobody.png", "--action", "runs"] }, /no such file/],
  ];
  await inPairs(cases, async ([request, advice]) => {
    await using dir = await scratch();
    await write(dir, request);
    assert.deepEqual(await cli(dir, ["request", "r.json"]), { code: 2, out: "", err: "" });
    const { state, error } = await statusIn(dir);
    assert.equal(state, "failed");
    assert.match(error, advice);
  });
});

Deno.test("a file named cancel stops the request and its job on the server", async () => {
  await using dir = await scratch();
  await using double = await startDouble();
  const release = double.queue.hold();
  await write(dir, { version: 1, args: [...KNIGHT, "--action=runs", "--url", double.url] });
  const child = spawnCli(dir, ["request", "r.json"]);
  while (!double.queue.running || !(await statusIn(dir)).progress) await pause();
  assert.equal((await statusIn(dir)).state, "running");
  await Deno.writeTextFile(dir.join("cancel"), "");
  assert.equal((await child.output()).code, 130);
  release();
  await double.queue.idle;
  assert.equal((await statusIn(dir)).state, "cancelled");
  assert.deepEqual([...double.queue.history.values()].map((job) => job.status.completed), [false]);
  assert.ok(!existsSync(dir.join("out/knight/meta.json")));
});
