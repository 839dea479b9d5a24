import { z } from "zod";
import { InputError } from "../../base/errors.ts";
import { readBytes } from "../../base/files/read.ts";
import { type Bitmap, zeroTransparent } from "../../image/bitmap.ts";
import { decodeImage } from "../../image/codec.ts";
import { decodeDataUrl, encodeDataUrl } from "../../image/data_url.ts";
import type { Gameplay } from "../gameplay/mod.ts";
import type { Raster } from "../raster/mod.ts";
import type { Step } from "../step.ts";
import { applyEdit, type Edited } from "./apply.ts";
import { anchor, carry } from "./carry.ts";
import { describeEdit, type Edit, editSchema, mapPictures, picturesOf, trimmed } from "./schema.ts";

export { anchor, type Edited };
export { difference, mergeEdits, type Reworked } from "./difference.ts";
export * from "./schema.ts";

/** Frames after a list of edits. */
export interface Editing {
  readonly edited: Edited;
  /** The edits as a recipe keeps them: those that applied, with their pictures inside them. */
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
  return { ...raster, origins: raster.frames.map((_, i) => i) };
}

/**
 * Applies edits in turn. A new one that does not fit is an `InputError`. One that was made on other
 * frames applies as far as it still makes sense, and a note names the rest.
 */
export async function applyEdits(edited: Edited, given: readonly Edit[]): Promise<Editing> {
  const edits: Edit[] = [];
  const notes: string[] = [];
  const lostParts: string[] = [];
  for (const edit of given) {
    const { kept, lost } = edit.on ? carry(edit, edited) : { kept: trimmed(edit), lost: undefined };
    if (lost) lostParts.push(describeEdit(lost));
    if (!kept) continue;
    const pictures = await readPictures(kept);
    try {
      const after = applyEdit(edited, kept, {
        picture: (source) => pictures.get(source)!.image,
        say: (note) => edit.on || notes.push(note),
      });
      edits.push(anchor(mapPictures(kept, (source) => pictures.get(source)!.url), edited));
      edited = after;
    } catch (error) {
      if (!edit.on || !(error instanceof InputError)) throw error;
      lostParts.push(describeEdit(kept));
    }
  }
  if (lostParts.length) {
    notes.push(
      `The frames have changed, so these edits were not carried over: ${lostParts.join("; ")}.`,
    );
  }
  return { edited, edits, notes };
}

async function readPictures(edit: Edit): Promise<Map<string, { image: Bitmap; url: string }>> {
  const pictures = picturesOf(edit).map(async (source) => {
    if (source.startsWith("data:")) {
      return [source, { image: await decodeDataUrl(source), url: source }] as const;
    }
    const image = zeroTransparent(await decodeImage(await readBytes(source, "picture"), source));
    return [source, { image, url: await encodeDataUrl(image) }] as const;
  });
  return new Map(await Promise.all(pictures));
}
