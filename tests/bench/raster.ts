/** How much of known frames each raster recovers from simulated video: `deno task bench:raster`. */
import { cellMajority, plainShrink } from "../../lib/apps/simulation/plain_rasters.ts";
import { recovery } from "../../lib/apps/simulation/recovery.ts";
import { WEAR } from "../../lib/apps/simulation/wear.ts";
import { mean } from "../../lib/base/numbers.ts";
import { wornClip } from "../support/worn.ts";

const RASTERS = {
  "plain shrink": (clip) => clip.frames.map((frame) => plainShrink(frame, clip)),
  "per-cell majority": (clip) => clip.frames.map((frame) => cellMajority(frame, clip)),
  "spritereel, with the sprite": (clip) => clip.raster(),
  "spritereel, without it": (clip) => clip.rasterWithoutSprite(),
};
const percent = (values) => `${(100 * mean(values)).toFixed(1)}%`;

const table = {};
for (const level of Object.keys(WEAR)) {
  const clips = [];
  for (const name of ["knight", "slime", "fox", "witch"]) {
    for (const action of ["idles", "runs", "hops", "explodes"]) {
      clips.push(await wornClip(name, action, level, { seed: clips.length + 1 }));
    }
  }
  for (const [method, raster] of Object.entries(RASTERS)) {
    const results = clips.map((clip) => recovery(raster(clip), clip.truth));
    (table[method] ??= {})[`${level}: pixels, steady`] = ["pixels", "steady"]
      .map((measure) => percent(results.map((result) => result[measure]))).join(", ");
  }
}
console.table(table);
