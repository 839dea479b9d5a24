import assert from "node:assert/strict";
import { inspect } from "node:util";
import { connect } from "../../lib/comfy/connect.ts";
import { startDouble } from "../double/server.ts";
import { client, copyJob } from "./jobs.ts";

Deno.test("addresses are normalised and lose their credentials", () => {
  assert.equal(connect("localhost:8188").url, "http://localhost:8188");
  assert.equal(connect(" [::1]:8188/#tab ").url, "http://[::1]:8188");
  assert.equal(connect("https://a:b@localhost/comfy/?token=x").url, "https://localhost/comfy");
});

Deno.test("bad addresses and credentials are refused without repeating a secret", () => {
  const refused = (error) => error.name === "InputError" && !inspect(error).includes("hunter2");
  for (
    const url of ["", "ftp://localhost", "a b", "me:hunter2@", "localhost:1/hunter2@localhost"]
  ) {
    assert.throws(() => connect(url), refused);
  }
  for (const auth of ["hunter2", "Bearer hunter2\nx: y"]) {
    assert.throws(() => connect("localhost", { auth }), refused);
  }
});

Deno.test("every request and the socket carry the prefix, credentials and our agent", async () => {
  await using double = await startDouble({ prefix: "/a/comfy", auth: "Bearer hunter2" });
  await client(double, { auth: "Bearer hunter2" }).run(copyJob());
  assert(double.requests.some(({ path }) => path === "/ws"));
  for (const { headers } of double.requests) {
    assert.equal(headers.get("authorization"), "Bearer hunter2");
    assert.equal(headers.get("user-agent"), "spritereel");
  }
});

Deno.test("a password works in each of its three forms", async () => {
  const auth = `Basic ${new TextEncoder().encode("me:pä/ss").toBase64()}`;
  await using double = await startDouble({ auth });
  await connect(double.url, { auth }).stats();
  await connect(double.url, { auth: "me:pä/ss" }).stats();
  await connect(double.url.replace("http://", "me:p%C3%A4%2Fss@")).stats();
  await assert.rejects(connect(double.url).stats(), /401.*set COMFY_AUTH/);
});

Deno.test("credentials show neither in the server object nor in an echoing error", async () => {
  const intercept = ({ url, headers }) =>
    new Response(`${url} ${headers.get("authorization")}`, { status: 403 });
  await using double = await startDouble({ intercept });
  const server = connect(`${double.url}?token=hunter3`, { auth: "Bearer hunter2" });
  const error = await server.stats().catch((error) => error);
  assert.match(error.message, /403/);
  assert.doesNotMatch(Deno.inspect([server, error], { depth: 9, showHidden: true }), /hunter/);
});

Deno.test("only downloads follow a redirect elsewhere, and without credentials", async () => {
  await using storage = await startDouble({ intercept: () => new Response(outputs().at(-1)) });
  const intercept = ({ url }) =>
    /view|stats/.test(url) ? Response.redirect(`${storage.url}/signed`) : undefined;
  await using double = await startDouble({ intercept });
  const outputs = () => [...double.files.values()];
  const server = client(double, { auth: "Bearer hunter2" });
  await server.run(copyJob());
  await assert.rejects(server.stats(), /redirects to/);
  assert.deepEqual(storage.requests.map(({ headers }) => headers.get("authorization")), [null]);
});

Deno.test("a server that never answers, or is gone, is an error that names it", async () => {
  const { promise, resolve } = Promise.withResolvers();
  const double = await startDouble({ intercept: () => promise });
  await assert.rejects(client(double, { patience: 0.02 }).stats(), /no answer/);
  resolve();
  await double.close();
  await assert.rejects(client(double).stats(), new RegExp(`Cannot reach ComfyUI at ${double.url}`));
});

Deno.test("stats and both shapes of choices are read", async () => {
  await using double = await startDouble();
  const server = client(double), { version, devices } = await server.stats();
  assert.deepEqual([version, devices[0].vramTotal], ["0.33.0", 24 * 2 ** 30]);
  assert((await server.choices("VAELoader")).vae_name.includes("wan_2.1_vae.safetensors"));
  assert.deepEqual(await server.choices("LatentBatchSeedBehavior"), {
    seed_behavior: ["random", "fixed"],
  });
  assert.equal(await server.choices("Unknown"), undefined);
});
