import assert from "node:assert/strict";
import { hideLogins } from "../../lib/cli/logins.ts";
import { cli, listFolder, scratch, spritePath } from "../support/cli.ts";

const ADDRESS = "http://me:hunter2@127.0.0.1:1/?token=hunter3";

Deno.test("logins and queries are hidden, also in an address that became a path", () => {
  for (
    const text of [
      `unknown command '${ADDRESS}'`,
      "Cannot read /art/http:/me:hun/ter2@gpu:8188/a.png",
      String.raw`Cannot read C:\art\https:\me:p@hunter2@gpu\?token=hunter3`,
      "got 2: a.png, me:hunter2@gpu.",
      "/art/me:hunter2@gpu:8188",
      "gpu:8188/?token=hunter3",
      "https://hunter2@gpu/?hunter3",
    ]
  ) {
    assert.match(hideLogins(text), /gpu|127/);
    assert.doesNotMatch(hideLogins(text), /hun|ter\d/);
  }
});

Deno.test("ordinary names and sentences stay as they are", () => {
  for (
    const text of [
      String.raw`C:\art\hero@2x.png`,
      String.raw`C:\Users\me@work\hero.png`,
      "walk:hero@2x.png",
      "/gvfs/smb-share:server=nas,user=me@home/hero.png",
      "at file:///app/node_modules/commander@15.1.0/index.js:3:1",
      "Is http://127.0.0.1:8188 right? Mail me@example.org",
    ]
  ) assert.equal(hideLogins(text), text);
});

Deno.test("no misplaced address is printed with its secrets, or becomes a folder", async () => {
  await using dir = await scratch();
  const animate = ["animate", spritePath("knight"), "--action", "runs"];
  for (
    const args of [
      [ADDRESS],
      ["check", ADDRESS],
      ["check", "http://me:a hunter2@127.0.0.1:1"],
      ["check", `--ulr=${ADDRESS}`],
      ["animate", "me:hunter2@127.0.0.1:1", "--action", "runs"],
      [...animate, "--out", ADDRESS],
      [...animate, "--wan", ADDRESS.split("?")[0]],
      ["score", "a.gif", "--mode", ADDRESS],
    ]
  ) {
    const { code, out, err } = await cli(dir, args);
    assert.equal(code, 2, err);
    assert.doesNotMatch(out + err, /hunter/);
  }
  assert.deepEqual(await listFolder(dir.path), []);
});

Deno.test("an address that a recipe gives as its sprite is printed without its secrets", async () => {
  await using dir = await scratch();
  await Deno.writeTextFile(dir.join("r.json"), JSON.stringify({ sprite: ADDRESS, action: "runs" }));
  const { code, err } = await cli(dir, ["animate", "r.json"]);
  assert.equal(code, 2);
  assert.match(err, /\*\*\*@127/);
  assert.doesNotMatch(err, /hunter/);
});
