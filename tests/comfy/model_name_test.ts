import assert from "node:assert/strict";
import { matchModelName } from "../../lib/comfy/graph/model_files.ts";
import { startDouble } from "../double/server.ts";
import { client, node, sampleJob } from "./jobs.ts";

Deno.test("the closest spelling wins, and a tie or a part of a name matches nothing", () => {
  const choices = ["a.gguf", "x/a.gguf", "x\\B.gguf", "top/y/b.gguf", "big-c.gguf"];
  assert.deepEqual(matchModelName("a.gguf", choices), ["a.gguf"]);
  assert.deepEqual(matchModelName("x/b.gguf", choices), ["x\\B.gguf"]);
  assert.deepEqual(matchModelName("y/b.gguf", choices), ["top/y/b.gguf"]);
  assert.equal(matchModelName("b.gguf", choices).length > 1, true);
  assert.deepEqual(matchModelName("c.gguf", choices), []);
});

Deno.test("a model is submitted in the spelling of a Windows server", async () => {
  await using double = await startDouble({ backslashes: true });
  await client(double).run(sampleJob());
  assert.equal(double.jobs[0].lora.inputs.lora_name, "krea2\\k2-pixel32.safetensors");
});

Deno.test("missing and ambiguous models are listed together before any upload", async () => {
  await using double = await startDouble({
    without: ["qwen_image_vae.safetensors"],
    models: { lora_name: ["old/k2-pixel32.safetensors"] },
  });
  await assert.rejects(
    client(double).run(sampleJob()),
    /could be krea2\/k2-\S+ or old\/k2-.*qwen_image_vae.safetensors is missing.*`check`/s,
  );
  assert.equal(double.files.size, 0);
});

Deno.test("a missing model in an unconnected loader does no harm", async () => {
  await using double = await startDouble();
  const more = { spare: node("VAELoader", { vae_name: "absent.safetensors" }) };
  assert.equal((await client(double).run(sampleJob({ more }))).length, 1);
});
