import assert from "node:assert/strict";
import { range } from "../../lib/base/numbers.ts";
import { createBitmap, sameBitmap } from "../../lib/image/bitmap.ts";
import { pagedLike, Pager } from "../../lib/image/paging.ts";
import { cutOut } from "../../lib/vision/matte/cut_out.ts";
import { paste } from "../../lib/image/geometry.ts";

// A pager's file is closed when the pager is collected, which may be after the test.
const test = (name, fn) => Deno.test({ name, fn, sanitizeResources: false });
const shade = (n) => createBitmap(3 + n % 2, 2, [n, 1, 2]);

test("a short clip is not paged, nor what is made from it", () => {
  const image = shade(1), made = shade(2);
  assert.equal(new Pager().keep(image), image);
  assert.equal(pagedLike(image, made), made);
});

test("paged bitmaps leave memory, and come back with their pixels and changes", () => {
  const pager = new Pager(0), paged = range(0, 200).map((n) => pager.keep(shade(n)));
  const first = paged[0].data;
  paged.forEach((image, n) => assert.deepEqual({ ...image }, shade(n)));
  assert.notEqual(paged[0].data, first);
  for (const image of paged) image.data[1] = 77;
  paged.forEach(({ data }, n) => assert.deepEqual([data[0], data[1]], [n, 77]));
});

test("a paged clip is cut out as one in memory is, watermark and all", () => {
  const frameAt = (t) => {
    const frame = createBitmap(64, 64, [255, 0, 255]);
    paste(frame, createBitmap(14, 24, [30, 120, 40]), { x: 20 + t % 8, y: 20 });
    return paste(frame, createBitmap(10, 3, [250, 250, 250]), { x: 50, y: 58 });
  };
  const pager = new Pager(0), times = range(0, 90), hints = { blurred: true };
  const paged = cutOut(times.map((t) => pager.keep(frameAt(t))), hints);
  cutOut(times.map(frameAt), hints).forEach((cutout, t) => assert.ok(sameBitmap(paged[t], cutout)));
  assert.ok(paged.every(({ data }) => !data[4 * (59 * 64 + 55) + 3]));
});
