// What items must agree in is settled between their making and their saving. It is done with edits,
// so each recipe still repeats its item and no server job is needed.

import { join } from "node:path";
import { BATCH } from "../../document/character.ts";
import { edit } from "../../document/edit.ts";
import { openRun } from "../../document/open_run.ts";
import type { Animation } from "../../engine/results.ts";
import { colorsOf, packColor, packedPixels, unpackColor } from "../../image/bitmap.ts";
import { type Rgb, toHex, uniqueColors } from "../../image/color.ts";
import { VECTORS } from "../../image/direction.ts";
import type { Reel } from "../../image/reel.ts";
import { applyEdits, unedited } from "../../steps/edit/mod.ts";
import { chooseColors } from "../../vision/raster/limit_colors.ts";
import { recoloring } from "../../vision/raster/recolor.ts";
import { type Facing, seenAlike, stepWith } from "./in_step.ts";
import type { CastItem } from "./items.ts";
import { type Look, wearsLook } from "./look.ts";

/** Fresh animations by their item, in the order of the manifest. */
type Fresh = Map<CastItem, Animation>;

/** Items with the same key are matched with each other, so each waits for the rest. */
export function groupOf({ model, facing, folder }: CastItem): string {
  if (model.recipe.colors) return model.folder;
  return facing ? `${model.folder} ${facing.of}` : folder;
}

/** Matches the fresh items of one group with each other, and with its `kept` ones, which stay. */
export async function match(
  given: Fresh,
  kept: readonly CastItem[],
  root: string,
  look?: Look,
): Promise<Fresh> {
  const fresh = new Map(given), finished = new Map<CastItem, KeptReel>();
  for (const item of kept) finished.set(item, await beforeHandWork(item, root));
  await putInStep(fresh, finished);
  await capColors(fresh, finished, look);
  return fresh;
}

type KeptReel = Omit<Facing, "direction">;

async function beforeHandWork({ folder, recipe }: CastItem, root: string): Promise<KeptReel> {
  const { provenance, recipe: { edits = [] } } = await openRun(join(root, folder));
  const ours = edits.filter(({ id }, i) =>
    i >= (provenance.baked ?? 0) && (id ? id === BATCH : i < (recipe.edits?.length ?? 0))
  );
  const { edited } = await applyEdits(unedited(provenance.unedited), ours);
  return { reel: edited, posed: provenance.motion === "puppet" };
}

async function putInStep(fresh: Fresh, finished: ReadonlyMap<CastItem, KeptReel>): Promise<void> {
  const facingOf = (item: CastItem): Facing => {
    const reel = fresh.get(item), { direction } = item.facing!;
    if (!reel) return { ...finished.get(item)!, direction };
    return { reel, direction, posed: reel.provenance.motion === "puppet" };
  };
  // The direction with the most frames leads, so that none is dropped. A side shows a stride best.
  const merit = (item: CastItem): number =>
    2 * fresh.get(item)!.frames.length + Math.abs(VECTORS[item.facing!.direction].x);
  const turning = [...fresh.keys()].filter(({ facing }) => facing).sort((a, b) =>
    merit(b) - merit(a)
  );
  const settled = [...finished.keys()];
  for (const item of turning) {
    const own = facingOf(item);
    const leads = settled.filter(({ facing }) => facing?.of === item.facing!.of).map(facingOf);
    const lead = leads.find(({ direction }) => seenAlike(direction, own.direction)) ?? leads.at(0);
    // The rows of a sheet are drawn in step.
    const isDrawnSo = item.recipe.sheet_row !== undefined &&
      lead?.reel.frames.length === own.reel.frames.length;
    const edits = lead && !isDrawnSo ? stepWith(lead, own) : [];
    if (edits.length) {
      fresh.set(item, await edit(fresh.get(item)!, ...edits.map((one) => ({ ...one, id: BATCH }))));
    }
    settled.push(item);
  }
}

/** Each run keeps to `colors` by itself, but the effects of several may add up to more. */
async function capColors(
  fresh: Fresh,
  finished: ReadonlyMap<CastItem, KeptReel>,
  look?: Look,
): Promise<void> {
  const items = [...fresh.keys()], most = items[0]?.model.recipe.colors;
  if (!most) return;
  const taken = uniqueColors([
    ...items.some(wearsLook) && look?.palette || [],
    ...colorsOf(...[...finished.values()].flatMap(({ reel }) => reel.frames)),
  ]);
  const shared = chooseColors([...fresh.values()].flatMap(({ frames }) => frames), most, taken);
  for (const [item, animation] of fresh) {
    const { palette } = item.recipe;
    const allowed = Array.isArray(palette) && new Set(palette.map(packColor));
    const own = shared.filter((color) => !allowed || allowed.has(packColor(color)));
    const recolor = own.length ? swapsInto(own, animation) : {};
    if (Object.keys(recolor).length) fresh.set(item, await edit(animation, { recolor, id: BATCH }));
  }
}

function swapsInto(palette: readonly Rgb[], { frames }: Reel): Record<string, string> {
  const repaint = recoloring(frames, palette), swaps = new Map<number, number>();
  for (const frame of frames) {
    const after = packedPixels(repaint(frame));
    packedPixels(frame).forEach((word, i) => word === after[i] || swaps.set(word, after[i]));
  }
  return Object.fromEntries([...swaps].map((pair) => pair.map((word) => toHex(unpackColor(word)))));
}
