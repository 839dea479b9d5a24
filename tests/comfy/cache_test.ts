import assert from "node:assert/strict";
import { join } from "node:path";
import { diskCache, jobKey } from "../../lib/comfy/cache/cache.ts";
import { runCached } from "../../lib/comfy/cache/run_cached.ts";
import { startDouble } from "../double/server.ts";
import { grid } from "../support/grid.ts";
import { client, copyJob, sampleJob } from "./jobs.ts";

function scratch() {
  const path = Deno.makeTempDirSync();
  return { path, [Symbol.dispose]: () => Deno.removeSync(path, { recursive: true }) };
}

Deno.test("the key ignores titles, prefixes, upload names and the order of keys", () => {
  const job = sampleJob(), { graph } = job;
  graph.sampler._meta = { title: "Redraw" };
  graph.save.inputs = { filename_prefix: "other", images: graph.save.inputs.images };
  graph.load.inputs.image = "other.png";
  const reversed = Object.fromEntries(Object.entries(graph).reverse());
  assert.equal(jobKey({ ...job, label: "Other", graph: reversed }), jobKey(sampleJob()));
});

Deno.test("the key follows settings, pixels, shape, output and files already on the server", () => {
  const onServer = (image) => {
    const job = { ...copyJob(), images: {} };
    job.graph.load.inputs.image = image;
    return job;
  };
  const jobs = [
    sampleJob(),
    sampleJob({ denoise: 0.5 }),
    { ...sampleJob(), output: "last" },
    ...["rg", "r g", "rb"].map((rows) => copyJob(grid(rows))),
    ...["a.png", "b.png"].map(onServer),
  ];
  assert.equal(new Set(jobs.map(jobKey)).size, jobs.length);
});

Deno.test("a second run contacts no server, even at another address", async () => {
  using folder = scratch();
  await using first = await startDouble(), second = await startDouble();
  const files = await runCached(client(first, { cacheDir: folder.path }), sampleJob());
  assert.deepEqual(await runCached(client(second, { cacheDir: folder.path }), sampleJob()), files);
  assert.deepEqual(second.requests, []);
});

Deno.test("without a folder the cache lasts as long as the server object", async () => {
  await using double = await startDouble();
  const server = client(double);
  for (const one of [server, server, client(double)]) await runCached(one, copyJob());
  assert.equal(double.jobs.length, 2);
});

Deno.test("an entry that is cut short or altered is a miss, and can be written again", async () => {
  using folder = scratch();
  const cache = diskCache(folder.path), files = [Uint8Array.of(1, 10, 3), Uint8Array.of(4)];
  await Promise.all([cache.put(copyJob(), files), cache.put(copyJob(), files)]);
  const entries = [...Deno.readDirSync(join(folder.path, "v1"))];
  assert.equal(entries.length, 1);
  const path = join(folder.path, "v1", entries[0].name), whole = Deno.readFileSync(path);
  for (
    const bad of [whole.slice(0, 0), whole.slice(0, 30), whole.slice(0, -1), whole.with(-1, 9)]
  ) {
    Deno.writeFileSync(path, bad);
    assert.equal(await cache.get(copyJob()), undefined);
  }
  await cache.put(copyJob(), files);
  assert.deepEqual(await cache.get(copyJob()), files);
});

Deno.test("a cache that cannot be written costs a note, not the result", async () => {
  using folder = scratch();
  await using double = await startDouble();
  const cacheDir = join(folder.path, "file"), reports = [];
  Deno.writeTextFileSync(cacheDir, "");
  const onProgress = (report) => reports.push(report);
  assert.equal(
    (await runCached(client(double, { cacheDir }), copyJob(), { onProgress })).length,
    1,
  );
  assert.match(reports.find(({ note }) => note).message, /Cannot write to the cache/);
});
