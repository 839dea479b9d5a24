import assert from "node:assert/strict";
import { connect } from "../../lib/comfy/connect.ts";
import { startSwarm } from "../double/swarm.ts";
import { cli, scratch } from "../support/cli.ts";
import { grid, letters } from "../support/grid.ts";
import { copyJob, decodeAll, farmOf, jobCounts, startDoubles } from "./jobs.ts";

const swarmToken = "0a1b.secret";

Deno.test("through SwarmUI every request and socket is pinned to its job's back end", async () => {
  await using doubles = await startDoubles({}, {});
  await using swarm = startSwarm({ 0: doubles[0].url, 3: doubles[1].url }, swarmToken);
  const farm = farmOf([swarm], { swarmBackends: [0, 3], swarmToken }), inks = [..."rgby"];
  const files = await Promise.all(inks.map((ink) => farm.run(copyJob(grid(ink)))));
  assert.deepEqual((await decodeAll(files.flat())).map(letters), inks);
  assert.deepEqual(jobCounts(doubles), [2, 2]);
  assert(swarm.requests.every(({ backend }) => backend !== null));
  for (const { requests } of doubles) assert(requests.some(({ path }) => path === "/ws"));
});

Deno.test("the token goes to SwarmUI alone, and its refusals are explained", async () => {
  await using doubles = await startDoubles({}, {});
  await using swarm = startSwarm({ 0: doubles[0].url }, swarmToken);
  const door = `${swarm.url}/ComfyBackendDirect`;
  const mixed = connect([door, doubles[1].url], { swarmToken });
  await Promise.all(mixed.members.map((server) => server.stats()));
  assert.equal(doubles[1].requests[0].headers.get("cookie"), null);
  assert(!Deno.inspect(mixed, { depth: 9 }).includes(swarmToken));
  await assert.rejects(connect(door).stats(), /401.*SWARM_TOKEN/);
  const absent = connect(door, { swarmToken, swarmBackends: [7] });
  await assert.rejects(absent.stats(), /back end 7.*--swarm-backends/);
  assert.throws(() => connect(door, { swarmToken: "a;b" }), { name: "InputError" });
});

Deno.test("the command line finds SwarmUI's back ends", async () => {
  await using doubles = await startDoubles({}, {});
  await using swarm = startSwarm(doubles.map(({ url }) => url), swarmToken);
  await using dir = await scratch();
  const env = { COMFY_URL: swarm.url, SWARM_TOKEN: swarmToken };
  const { code, out } = await cli(dir, ["check", "--swarm-backends", "0,1"], env);
  assert.match(out, /2 of 2 servers are ready/);
  assert.equal(code, 0);
});

Deno.test("a job that SwarmUI has no back end for moves, in both forms of that reply", async () => {
  const error = "[SwarmUI] No functional comfy backend available to run this request.";
  const intercept = ({ url }) =>
    url.endsWith("/prompt") ? Response.json({ error }, { status: 400 }) : undefined;
  await using doubles = await startDoubles({ intercept }, {});
  await using swarm = startSwarm(doubles.map(({ url }) => url));
  // Back end 7 is not running, which SwarmUI says with a web page.
  await farmOf([swarm], { swarmBackends: [7, 0, 1] }).run(copyJob());
  assert.deepEqual(jobCounts(doubles), [0, 1]);
  const alone = farmOf([swarm], { swarmBackends: [0] }).run(copyJob());
  await assert.rejects(alone, /no back end for the Copy job.*--swarm-backends/);
});
