import assert from "node:assert/strict";
import { seededRandom } from "../../lib/base/random.ts";
import { createBitmap } from "../../lib/image/bitmap.ts";
import { shrink } from "../../lib/image/resize.ts";

Deno.test("an opaque picture shrinks to the same means as one with a clear pixel", () => {
  const random = seededRandom(1);
  for (const factor of [2, 3, 7, 16, 17]) {
    for (const level of [() => 255, () => 256 * random()]) {
      const image = createBitmap(2 * factor + 1, factor + 1);
      const opaque = image.data.map((_, at) => at % 4 === 3 ? 255 : level());
      // The last pixel is in a part block, which is dropped.
      const holed = opaque.with(-1, 0);
      assert.deepEqual(
        shrink({ ...image, data: opaque }, factor),
        shrink({ ...image, data: holed }, factor),
      );
    }
  }
});
