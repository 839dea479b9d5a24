import assert from "node:assert/strict";
import { runCached } from "../../lib/comfy/cache/run_cached.ts";
import { connect } from "../../lib/comfy/connect.ts";
import { startDouble } from "../double/server.ts";
import { scratch } from "../support/cli.ts";
import {
  client,
  copyJob,
  farmOf,
  jobCounts,
  sampleJob,
  start,
  startDoubles,
  until,
} from "./jobs.ts";

const away = (status = 502) => new Response("<html>Bad gateway", { status });
const running = (double, count) =>
  until(() => double.jobs.length === count && double.queue.running);

/** A reply that sends its first bytes and then breaks, or never goes on. */
function partial(bytes, end) {
  return new Response(
    new ReadableStream({ start: (body) => body.enqueue(bytes.slice(0, 20)), pull: end }),
    { headers: { "content-length": String(bytes.length) } },
  );
}

Deno.test("a passing 502 or 503 on every route costs no job", async () => {
  const seen = new Map();
  const intercept = ({ url }) => {
    const route = new URL(url).pathname.split("/")[1];
    seen.set(route, (seen.get(route) ?? 0) + 1);
    return seen.get(route) <= 2 ? away(501 + seen.get(route)) : undefined;
  };
  await using double = await startDouble({ intercept });
  await client(double).stats();
  assert.equal((await client(double).run(sampleJob())).length, 1);
  assert.equal(double.jobs.length, 1);
});

for (const route of ["/object_info", "/upload", "/prompt", "/queue", "/view"]) {
  Deno.test(`a lasting 502 or a login page on ${route} names the proxy and COMFY_AUTH`, async () => {
    for (const status of [502, 200]) {
      const intercept = ({ url }) => url.includes(route) ? away(status) : undefined;
      await using double = await startDouble({ intercept });
      const server = client(double, { timing: { outage: 0, retries: 1 } });
      await assert.rejects(server.run(sampleJob()), /proxy.*COMFY_AUTH/);
      assert(double.jobs.length <= 1);
    }
  });
}

for (
  const [how, spoil] of [
    ["a gateway's timeout", () => away(504)],
    ["cut short", () => new Response('{"prompt_id": "')],
    ["broken off", (bytes) => partial(bytes, (body) => body.close())],
  ]
) {
  Deno.test(`a submit whose reply is ${how} is found by its id`, async () => {
    const intercept = async ({ url }, next) =>
      url.endsWith("/prompt") ? spoil(await (await next()).bytes()) : undefined;
    await using double = await startDouble({ intercept });
    assert.equal((await client(double).run(copyJob())).length, 1);
    assert.equal(double.jobs.length, 1);
  });
}

Deno.test("a submit that arrives after it was sent again is cancelled", async () => {
  let late;
  const intercept = async (request) => {
    if (late || !request.url.endsWith("/prompt")) return undefined;
    late = await request.text();
    return away(504);
  };
  await using double = await startDouble({ intercept });
  const release = double.queue.hold(), run = start(client(double), copyJob());
  await running(double, 1);
  await (await fetch(`${double.url}/prompt`, { method: "POST", body: late })).text();
  await until(() => !double.queue.pending.length);
  release();
  await run.result;
  assert.equal(double.queue.history.size, 1);
});

Deno.test("a job lost in a restart is sent again once the server is back", async () => {
  let down = false;
  await using double = await startDouble({ intercept: () => down ? away() : undefined });
  const release = double.queue.hold(), run = start(client(double), copyJob());
  await run.reported(/LoadImage/);
  down = true;
  await double.restart();
  await run.reported(/answer again/);
  down = false;
  release();
  assert.equal((await run.result).length, 1);
  assert.equal(double.jobs.length, 2);
});

Deno.test("a job that is lost three times is given up", async () => {
  await using double = await startDouble();
  double.queue.hold();
  const run = start(client(double), copyJob());
  for (const count of [1, 2, 3]) {
    await running(double, count);
    await double.restart();
  }
  await assert.rejects(run.result, /restarted/);
  assert.equal(double.jobs.length, 3);
});

for (
  const [how, spoil] of [
    ["cut short", (bytes) => new Response(bytes.slice(0, -5))],
    ["altered", (bytes) => new Response(bytes.with(-20, ~bytes.at(-20)))],
    ["broken off", (bytes) => partial(bytes, (body) => body.close())],
    ["stalled", (bytes) => partial(bytes)],
  ]
) {
  Deno.test(`a download that is ${how} is tried again`, async () => {
    let faults = 1;
    const intercept = async ({ url }, next) =>
      url.includes("/view") && faults-- > 0 ? spoil(await (await next()).bytes()) : undefined;
    await using double = await startDouble({ intercept });
    const [png] = await client(double, { timing: { request: 500 } }).run(copyJob());
    assert.deepEqual(png, new Uint8Array([...double.files.values()].at(-1)));
    assert.equal(double.jobs.length, 1);
  });
}

Deno.test("after a failed download the rerun fetches the job, even across a restart", async () => {
  let broken = true;
  const intercept = ({ url }) => broken && url.includes("/view") ? away() : undefined;
  await using doubles = await startDoubles({ intercept }, {}), dir = await scratch();
  const run = (order) => runCached(farmOf(order, { cacheDir: dir.path }), copyJob());
  await assert.rejects(run(doubles), /run again to fetch it/);
  broken = false;
  await doubles[0].restart();
  assert.equal((await run(doubles.toReversed())).length, 1);
  assert.deepEqual(jobCounts(doubles), [1, 0]);
});

Deno.test("a file that is damaged on the server is made anew by the third run", async () => {
  await using double = await startDouble({
    intercept: ({ url }) =>
      url.includes("/view") && double.jobs.length === 1 ? new Response("junk") : undefined,
  });
  const server = client(double, { timing: { retries: 0 } });
  await assert.rejects(runCached(server, copyJob()), /not a whole PNG/);
  await assert.rejects(runCached(server, copyJob()), /makes it anew/);
  assert.equal((await runCached(server, copyJob())).length, 1);
});

Deno.test("the server's file names and our credentials reach no path, record or error", async () => {
  const filename = "../../outside.png";
  const intercept = ({ url }) => {
    const [, route, id] = new URL(url).pathname.split("/");
    if (route === "view") return new Response(url, { status: 403 });
    if (route !== "history") return undefined;
    return Response.json({ [id]: { outputs: { save: { images: [{ filename }] } } } });
  };
  await using double = await startDouble({ intercept }), dir = await scratch();
  const url = `${double.url.replace("//", "//me:hunter2@")}/?token=hunter3`;
  const server = connect(url, { cacheDir: dir.path, timing: { poll: 10 } });
  const error = await runCached(server, copyJob()).catch((error) => error);
  const names = [...Deno.readDirSync(dir.join("v1"))].map(({ name }) => name);
  assert.match(names.join(), /^[\da-f]{64}\.claim$/);
  const record = await Deno.readTextFile(dir.join("v1", names[0]));
  assert.match(error.message, /403/);
  assert.doesNotMatch(record + Deno.inspect([error, server], { depth: 9 }), /hunter/);
});

Deno.test("a node's exception does not repeat a token", async () => {
  await using double = await startDouble({ failing: { SaveImage: "denied for hunter2" } });
  const error = await client(double, { auth: "Bearer hunter2" }).run(copyJob()).catch((e) => e);
  assert.match(Deno.inspect(error), /denied for \*\*\*/);
  assert.doesNotMatch(Deno.inspect(error), /hunter/);
});

Deno.test("a redirect that copies our query takes no token to another origin", async () => {
  const seen = [];
  await using storage = await startDouble({
    intercept({ url, headers }) {
      seen.push(url, ...headers.values());
      return new Response([...double.files.values()].at(-1));
    },
  });
  await using double = await startDouble({
    prefix: "/ComfyBackendDirect",
    intercept: ({ url }) =>
      url.includes("/view")
        ? Response.redirect(`${storage.url}/file${new URL(url).search}&signed=yes`)
        : undefined,
  });
  const access = { auth: "me:hunter2", swarmToken: "hunter4" };
  await connect(`${double.url}?token=hunter3`, access).run(copyJob());
  assert.match(seen[0], /signed=yes/);
  assert.doesNotMatch(seen.join(), /hunter|Basic/);
});
