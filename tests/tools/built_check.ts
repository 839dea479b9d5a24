// Bundling needs esbuild, which Deno downloads, so this is not among the tests that need only Deno.
import assert from "node:assert/strict";
import module from "../../lib/vision/period/simd/distance.json" with { type: "json" };
import { compile } from "../../scripts/build_simd.ts";
import { bundle, ENTRIES } from "../../scripts/build_web.ts";

for (const name of ENTRIES) {
  Deno.test(`the built ${name} is what its sources bundle to`, async () => {
    const { SCRIPT } = await import(`../../lib/display/built/${name}.ts`);
    // `assert.equal` would print both scripts.
    assert.ok(SCRIPT === await bundle(name), "Its sources have changed: run `deno task build`.");
  });
}

Deno.test("the picker's WebAssembly is what its source compiles to", async () => {
  assert.equal(module, await compile(), "Its source has changed: run `deno task build`.");
});
