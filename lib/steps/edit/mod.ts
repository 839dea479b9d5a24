import { z } from "zod";
import { digest } from "../../base/digest.ts";
import { InputError } from "../../base/errors.ts";
import { readBytes } from "../../base/files/read.ts";
import { type Bitmap, zeroTransparent } from "../../image/bitmap.ts";
import { decodeImage } from "../../image/codec.ts";
import { decodeDataUrl, encodeDataUrl } from "../../image/data_url.ts";
import { maskOf } from "../../image/mask.ts";
import { paintedOver, readPainting } from "../dress/mod.ts";
import type { Gameplay } from "../gameplay/mod.ts";
import type { Raster } from "../raster/mod.ts";
import type { Step } from "../step.ts";
import { applyEdit, type Edited } from "./apply.ts";
import { anchor, type Carried, carry } from "./carry.ts";
import { describeEdit, type Edit, editSchema, mapPictures, picturesOf, trimmed } from "./schema.ts";

export { anchor, type Edited };
export { difference, type Reworked } from "./difference.ts";
export { changedDots, dotsOf } from "./dots.ts";
export * from "./schema.ts";

/** Frames after a list of edits. */
export interface Editing {
  readonly edited: Edited;
  /** The edits as a recipe keeps them: with their pictures, and the frames that they were made on. */
  readonly edits: Edit[];
  readonly notes: string[];
}

const own = {
  edits: z.array(editSchema, "must be a list of edits").optional().meta({
    description: "Corrections to the finished frames",
    stored: true,
  }),
};

/** Applies a person's corrections to the finished frames. */
export const editStep: Step<{ gameplay: Gameplay }, Editing, typeof own, Record<never, never>> = {
  name: "edit",
  call: "rasterize",
  makes: "editing",
  options: own,
  reads: {},
  run: ({ gameplay }, { edits = [] }) => applyEdits(unedited(gameplay.raster), edits),
  settles: ({ edits }, asked) => asked.edits ? { edits } : {},
};

/** A raster before its first edit. */
export function unedited(raster: Raster): Edited {
  const stanceOf = (frame: Bitmap): string =>
    digest(`${frame.width}`, maskOf(frame).data).slice(0, 8);
  const { frames } = raster;
  return { ...raster, origins: [...frames.keys()], stances: frames.map(stanceOf), outcomes: [] };
}

/**
 * Applies edits in turn. A new one that does not fit is an `InputError`. One that was made earlier
 * applies as far as it fits, and the rest of it is parked.
 */
export async function applyEdits(edited: Edited, given: readonly Edit[]): Promise<Editing> {
  const edits: Edit[] = [], notes: string[] = [];
  for (const one of given) {
    const edit = await withPictures(one, edited), { on, id: _, ...parts } = edit;
    let outcome: Carried = on ? await carry(edit, edited) : { applied: trimmed(parts) };
    let after = edited;
    try {
      if (outcome.applied) {
        const { skin_of } = outcome.applied, names = picturesOf(one);
        const urls = [...picturesOf(outcome.applied), ...skin_of ? [skin_of] : []];
        const images = await Promise.all(urls.map(decodeDataUrl));
        after = applyEdit(edited, outcome.applied, {
          picture: (url) => ({ image: images[urls.indexOf(url)], name: names[urls.indexOf(url)] }),
          say: (note) => on || notes.push(note),
        });
      }
    } catch (error) {
      if (!on || !(error instanceof InputError)) throw error;
      outcome = { parked: parts };
    }
    edits.push(on?.subject || outcome.parked ? edit : await anchor(edit, edited));
    edited = { ...after, outcomes: [...edited.outcomes, outcome] };
  }
  return { edited, edits, notes };
}

/** What is parked of each edit, in a few words. */
export function parkedIn({ outcomes }: Edited): string[] {
  return outcomes.flatMap(({ parked }) => parked ? describeEdit(parked) : []);
}

/** The edits as they applied, with frames counted as they were then. */
export function appliedIn({ outcomes }: Edited): Edit[] {
  return outcomes.flatMap(({ applied }) => applied ?? []);
}

/** An edit that holds its pictures themselves, and names no file. */
async function withPictures(given: Edit, edited: Edited): Promise<Edit> {
  const urls = new Map<string, string>();
  for (const path of picturesOf(given).filter((source) => !source.startsWith("data:"))) {
    const image = path === given.skin
      ? await readPainting(path, edited)
      : zeroTransparent(await decodeImage(await readBytes(path, "picture"), path));
    urls.set(path, await encodeDataUrl(image));
  }
  const edit = mapPictures(given, (source) => urls.get(source) ?? source);
  if (!edit.skin || edit.skin_of) return edit;
  // With what it was painted over, a skin does not undo a later retouch of the sprite.
  const from = paintedOver(
    edited,
    await decodeDataUrl(edit.skin),
    urls.size ? given.skin! : "The skin",
  );
  return { ...edit, skin_of: await encodeDataUrl(from) };
}
