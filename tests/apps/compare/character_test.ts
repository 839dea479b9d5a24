import assert from "node:assert/strict";
import { defaultCharacters, poseCharacter } from "../../../lib/apps/compare/character.ts";

Deno.test("both default characters cost eight frames an approach", async () => {
  const characters = await Promise.all(defaultCharacters().map(poseCharacter));
  assert.deepEqual(characters.map(({ poses }) => poses.length), [8, 8]);
});
