// Scripts rely on these names. One may be added, and never removed.
import { assertKept, flagsOf, jsonKeys } from "./surface.ts";

Deno.test("every released command and flag is still in --help", async () => {
  await assertKept("flags", flagsOf);
});

Deno.test("--json keeps its released keys", async () => {
  await assertKept("json", jsonKeys);
});
