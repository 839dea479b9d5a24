import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import config from "../../deno.json" with { type: "json" };
import { ROOT } from "../support/cli.ts";

Deno.test("an old Deno is told which version is needed", async () => {
  const entry = pathToFileURL(join(ROOT, config.exports["./cli"]));
  const code = `Object.defineProperty(Deno, "version", { value: { deno: "2.7.14" } });
    await import("${entry}");`;
  const { success, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["eval", code],
    cwd: ROOT,
  }).output();
  assert.ok(!success);
  assert.match(new TextDecoder().decode(stderr), /needs Deno 2\.8 or later, and this is 2\.7\.14/);
});
