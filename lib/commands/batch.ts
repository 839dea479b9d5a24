import { join, parse } from "node:path";
import { runBatch } from "../apps/batch/batch.ts";
import { readItems } from "../apps/batch/items.ts";
import { type BatchRecord, summaryOf } from "../apps/batch/result.ts";
import { describeSurvey, type Survey, survey, warningsOf } from "../apps/batch/survey.ts";
import type { Plan } from "../engine/plan.ts";
import { recipeSchema } from "../recipe/schema.ts";
import { command, literal, optional, toggle, without } from "./command.ts";
import { PUPPET_NOTICE, runOptionsFor } from "./recipes.ts";

/** What tells one item from another has no flag. */
const MANIFEST_ONLY = [
  "version",
  "sprite",
  "action",
  "preset",
  "video",
  "name",
  "description",
  "sheet",
  "rows",
  "figures",
  "cuts",
  "sheet_row",
  "effect",
  "direction",
  "skin",
  "closed_eyes",
  "open_mouth",
  "points",
];

export const batchCommand = command({
  description: "Make every character's animations from a manifest; run it again to resume",
  args: {
    manifest: literal("file", "A JSON file of characters and actions"),
    out: optional("dir", "Folder for the results", "out/NAME"),
    dry_run: toggle("Contact nothing; print what is left to do", "--plan"),
    new_videos: toggle(
      "Make new videos of a sprite that has changed a little, and do not follow it as a skin",
    ),
  },
  positional: ["manifest"],
  recipe: without(recipeSchema.shape, MANIFEST_ONLY),
  paths: { manifest: "manifest", out: "written" },
  async plan({ manifest, out, dry_run, new_videos, options }, context) {
    out ??= await context.paths.locate(join("out", parse(manifest).name), "written");
    const items = await readItems(manifest, options, out),
      recipes = items.map(({ recipe }) => recipe);
    await context.paths.argument([...new Set(recipes.flatMap(({ video }) => video ?? []))], "clip");
    // Some items may go to the usual address, but only a named server makes Wan the default.
    const { server } = runOptionsFor(recipes, { ...context, say() {} });
    const run = { ...context, server, isUnnamed: !context.server, newVideos: new_videos, manifest };
    const tellOfPuppet = (folders: string[]): void => {
      const isUnasked = items.some(({ folder, recipe }) =>
        !recipe.motion && folders.includes(folder)
      );
      if (isUnasked && !context.server) context.say(PUPPET_NOTICE);
    };
    if (dry_run) {
      const found = await survey(items, out, run), warnings = await warningsOf(found, out);
      tellOfPuppet(
        found.todo.flatMap(({ item, recipe }) => recipe.motion === "puppet" ? item.folder : []),
      );
      const text = [describeSurvey(found), ...warnings].join("\n");
      return { text, data: { ...planRecord(found), warnings }, ok: !found.failed.size };
    }
    return async () => {
      const { record } = await runBatch(items, out, run);
      tellOfPuppet(
        record.items.flatMap((item) =>
          item.status === "made" && item.motion === "puppet" ? item.folder : []
        ),
      );
      const end = `${summaryOf(record)}. Open ${join(context.paths.shown(out), "gallery.html")}`;
      return { text: [...linesOf(record), end].join("\n"), data: record, ok: record.ok };
    };
  },
});

/** What a dry run finds. Items are named by their folders. */
export interface BatchPlan extends Plan {
  readonly todo: readonly string[];
  readonly kept: readonly string[];
  readonly failed: readonly { readonly folder: string; readonly error: string }[];
}

function planRecord({ plan, todo, toDerive, toMend, kept, failed }: Survey): BatchPlan {
  return {
    ...plan,
    todo: [...todo.map(({ item }) => item), ...toMend, ...toDerive].map(({ folder }) => folder),
    kept: kept.map(({ folder }) => folder),
    failed: [...failed].map(([{ folder }, error]) => ({ folder, error })),
  };
}

function linesOf({ items, exports }: BatchRecord): string[] {
  const line = (head: string, rest: string): string => head.padEnd(12) + rest;
  return [
    ...items.map((item) =>
      item.status === "failed"
        ? line("failed", `${item.folder}: ${item.error}`)
        : line(`${item.score.toFixed(2)} ${item.verdict}`, item.folder)
    ),
    ...exports.map(({ folder, error }) =>
      error ? line("failed", `${folder}: ${error}`) : line("exported", folder)
    ),
  ];
}
