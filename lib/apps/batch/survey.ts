import { join } from "node:path";
import pLimit from "p-limit";
import { messageOf } from "../../base/errors.ts";
import { FILES_AT_ONCE } from "../../base/files/write.ts";
import { comfyOf, type RunOptions } from "../../comfy/server.ts";
import { follows, isByHand, type Reader } from "../../document/character.ts";
import { missingFiles } from "../../document/checkout.ts";
import { RECEIPT } from "../../document/document.ts";
import { findRun, heldIn, type RunFolder } from "../../document/open_run.ts";
import { checkRunFolder } from "../../document/save.ts";
import { withHeld } from "../../engine/held.ts";
import { serverSteps, videoJobs } from "../../engine/jobs.ts";
import { describePlan, type Plan, planOf } from "../../engine/plan.ts";
import type { Recipe } from "../../recipe/schema.ts";
import { sourceOf } from "../../steps/motion/mod.ts";
import { foreseeParked } from "../foresee.ts";
import { followingSprite } from "./follow.ts";
import type { CastItem, Model } from "./items.ts";
import { lookKey, readLook, withLook } from "./look.ts";
import { type Standing, standingOf } from "./receipt.ts";

/** How a batch runs. */
export interface BatchRun extends RunOptions {
  /** Set if the user named no server, so that `server` is only for items that name their motion. */
  readonly isUnnamed?: boolean;
  /** Make new videos of a sprite that has changed a little, where the old ones would follow it. */
  readonly newVideos?: boolean;
  /** The manifest's file, by which the workbench finds it again. */
  readonly manifest?: string;
}

/** What a batch has left to do. */
export interface Survey {
  readonly todo: readonly (Standing & { readonly item: CastItem })[];
  /** Mirrors and variants to make, each after the item that it is made from. */
  readonly toDerive: readonly CastItem[];
  /** Items that are current, but some of whose files must be written again. */
  readonly toMend: readonly CastItem[];
  /** Items whose saved result is whole and current. */
  readonly kept: readonly CastItem[];
  /** Items that cannot be made, such as those of a missing sprite, and why. */
  readonly failed: ReadonlyMap<CastItem, string>;
  readonly notes: readonly string[];
  readonly plan: Plan;
  /** The options under which the folders of `todo` answer for their own jobs. */
  readonly run: RunOptions;
  /** Gives a folder as the survey found it. */
  readonly read: Reader;
}

/** Compares the items with what `root` holds. It changes nothing and contacts no server. */
export async function survey(
  items: readonly CastItem[],
  root: string,
  given: BatchRun,
): Promise<Survey> {
  const folders = new Map<string, Promise<RunFolder>>(), looks = new Map<Model, Promise<string>>();
  const read: Reader = (home) => folders.getOrInsertComputed(home, findRun);
  const todo: Survey["todo"][number][] = [], toDerive: CastItem[] = [], toMend: CastItem[] = [];
  const kept: CastItem[] = [], failed = new Map<CastItem, string>(), stayed: string[] = [];
  const followed: string[] = [];
  const usual = comfyOf(given) && !given.isUnnamed ? "wan" : "puppet";

  // Items are read at once, but must be listed in the manifest's order. So this only decides where an
  // item goes, and returns the function that puts it there.
  const placeOf = async (item: CastItem): Promise<() => unknown> => {
    given.signal?.throwIfAborted();
    const home = join(root, item.folder), { model, derived } = item;
    const base = derived && items.find(({ folder }) => folder === derived.from)!;
    if (base && failed.has(base)) return () => failed.set(item, baseFailed(base.folder));
    const found = await read(home), { doc } = found;
    const standing = derived
      ? undefined
      : await standingOf(item.recipe, await looks.getOrInsertComputed(model, lookKey), doc, usual);
    // An item that follows its sprite has a skin that the manifest does not give it.
    const follower = !!doc.head && !!doc.baseOf(doc.head).recipe.skin && !standing?.recipe.skin;
    const isBaseRemade = todo.some((one) => one.item === base) || toDerive.includes(base!);
    const isCurrent = standing
      ? standing.isCurrent && !(follower && given.newVideos)
      : !isBaseRemade && await follows(root, item, read);
    const missing = isCurrent ? await missingFiles(found) : undefined;
    // A clip that is made here is made again. One that a server made is not bought for its files' sake.
    const lacksClip = missing === "clip" && !!standing && !serverSteps(standing.recipe).length;
    if (standing?.keepsPuppet) stayed.push(item.folder);
    if (isCurrent && !lacksClip) return () => (missing === "files" ? toMend : kept).push(item);
    // What fails here would stop the plan, and is better known before hours of work.
    await checkRunFolder(home, { recipe: { ...standing?.recipe ?? item.recipe, export: [] } }, [
      RECEIPT,
    ]);
    if (!standing) return () => toDerive.push(item);
    await readLook(model, root);
    await videoJobs(standing.recipe, given);
    await sourceOf(standing.recipe).check?.(standing.recipe);
    const following = !given.newVideos && await followingSprite(standing.recipe, doc, given);
    if (following) followed.push(item.folder);
    return () => todo.push({ ...standing, item, ...following && { recipe: following } });
  };
  const depthOf = ({ derived }: CastItem): number =>
    derived ? 1 + depthOf(items.find(({ folder }) => folder === derived.from)!) : 0;
  const levels = [...Map.groupBy(items, depthOf)].sort(([a], [b]) => a - b);
  for (const [, level] of levels) {
    const places = await pLimit(FILES_AT_ONCE).map(
      level,
      (item) => placeOf(item).catch((error) => () => failed.set(item, messageOf(error))),
    );
    given.signal?.throwIfAborted();
    for (const place of places) place();
  }
  const docs = await Promise.all(
    todo.map(async ({ item }) => (await read(join(root, item.folder))).doc),
  );
  const run = withHeld(given, (await Promise.all(docs.map(heldIn))).flat());
  const noteOn = (folders: string[], words: string): string[] =>
    folders.length ? [`These ${words}: ${folders.sort().join(", ")}.`] : [];
  const notes = [
    ...noteOn(
      stayed,
      "were worked on with the puppet's motion, and keep it unless you add --motion wan",
    ),
    ...noteOn(
      followed,
      "keep their videos, and follow the changed sprite as a skin. For new videos, add --new-videos",
    ),
    ...todo.filter(({ own }) => own.length).map(({ item, own }) =>
      `${item.folder} keeps what was set in its folder: ${own.join(", ")}.`
    ),
  ];
  const plan = await planOf(todo.map(({ recipe }) => recipe), run);
  return { todo, toDerive, toMend, kept, failed, notes, plan, run, read };
}

/** Why a mirror or a variant has no result. */
export function baseFailed(from: string): string {
  return `It is made from ${from}, which failed.`;
}

/** What to tell of an item whose manifest overrules options that were set in its folder. */
export function overruledNotes({ overruled }: Standing): string[] {
  return overruled.length
    ? [`The manifest now sets ${overruled.join(", ")}, in place of what was set in the folder.`]
    : [];
}

/** What making the items would do to the hand work in their folders. It sends no job. */
export async function warningsOf({ todo, run, read }: Survey, root: string): Promise<string[]> {
  const warnings: string[] = [];
  for (const standing of todo) {
    const { item } = standing, { doc } = await read(join(root, item.folder));
    const recipe: Recipe = withLook(item, standing.recipe, await readLook(item.model, root));
    const notes = [...overruledNotes(standing), ...await foreseeParked(doc, recipe, run, isByHand)];
    warnings.push(...notes.map((note) => `${item.folder}: ${note}`));
  }
  return warnings;
}

/** A survey in a few lines. */
export function describeSurvey({ plan, toDerive, toMend, kept, failed, notes }: Survey): string {
  return [
    ...plan.animations
      ? [describePlan(plan)]
      : toDerive.length || toMend.length
      ? []
      : ["Nothing to make."],
    ...toDerive.length ? [`Mirrors and variants, which need no job: ${toDerive.length}.`] : [],
    ...toMend.length ? [`With missing or damaged files, which need no job: ${toMend.length}.`] : [],
    ...kept.length ? [`Up to date, and kept: ${kept.length}.`] : [],
    ...notes,
    ...[...failed].map(([{ folder }, error]) => `Cannot make ${folder}: ${error}`),
  ].join("\n");
}
