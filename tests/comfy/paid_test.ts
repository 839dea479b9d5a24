import assert from "node:assert/strict";
import { crc32 } from "node:zlib";
import { Buffer } from "node:buffer";
import { listCache, pruneCache } from "../../lib/comfy/cache/prune.ts";
import { runCached } from "../../lib/comfy/cache/run_cached.ts";
import { parseAddress } from "../../lib/comfy/client/address.ts";
import { DEFAULT_TIMING, Http } from "../../lib/comfy/client/http.ts";
import { startDouble } from "../double/server.ts";
import { scratch } from "../support/cli.ts";
import { grid } from "../support/grid.ts";
import { client, copyJob, farmOf, startDoubles, until } from "./jobs.ts";

const apiKey = "comfyui-0123456789abcdef";
const paid = (picture = "rgb") => ({ ...copyJob(grid(picture)), price: 0.1 });
const isPrompt = (request) => new URL(request.url).pathname === "/prompt";
const prompts = (...doubles) =>
  doubles.flatMap(({ requests }) => requests).filter(({ path }) => path === "/prompt").length;
const IN_DOUBT = /may have been billed.*--pay-again/s;

/** Runs a paid job as a new command would: with a new connection and the same cache. */
const rerun = (double, folder, options = {}, call = {}) =>
  runCached(client(double, { apiKey, cacheDir: folder.path, ...options }), paid(), call);

Deno.test("only a paid job's submission carries the key", async () => {
  const seen = [];
  await using double = await startDouble({
    async intercept(request) {
      const text = [request.url, ...request.headers, await request.clone().text()].join();
      if (text.includes(apiKey)) seen.push((await request.clone().json()).extra_data);
    },
  });
  const server = client(double, { apiKey });
  await runCached(server, copyJob());
  assert.deepEqual(seen, []);
  await runCached(server, paid());
  assert.deepEqual(seen, [{ api_key_comfy_org: apiKey }]);
});

Deno.test("the key may go over https or loopback, and nowhere else", () => {
  // This asks the rule alone, and contacts none of these.
  const allows = (url) => !new Http(parseAddress(url), DEFAULT_TIMING, apiKey).keyProblem();
  for (const url of ["127.0.0.1:1", "localhost:1", "[::1]:1", "https://gpu.invalid"]) {
    assert.ok(allows(url), url);
  }
  for (const url of ["gpu.invalid", "127.0.0.1.invalid", "localhost.invalid", "192.0.2.1"]) {
    assert.ok(!allows(url), url);
  }
});

Deno.test("the key follows no redirect, not even on the same server", async () => {
  await using other = await startDouble();
  for (const location of [`${other.url}/prompt`, "/api/prompt"]) {
    await using double = await startDouble({
      intercept: (request) =>
        isPrompt(request) ? new Response(null, { status: 307, headers: { location } }) : undefined,
    });
    await assert.rejects(runCached(client(double, { apiKey }), paid()), /redirects/);
    assert.deepEqual([double.jobs, other.requests], [[], []]);
  }
});

Deno.test("an echoed key is struck, also where a message is cut and in a picture", async () => {
  const message = `${"x".repeat(385)}${apiKey}`;
  await using failing = await startDouble({ failing: { SaveImage: message } });
  const error = await runCached(client(failing, { apiKey }), paid()).catch((error) => error);
  assert.match(error.message, /x\*\*\*/);
  assert.doesNotMatch(error.stack, /comfyui-0/);

  const chunk = Buffer.from(`\0\0\0\0tEXtkey\0${apiKey}\0\0\0\0`);
  chunk.writeUint32BE(chunk.length - 12);
  chunk.writeUint32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  await using double = await startDouble({
    async intercept(request, next) {
      if (!request.url.includes("/view")) return;
      const png = await (await next()).bytes();
      return new Response(Buffer.concat([png.subarray(0, 33), chunk, png.subarray(33)]));
    },
  });
  const [png] = await runCached(client(double, { apiKey }), paid());
  assert.ok(!Buffer.from(png).includes(apiKey));
});

Deno.test("the limit holds for jobs sent at once, and cached ones are free", async () => {
  await using double = await startDouble();
  const server = client(double, { apiKey, spendLimit: 0.3 });
  const jobs = ["r", "g", "b", "y", "w"].map(paid);
  for (const _ of ["first", "again"]) {
    const results = await Promise.allSettled(jobs.map((job) => runCached(server, job)));
    const refused = results.filter(({ reason }) => /spending limit of \$0.30/.test(reason));
    assert.deepEqual([refused.length, double.jobs.length], [2, 3]);
  }
});

for (const failure of ["out of memory", "Polling aborted due to error: Unauthorized: log in"]) {
  Deno.test(`a job that fails with "${failure}" is sent again only on request, once`, async () => {
    await using double = await startDouble({ failing: { SaveImage: failure } });
    await using folder = await scratch();
    await assert.rejects(rerun(double, folder), IN_DOUBT);
    await assert.rejects(rerun(double, folder), IN_DOUBT);
    assert.equal(prompts(double), 1);
    const willing = client(double, { apiKey, cacheDir: folder.path, payAgain: true });
    await assert.rejects(runCached(willing, paid()), IN_DOUBT);
    await assert.rejects(runCached(willing, paid()), IN_DOUBT);
    assert.equal(prompts(double), 2);
  });
}

Deno.test("a job that is declined for want of credit costs nothing, and may go again", async () => {
  const failing = { SaveImage: "Payment Required: Please add credits" };
  await using double = await startDouble({ failing });
  const server = client(double, { apiKey, spendLimit: 0.1 });
  await assert.rejects(runCached(server, paid()), /not billed.*credits/);
  delete failing.SaveImage;
  assert.equal((await runCached(server, paid())).length, 1);
});

for (const status of [500, 502, 504]) {
  Deno.test(`a submission answered with ${status} goes to no server again`, async () => {
    const intercept = (request) => isPrompt(request) ? new Response("", { status }) : undefined;
    await using doubles = await startDoubles({ intercept }, { intercept });
    const farm = farmOf(doubles, { apiKey });
    await assert.rejects(runCached(farm, paid()), IN_DOUBT);
    await assert.rejects(runCached(farm, paid()), IN_DOUBT);
    assert.equal(prompts(...doubles), 1);
  });
}

Deno.test("a job lost in a restart is sent to neither that server nor a new one", async () => {
  await using doubles = await startDoubles({}, {});
  await using folder = await scratch();
  const [double, other] = doubles, release = double.queue.hold();
  const lost = assert.rejects(rerun(double, folder), IN_DOUBT);
  await until(() => double.queue.running);
  await double.restart();
  release();
  await lost;
  await assert.rejects(rerun(double, folder), IN_DOUBT);
  await assert.rejects(rerun(other, folder), IN_DOUBT);
  assert.equal(prompts(...doubles), 1);
  assert.equal((await rerun(other, folder, { payAgain: true })).length, 1);
});

Deno.test("Ctrl-C leaves a running job for the next run, which pays nothing", async () => {
  await using double = await startDouble();
  await using folder = await scratch();
  const release = double.queue.hold(), stop = new AbortController();
  const stopped = assert.rejects(rerun(double, folder, {}, { signal: stop.signal }));
  await until(() => double.queue.running);
  stop.abort();
  await stopped;
  release();
  assert.equal((await rerun(double, folder, { spendLimit: 0, payAgain: true })).length, 1);
  assert.equal(prompts(double), 1);
});

Deno.test("Ctrl-C takes back a job that still waits in the queue", async () => {
  await using double = await startDouble();
  await using folder = await scratch();
  const release = double.queue.hold(), stop = new AbortController();
  const ahead = client(double).run(copyJob());
  await until(() => double.queue.running);
  const stopped = assert.rejects(rerun(double, folder, {}, { signal: stop.signal }));
  await until(() => double.queue.pending.length);
  stop.abort();
  await stopped;
  assert.deepEqual([double.queue.pending, await listCache(folder.path)], [[], []]);
  release();
  await ahead;
});

Deno.test("a pruned result is fetched again, and not bought again", async () => {
  await using double = await startDouble();
  await using folder = await scratch();
  const files = await rerun(double, folder);
  await pruneCache(folder.path, { all: true });
  assert.deepEqual(await rerun(double, folder), files);
  await pruneCache(folder.path, { all: true });
  double.files.clear();
  await assert.rejects(rerun(double, folder), IN_DOUBT);
  assert.equal(prompts(double), 1);
});

Deno.test("a job whose receipt cannot be written is not sent", async () => {
  await using double = await startDouble();
  await using folder = await scratch();
  await Deno.writeTextFile(folder.join("v1"), "a file in the folder's place");
  await assert.rejects(rerun(double, folder), /Cannot write a receipt/);
  assert.equal(prompts(double), 0);
});
