import assert from "node:assert/strict";
import { client, copyJob, farmOf, jobCounts, start, startDoubles, until } from "./jobs.ts";

const HEAVY = { ...copyJob(), heavy: true };
const frees = ({ requests }) => requests.filter(({ path }) => path === "/free").length;

/** Options for a double with `free()` of its 64 GB free. */
const withRam = (free) => ({
  intercept: ({ url }) =>
    url.endsWith("/system_stats")
      ? Response.json({ system: { ram_free: free() * 2 ** 30, ram_total: 2 ** 36 } })
      : undefined,
});

Deno.test("only a heavy job waits for RAM, and the wait can be cancelled", async () => {
  let free = 4;
  await using doubles = await startDoubles(withRam(() => free));
  const server = farmOf(doubles, { minFreeRam: 20 });
  const [first, second] = [start(server, HEAVY), start(server, HEAVY)];
  await first.reported(/waiting for 20.0 GB of free RAM.*4.0 GB now/);
  first.abort();
  await assert.rejects(first.result, { name: "AbortError" });
  await second.reported(/free RAM/);
  await server.run(copyJob());
  assert.deepEqual(jobCounts(doubles), [1]);
  free = 20;
  await second.result;
});

Deno.test("memory that our own last job holds is freed, not waited for", async () => {
  await using doubles = await startDoubles(
    withRam(() => doubles[0].jobs.length > frees(doubles[0]) ? 4 : 40),
  );
  const server = farmOf(doubles, { minFreeRam: 20 });
  await Promise.all([server.run(HEAVY), server.run(HEAVY)]);
  assert.equal(frees(doubles[0]), 1);
});

Deno.test("memory that an earlier run's job holds is freed too", async () => {
  await using doubles = await startDoubles(
    withRam(() => doubles[0].jobs.length > frees(doubles[0]) ? 4 : 40),
  );
  for (const _ of [1, 2]) await farmOf(doubles, { minFreeRam: 20 }).run(HEAVY);
  assert.deepEqual([jobCounts(doubles), frees(doubles[0])], [[2], 1]);
});

Deno.test("someone else's job is waited for beyond the patience, and keeps its models", async () => {
  await using doubles = await startDoubles(withRam(() => frees(doubles[0]) ? 40 : 4));
  const release = doubles[0].queue.hold();
  const theirs = start(client(doubles[0]), copyJob());
  await theirs.reported(/LoadImage/);
  const ours = start(farmOf(doubles, { minFreeRam: 20, timing: { patience: 1 } }), HEAVY);
  await until(() => ours.reports.filter(({ waiting }) => waiting === "memory").length > 3);
  assert.equal(frees(doubles[0]), 0);
  release();
  await Promise.all([theirs.result, ours.result]);
  assert.equal(frees(doubles[0]), 1);
});

Deno.test("RAM that an idle server without models still lacks ends the wait", async () => {
  await using doubles = await startDoubles(withRam(() => 12));
  const run = farmOf(doubles, { minFreeRam: 20, timing: { patience: 50 } }).run(HEAVY);
  await assert.rejects(run, /only 12.0 GB.*20.0 GB cannot be had. Lower --min-free-ram/);
  assert.deepEqual([jobCounts(doubles), frees(doubles[0])], [[0], 1]);
});

Deno.test("an idle server that shares the machine's RAM is asked to free it too", async () => {
  const shared = withRam(() => frees(doubles[1]) ? 40 : 4);
  await using doubles = await startDoubles(shared, shared);
  assert.equal((await farmOf(doubles, { minFreeRam: 20 }).run(HEAVY)).length, 1);
  assert.deepEqual(doubles.map(frees), [1, 1]);
});

Deno.test("a heavy job goes where there is room, and never waits for the impossible", async () => {
  await using doubles = await startDoubles(withRam(() => 4), {});
  await farmOf(doubles, { minFreeRam: 20 }).run(HEAVY);
  assert.deepEqual(jobCounts(doubles), [0, 1]);
  await assert.rejects(farmOf(doubles, { minFreeRam: 65 }).run(HEAVY), /never be free/);
});

Deno.test("running out of memory frees the models and is retried once", async () => {
  const failing = { SaveImage: "CUDA out of memory" };
  let curable = false;
  const intercept = ({ url }) =>
    void (curable && url.endsWith("/free") && delete failing.SaveImage);
  await using doubles = await startDoubles({ failing, intercept }, {});
  await assert.rejects(farmOf(doubles).run(copyJob()), /out of memory/);
  assert.deepEqual([jobCounts(doubles), frees(doubles[0])], [[2, 0], 1]);
  curable = true;
  assert.equal((await farmOf(doubles).run(copyJob())).length, 1);
});
