// A frame that an edit has dropped is still picked, so picking it again cannot bring it back.

import type { Run } from "../engine/results.ts";
import { type Edit, trimmed, unedited } from "../steps/edit/mod.ts";
import { indexOfId } from "../steps/motion/mod.ts";
import { append, identify } from "./edit.ts";

/** The clip frames that are picked, and that the edits have left out. */
export function droppedIn({ provenance: { picked, edited, baked } }: Run): number[] {
  // Baked edits no longer say which frame was which.
  if (baked) return [];
  const shown = new Set(edited.origins.map((origin) => picked[origin]));
  return [...new Set(picked)].filter((frame) => !shown.has(frame));
}

/** A run whose edits no longer drop a clip frame. All else that they do stays. */
export async function undrop(run: Run, frame: number): Promise<Run> {
  if (!droppedIn(run).includes(frame)) return run;
  const { recipe, provenance } = run, { picked, unedited: raster } = provenance;
  const edits = recipe.edits!.flatMap((edit, index) => {
    const spared = sparing(edit, (id) => picked[indexOfId(raster.ids, id)] === frame);
    return spared === edit ? edit : spared ? identify(spared, run, index) : [];
  });
  const before = { ...provenance, edited: unedited(raster) };
  return await append({ ...run, recipe: { ...recipe, edits: [] }, provenance: before }, edits);
}

/** An edit that keeps the frames with some ids, or nothing if it only dropped those. */
function sparing(edit: Edit, isMeant: (id: string) => boolean): Edit | undefined {
  const { on, id: _, ...parts } = edit, marks = Object.entries(on?.frames ?? {});
  const meant = marks.filter(([, { id }]) => isMeant(id)).map(([at]) => Number(at));
  const omitted = meant.filter((at) => edit.order && !edit.order.includes(at));
  if (!omitted.length && !meant.some((at) => edit.drop?.includes(at))) return edit;
  const rest = trimmed({ ...parts, drop: edit.drop?.filter((at) => !meant.includes(at)) });
  // An order takes a frame that it has no mark of for a new one, and finds it a place.
  const frames = Object.fromEntries(marks.filter(([at]) => !omitted.includes(Number(at))));
  return rest && { ...rest, on: { ...on, frames } };
}
