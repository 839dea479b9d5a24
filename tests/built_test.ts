import assert from "node:assert/strict";
import { digestOf, ENTRIES } from "../scripts/build_web.ts";

for (const [name, folders] of Object.entries(ENTRIES)) {
  Deno.test(`the built ${name} is up to date, and safe inside a script element`, async () => {
    const { DIGEST, SCRIPT } = await import(`../lib/display/built/${name}.ts`);
    assert.equal(DIGEST, digestOf(folders), "web/ has changed: run `deno task build`");
    assert.doesNotMatch(SCRIPT, /<\/script|<!--/i);
  });
}
