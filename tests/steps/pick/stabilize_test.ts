import assert from "node:assert/strict";
import { createBitmap } from "../../../lib/image/bitmap.ts";
import { stabilizer } from "../../../lib/steps/pick/stabilize.ts";
import { filmed, walker } from "./clips.ts";

const GRID = { x: 0, y: 0, cell: 3, width: 32, height: 24 };
const stabilize = (frames, ...rest) => frames.map(stabilizer(frames, ...rest));

Deno.test("the grid follows the trunk, and not an arm that extends", () => {
  const frames = [
    walker(0),
    walker(0.25, { arm: [30, 0] }),
    walker(0, { x: 7, y: -4, arm: [20, 0] }),
  ];
  const places = stabilize(filmed(frames), GRID, "pos").map(({ x, y }) => [Math.round(x), y]);
  assert.deepEqual(places, [[0, 0], [0, 0], [7, -4]]);
});

Deno.test("scale follows a zoom, and not a raised arm", () => {
  const frames = [walker(0), walker(0, { arm: [0, 28] }), walker(0, { zoom: 1.25 })];
  const cells = stabilize(frames, GRID, "scale", walker(0)).map(({ cell }) => cell);
  assert.deepEqual(cells, [3, 3, 3.75]);
});

Deno.test("an empty frame keeps the grid", () => {
  assert.equal(stabilize([walker(0), createBitmap(96, 72)], GRID, "scale")[1], GRID);
});
