import assert from "node:assert/strict";
import { wear } from "../../../lib/apps/simulation/wear.ts";
import { range, sum } from "../../../lib/base/numbers.ts";
import { cutOut } from "../../../lib/vision/matte/cut_out.ts";
import { animate, importAnimation } from "../../../mod.ts";
import { spritePath } from "../../support/cli.ts";
import { pick } from "./clips.ts";

/** The project's fox at a gallop, in eight frames from the puppet. */
const GALLOP = `${import.meta.dirname}/gallop.png`;

/** The puppet's poses in a worn video, which shows pose `poseAt(t, poses)` in frame `t`. */
async function worn(name, action, count, poseAt, level = "melted") {
  const { frames: posed, selection } = await animate({ sprite: spritePath(name), action });
  const isGallop = name === "fox" && action === "runs";
  const { frames } = isGallop
    ? await importAnimation(GALLOP, { sheet_cell: "32" })
    : { frames: posed };
  const played = range(0, count).map((t) => frames[poseAt(t, frames.length)]);
  const options = { level, key: selection.key.color, side: 192, seed: 2 };
  return { poses: frames.length, video: cutOut(await wear(played, options), {}) };
}

Deno.test("a video that warps keeps its period, whole or not", async () => {
  for (const [period, level] of [[8, "melted"], [7.25, "hard"]]) {
    const poseAt = (t, poses) => Math.floor(t * poses / period) % poses;
    const { cycle } = pick((await worn("fox", "runs", 49, poseAt, level)).video);
    assert.ok(Math.abs(cycle.period - period) < 0.1, `${cycle.period} for ${period}`);
  }
});

Deno.test("a subject that only wavers before and after its action is not waited for", async () => {
  const poseAt = (t) => Math.min(4, Math.max(0, (t - 10) >> 1));
  const { picked, holds } = pick((await worn("slime", "hops", 49, poseAt)).video, {
    mode: "once",
  });
  assert.deepEqual([...new Set(picked.map(poseAt))], [0, 1, 2, 3, 4]);
  for (const rest of [0, 4]) {
    assert.ok(sum(holds.filter((_, i) => poseAt(picked[i]) === rest)) <= sum(holds) / 4);
  }
});
