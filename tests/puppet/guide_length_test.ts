import assert from "node:assert/strict";
import { keyframesSchema } from "../../lib/puppet/keyframes/format.ts";
import { begunFrom, LONGEST, withLength } from "../../lib/puppet/keyframes/timeline.ts";
import { ROOT } from "../support/cli.ts";

Deno.test("every action gives a valid guide at every length", async () => {
  let checked = 0;
  for await (const { name, isFile } of Deno.readDir(`${ROOT}/recipes/actions`)) {
    if (!isFile || !name.endsWith(".json")) continue;
    const motion = keyframesSchema.parse(
      JSON.parse(await Deno.readTextFile(`${ROOT}/recipes/actions/${name}`)),
    );
    for (let length = 2; length <= LONGEST; length++, checked++) {
      const { error } = keyframesSchema.safeParse(withLength(begunFrom(motion), length));
      assert.equal(error, undefined, `${name} at ${length}`);
    }
  }
  assert.ok(checked);
});
