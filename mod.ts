/**
 * One game sprite and one sentence in, a pixel-exact, game-ready animation out.
 *
 * `animate()` runs the chain. The five steps it calls are exported too, and every result shows
 * itself as the last value of a notebook cell.
 *
 * @module
 */

import "./lib/display/register.ts";
// An older Deno stops at the next line before any check can run, and prints it with its comment.
import defer * as kernel from "./lib/display/kernel.ts"; // spritereel needs Deno 2.8 or later

kernel.joinKernel();

// The chain, whole and step by step
export { animate } from "./lib/document/open_run.ts";
export {
  makeClip,
  pickFrames,
  rasterize,
  readClip,
  readSheet,
  readSprite,
  redraw,
  startImage,
} from "./lib/engine/steps.ts";
export type { Bitmap } from "./lib/image/bitmap.ts";
export type { Sprite } from "./lib/steps/sprite/sprite.ts";
export type { Animation, Clip, Run, Selection, StartImage } from "./lib/engine/results.ts";
export type { Reel } from "./lib/image/reel.ts";

// Corrections and takes
export { edit, undo } from "./lib/document/edit.ts";
export { repair } from "./lib/apps/repair/repair.ts";
export { openRun } from "./lib/document/open_run.ts";
export { history, restore } from "./lib/document/history.ts";
export { workbench } from "./lib/display/workbench/workbench.ts";
export type { Workbench } from "./lib/display/workbench/workbench.ts";
export type { EditInput as Edit } from "./lib/steps/edit/mod.ts";

// Recipes and results on disk
export { readRecipe } from "./lib/document/open_run.ts";
export { saveRecipe } from "./lib/recipe/recipe.ts";
export { exportAnimations, save } from "./lib/document/save.ts";
export { importAnimation } from "./lib/apps/open_animation.ts";
export { animateRows } from "./lib/apps/sheets/rows.ts";
export { saveTemplate, sheetTemplate } from "./lib/apps/sheets/template.ts";
export { sequence } from "./lib/apps/sequence.ts";
export { batch } from "./lib/apps/batch/batch.ts";
export type { Recipe, RecipeInput } from "./lib/recipe/schema.ts";
export type { Manifest } from "./lib/apps/batch/manifest.ts";

// Stills
export { pixelate } from "./lib/steps/sprite/pixelate.ts";
export { drawScene, drawSprite, drawTile } from "./lib/apps/stills/draw.ts";
export { turn } from "./lib/apps/turn/turn.ts";
export { saveRig } from "./lib/apps/rig.ts";
export { saveTurn } from "./lib/apps/turn/save.ts";
export { saveStill } from "./lib/apps/stills/save.ts";

// Tile sets and maps
export { tileset } from "./lib/apps/tiles/tileset.ts";
export { tileMap } from "./lib/apps/tiles/map.ts";
export { saveMap, saveTileset } from "./lib/apps/tiles/store.ts";

// The lab
export { scoreFrames } from "./lib/steps/verdict/score.ts";
export { planSweep, sweep } from "./lib/apps/sweep/sweep.ts";
export { compare } from "./lib/apps/compare/compare.ts";
export { study } from "./lib/apps/study/study.ts";
export { simulateVideo } from "./lib/apps/simulation/simulate.ts";
export { rasterLadder } from "./lib/apps/study/ladder.ts";
export { recovery } from "./lib/apps/simulation/recovery.ts";
export { views } from "./lib/display/views.ts";
export type { Score } from "./lib/steps/verdict/score.ts";

// Servers, progress and errors
export { connect } from "./lib/comfy/connect.ts";
export { checkServer } from "./lib/apps/check.ts";
export { serverFromEnv } from "./lib/commands/environment.ts";
export { InputError, ServerError, SpritereelError } from "./lib/base/errors.ts";
export type { RunOptions, Server } from "./lib/comfy/server.ts";
export type { Progress } from "./lib/base/progress.ts";
