// The drafts that the page keeps in a run's document, and what using one means for the recipe.

import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import type { RunDocument } from "../../document/document.ts";
import { draftsIn } from "../../document/drafts.ts";
import { keyframesSchema } from "../../puppet/keyframes/format.ts";
import { pointsField, rigFileSchema } from "../../puppet/parts/format.ts";
import { setByPreset } from "../../recipe/presets.ts";
import type { Recipe } from "../../recipe/schema.ts";
import type { Changes } from "./controls.ts";

/** A picture, never a path: the workbench opens no file outside the run. */
export const pictureField = z.string().startsWith(
  "data:",
  "must be the picture itself, not a path",
);

/** A rig that is being edited: painted parts, and the points that were moved since. */
export const rigEditSchema = z.object({
  parts: rigFileSchema.optional(),
  points: pointsField.optional(),
});

const DRAFTS = {
  rig: rigEditSchema,
  guide: keyframesSchema,
  poses: z.array(pictureField),
  repair: z.object({
    frame: z.int().min(0),
    /** The marked pixels, each as `y * width + x`. */
    marks: z.array(z.int().min(0)),
    width: z.int(),
    candidates: z.number(),
    denoise: z.number(),
    seed: z.number(),
  }),
};

/** Work that is saved, but that the run's frames do not show yet. */
export type Drafts = { readonly [Name in keyof typeof DRAFTS]?: z.output<typeof DRAFTS[Name]> };

/** Changes to drafts. `null` removes one. */
export type DraftChanges = { readonly [Name in keyof Drafts]?: Drafts[Name] | null };

export const draftChangesSchema = z.strictObject(
  Object.fromEntries(Object.entries(DRAFTS).map(([name, one]) => [name, one.nullish()])),
);

/** A document's drafts, but for any that are damaged. */
export function checkedDrafts(doc: RunDocument): Drafts {
  const stored = draftsIn(doc);
  return Object.fromEntries(
    Object.entries(DRAFTS).flatMap(([name, schema]) => {
      const { data } = schema.safeParse(stored[name]);
      return data ? [[name, data]] : [];
    }),
  );
}

/**
 * Removes the drafts that became these options. The user may paint on while a job runs, so a draft
 * that is no longer as it was when the job was `asked` for stays.
 */
export function usedUp(changes: Changes, now: Drafts, asked: Drafts): DraftChanges {
  const guide = keyframesSchema.safeParse(changes.guide).data;
  return {
    ..."parts" in changes && isDeepStrictEqual(now.rig, asked.rig) && { rig: null },
    ...isDeepStrictEqual(guide, now.guide) && { guide: null },
    ..."to" in changes && isDeepStrictEqual(changes.to ?? [], now.poses) && { poses: null },
  };
}

/** With a new guide or key poses, the options that were chosen for the earlier motion give way. */
export function withImplied(changes: Changes, recipe: Recipe, waiting: Changes = {}): Changes {
  const unset = (...keys: string[]): Changes =>
    Object.fromEntries(
      keys.filter((key) => waiting[key] ?? recipe[key as keyof Recipe]).map((key) => [key, null]),
    );
  if (changes.to) return { ...unset("guide", "polish", "pick"), motion: "wan", ...changes };
  const guide = keyframesSchema.safeParse(changes.guide).data;
  if (!guide) return changes;
  const preset = setByPreset(new Map(Object.entries(recipe)));
  return {
    ...unset("to", "polish", "pick", "mode", ...preset.filter((key) => key === "fps")),
    // The puppet's frames cost nothing, so none is thinned out.
    ...(changes.motion ?? waiting.motion ?? recipe.motion) === "puppet" && { frames: guide.length },
    ...changes,
  };
}
