import assert from "node:assert/strict";
import { diskCache } from "../../lib/comfy/cache/cache.ts";
import { scratch } from "../support/cli.ts";
import { copyJob } from "./jobs.ts";

Deno.test("a result reaches the disk though a scanner blocks its rename at first", async () => {
  await using dir = await scratch();
  const { rename } = Deno;
  const files = [Uint8Array.of(1, 2, 3)];
  let blocks = 2;
  Deno.rename = (from, to) =>
    blocks-- > 0 ? Promise.reject(new Deno.errors.Busy()) : rename(from, to);
  try {
    await diskCache(dir.path).put(copyJob(), files);
  } finally {
    Deno.rename = rename;
  }
  assert.deepEqual(await diskCache(dir.path).get(copyJob()), files);
});
