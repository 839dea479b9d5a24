// How much standing feet boil: `deno run -A tests/bench/calm.ts RUN...`, on runs of a figure that stands.
import { range, sum } from "../../lib/base/numbers.ts";
import { packedPixels } from "../../lib/image/bitmap.ts";
import { boundsOf, crop } from "../../lib/image/geometry.ts";
import { openRun } from "../../mod.ts";

const ROWS = 10;

for (const folder of Deno.args) {
  const { frames } = await openRun(folder), { y, height } = boundsOf(frames[0]);
  const box = { x: 0, y: y + height - ROWS, width: frames[0].width, height: ROWS + 1 };
  const feet = frames.map((frame) => packedPixels(crop(frame, box)));
  const count = (test) =>
    sum(
      range(1, feet.length).map((t) =>
        feet[t].filter((word, i) => test(word, feet[t - 1][i])).length
      ),
    );
  const share = count((now, before) => now !== before) / count((now) => now);
  console.log(
    `${folder}: ${(100 * share).toFixed(1)}% of the lowest ${ROWS} rows change in a step`,
  );
}
