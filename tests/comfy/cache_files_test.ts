import assert from "node:assert/strict";
import { diskCache, jobKey } from "../../lib/comfy/cache/cache.ts";
import { listCache, pruneCache } from "../../lib/comfy/cache/prune.ts";
import { cli, listFolder, scratch } from "../support/cli.ts";
import { grid } from "../support/grid.ts";
import { copyJob } from "./jobs.ts";

const jobOf = (ink) => ({ ...copyJob(grid(ink)), label: ink });
const names = (files) => files.map(({ label, kind }) => label ?? kind).sort().join();
const age = (path, days) => Deno.utime(path, new Date(), new Date(Date.now() - days * 864e5));

/** Results r, g and b of 10 kB, last used 1, 10 and 40 days ago. */
async function fill(folder) {
  const cache = diskCache(folder);
  for (const [ink, days] of [["r", 1], ["g", 10], ["b", 40]]) {
    await cache.put(jobOf(ink), [new Uint8Array(10_000)]);
    await age(`${folder}/v1/${jobKey(jobOf(ink))}.job`, days);
  }
  return cache;
}

Deno.test("pruning goes by last use, and a hit counts as a use", async () => {
  await using dir = await scratch();
  await (await fill(dir.path)).get(jobOf("b"));
  assert.equal(names((await pruneCache(dir.path, { olderThanDays: 5 })).removed), "g");
  assert.equal(names((await pruneCache(dir.path, { maxBytes: 15_000 })).kept), "b");
});

Deno.test("debris goes unasked, and other files and live claims never", async () => {
  await using dir = await scratch();
  const cache = await fill(dir.path), entry = dir.join("v1", `${"0".repeat(64)}.job`);
  const [stale, fresh] = [1, 2].map(() => `${entry}.${crypto.randomUUID()}.tmp`);
  for (const path of [entry, stale, fresh, dir.join("v1/mine.job"), dir.join("mine.tmp")]) {
    await Deno.writeTextFile(path, "junk");
  }
  await age(stale, 1);
  await Deno.symlink(dir.join("v1"), dir.join("v2"));
  await using claim = await cache.claim(jobOf("y"), {});
  await claim.record({ server: "s", promptId: "p", clientId: crypto.randomUUID() });
  assert.equal(names(await listCache(dir.path)), "b,damaged,g,r,temporary,temporary,y");
  assert.equal(names((await pruneCache(dir.path)).removed), "damaged,temporary");
  assert.equal(names((await pruneCache(dir.path, { all: true })).kept), "y");
  assert.deepEqual(await listFolder(dir.path), ["mine.tmp", "v1", "v2"]);
  assert((await listFolder(dir.join("v1"))).includes("mine.job"));
});

Deno.test("the cache command lists, prunes and refuses a unit", async () => {
  await using dir = await scratch();
  await fill(dir.join("cache"));
  assert.match(
    (await cli(dir, ["cache", "list"])).out,
    /10 kB +result +r, 1 picture\n[^]*3 entries/,
  );
  assert.equal((await cli(dir, ["cache", "prune", "--max-size", "5MB"])).code, 2);
  const { out } = await cli(dir, ["cache", "prune", "--older-than", "30", "--json"]);
  assert.equal(names(JSON.parse(out).removed), "b");
});
