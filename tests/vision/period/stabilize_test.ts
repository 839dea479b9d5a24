import assert from "node:assert/strict";
import { createBitmap } from "../../../lib/image/bitmap.ts";
import { stabilizer } from "../../../lib/vision/period/stabilize.ts";
import { filmed, walk, walker } from "../../steps/pick/clips.ts";

const GRID = { x: 0, y: 0, cell: 3, width: 32, height: 24 };
function stabilize(frames, grid, how, standing = undefined, cycle = { finding: "by-hand" }) {
  const footage = {
    frames,
    indices: frames.map((_, t) => t),
    previews: frames,
    scale: 1,
    cycle,
    standing,
  };
  return frames.map(stabilizer(footage, grid, how));
}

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

Deno.test("pos leaves a strike on the spot alone, though the body lunges and hops", () => {
  const frames = [walker(0), walker(0.25, { x: 9, y: -8, arm: [24, 0] }), walker(0)];
  const layouts = stabilize(filmed(frames), GRID, "pos", undefined, { finding: "once" });
  assert.deepEqual(layouts, [GRID, GRID, GRID]);
});

Deno.test("pos takes out the slide of a strike, and the height of a jump", () => {
  const steadied = (frames) =>
    stabilize(filmed(frames), GRID, "pos", undefined, { finding: "once" });
  const slides = [walker(0), walker(0.25, { x: 3, arm: [24, 0] }), walker(0, { x: 6 })];
  assert.deepEqual(steadied(slides).map(({ x }) => Math.round(x)), [0, 3, 6]);
  const jumps = [walker(0), walker(0, { y: -20 }), walker(0)];
  assert.deepEqual(steadied(jumps).map(({ y }) => y), [0, -20, 0]);
});

Deno.test("drift removes the travel of a loop and keeps its bounce", () => {
  const frames = filmed(walk(8, 20, (t) => ({ x: 2 * t, y: -Math.abs(t % 8 - 4) })));
  const layouts = stabilize(frames, GRID, "drift", undefined, {
    finding: "loop",
    start: 4,
    end: 12,
  });
  layouts.forEach(({ x, y }, t) => assert.ok(Math.hypot(x - layouts[0].x - 2 * t, y) < 0.01));
});
