import assert from "node:assert/strict";
import { animate } from "../../../lib/chain/animate.ts";
import { save } from "../../../lib/output/save.ts";
import { cli, readJsonFile, scratch, spritePath } from "../../support/cli.ts";

Deno.test("score reads a run, its frames or its GIF, and agrees with meta.json", async () => {
  await using folder = await scratch();
  await save(await animate({ sprite: spritePath("fox"), action: "explodes" }), folder.join("run"));
  const { score, verdict, reasons, measures } = await readJsonFile(folder.join("run", "meta.json"));
  const told = ["--mode", "once", "--sprite", "run/input.png"];
  for (const args of [["run"], ["run/frames", ...told], ["run/preview.gif", ...told]]) {
    const { out } = await cli(folder, ["score", ...args, "--json"]);
    assert.deepEqual(JSON.parse(out), { score, verdict, reasons, measures }, args[0]);
  }
  const { code, err } = await cli(folder, ["score", "."]);
  assert.equal(code, 2);
  assert.match(err, /holds no frames/);
});
