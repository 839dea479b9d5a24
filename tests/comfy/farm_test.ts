import assert from "node:assert/strict";
import { splitAddresses } from "../../lib/comfy/client/address.ts";
import { connect } from "../../lib/comfy/connect.ts";
import { cli, scratch } from "../support/cli.ts";
import { grid, letters } from "../support/grid.ts";
import {
  copyJob,
  decodeAll,
  farmOf,
  jobCounts,
  sampleJob,
  start,
  startDoubles,
  until,
} from "./jobs.ts";

for (const [count, inFlight, expected] of [[2, undefined, [3, 2]], [1, 2, [2]]]) {
  Deno.test(`${inFlight ?? "five"} jobs are in flight on ${count}, and each returns its own picture`, async () => {
    await using doubles = await startDoubles(...Array(count).fill({}));
    const releases = doubles.map(({ queue }) => queue.hold()), inks = [..."rgbyw#r"];
    const farm = farmOf(doubles, { inFlight });
    const runs = inks.map((ink) => start(farm, copyJob(grid(ink))));
    await until(() => String(jobCounts(doubles)) === String(expected));
    const waiting = runs.filter(({ reports }) => /earlier jobs/.test(reports.at(-1).message));
    assert.equal(waiting.length, inks.length - (inFlight ?? 5));
    runs.at(-1).abort();
    await assert.rejects(runs.pop().result, { name: "AbortError" });
    releases.forEach((release) => release());
    const files = await Promise.all(runs.map(({ result }) => result));
    assert.deepEqual((await decodeAll(files.flat())).map(letters), inks.slice(0, -1));
  });
}

Deno.test("a job goes to the server that has its model loaded", async () => {
  await using doubles = await startDoubles({}, {});
  const farm = farmOf(doubles);
  for (const job of [copyJob(), sampleJob(), sampleJob(), sampleJob()]) await farm.run(job);
  assert.deepEqual(jobCounts(doubles), [1, 3]);
});

Deno.test("a dead server's jobs move, and it gets no more", async () => {
  let dead = false;
  const intercept = () => dead ? new Response("", { status: 502 }) : undefined;
  await using doubles = await startDoubles({ intercept }, {});
  doubles[0].queue.hold();
  const farm = farmOf(doubles), runs = [1, 2, 3, 4].map(() => start(farm, copyJob()));
  await until(() => doubles[0].jobs.length === 2);
  dead = true;
  await Promise.all(runs.map(({ result }) => result));
  assert(runs.some(({ reports }) => reports.some((r) => r.note && /moving/.test(r.message))));
  const asks = () => doubles[0].requests.filter(({ path }) => !path.endsWith("/cancel")).length;
  const asked = asks();
  await Promise.all([farm.run(copyJob()), farm.run(copyJob())]);
  assert.deepEqual([asks(), doubles[1].jobs.length], [asked, 6]);
});

Deno.test("with every server dead the error names each, and one that returns is used", async () => {
  let dead = true;
  const intercept = () => dead ? new Response("", { status: 503 }) : undefined;
  await using doubles = await startDoubles({}, {}, { intercept });
  await Promise.all([doubles[0].close(), doubles[1].close()]);
  const farm = farmOf(doubles);
  const { message } = await farm.run(copyJob()).catch((error) => error);
  assert.match(message, /None of the 3 servers/);
  for (const { url } of doubles) assert(message.includes(url));
  await assert.rejects(farm.stats(), /None of the 3 servers answers/);
  dead = false;
  assert.equal((await farm.run(copyJob())).length, 1);
});

Deno.test("a wrong job is tried on one server only", async () => {
  await using doubles = await startDoubles(...Array(3).fill({ failing: { KSampler: "shape" } }));
  await assert.rejects(farmOf(doubles).run(sampleJob({ denoise: 2 })), /bigger than max/);
  await assert.rejects(farmOf(doubles).run(sampleJob()), /shape/);
  assert.deepEqual(doubles.map(({ requests }) => requests.length > 0), [true, false, false]);
});

Deno.test("a job that two servers die of spares the third", async () => {
  await using doubles = await startDoubles({}, {}, {});
  doubles.forEach(({ queue }) => queue.hold());
  const run = start(farmOf(doubles), copyJob());
  for (const double of doubles.slice(0, 2)) {
    await until(() => double.jobs.length && /LoadImage|running/.test(run.reports.at(-1).message));
    await double.restart();
  }
  await assert.rejects(run.result, /may be the cause/);
  assert.deepEqual(jobCounts(doubles), [1, 1, 0]);
});

Deno.test("a job moves on from servers that lack its model or node", async () => {
  const lacking = ["k2-pixel32.safetensors", "UNETLoader"].map((name) => ({ without: [name] }));
  await using doubles = await startDoubles(...lacking, {});
  const farm = farmOf(doubles);
  await farm.run(sampleJob());
  assert.deepEqual(jobCounts(doubles), [0, 0, 1]);
  assert((await farm.choices("LoraLoaderModelOnly")).lora_name.some((n) => /k2-pixel32/.test(n)));
});

Deno.test("lists of addresses split at commas and spaces, but not inside a secret", () => {
  assert.deepEqual(splitAddresses(" a:1,b:2  c:3, "), ["a:1", "b:2", "c:3"]);
  const secrets = ["http://me:p,w@a:1", "https://b/?token=x,y"];
  assert.deepEqual(splitAddresses(`${secrets} c:3`), [...secrets, "c:3"]);
  assert.equal(connect(["127.0.0.1:1", "http://127.0.0.1:1/"]).members, undefined);
});

Deno.test("senseless limits are refused", () => {
  assert.throws(() => connect([]), { name: "InputError" });
  for (
    const options of [{ inFlight: 0 }, { inFlight: NaN }, { minFreeRam: -1 }, { patience: 0 }, {
      patience: NaN,
    }, {
      swarmBackends: [NaN],
    }]
  ) {
    assert.throws(() => connect("127.0.0.1:1", options), { name: "InputError" });
  }
});

Deno.test("check reports on each server, dead or alive", async () => {
  await using doubles = await startDoubles({}, { without: ["UNETLoader"] }, {});
  await using dir = await scratch();
  await doubles[2].close();
  const { code, out } = await cli(dir, ["check", ...doubles.flatMap(({ url }) => ["--url", url])]);
  assert.equal(code, 1);
  assert.match(out, /1 of 3 servers are ready:\n +ready .*\n +NOT READY .*\n +NO ANSWER /);
});
