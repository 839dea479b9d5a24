// A run in memory, and the same run as a revision of a document.
import { join, relative, sep } from "node:path";
import config from "../../deno.json" with { type: "json" };
import { digest } from "../base/digest.ts";
import { InputError } from "../base/errors.ts";
import { staysInside } from "../base/files/ledger.ts";
import { createMemo } from "../base/memo.ts";
import { parseOptions, tidyKeys } from "../base/options/parse.ts";
import { showable } from "../base/showable.ts";
import { brokenLimitNotes } from "../engine/broken_limits.ts";
import type { Run, Stored } from "../engine/results.ts";
import type { Bitmap } from "../image/bitmap.ts";
import { decodeImage, encodePng } from "../image/codec.ts";
import { row, splitRow } from "../image/geometry.ts";
import { TRACKS } from "../image/layers.ts";
import { mapPaths, parseRecipe } from "../recipe/recipe.ts";
import { PATH_OPTIONS, type Recipe, type RecipeInput, recipeSchema } from "../recipe/schema.ts";
import { SHEET_OPTIONS } from "../recipe/sheet_options.ts";
import {
  applyEdits,
  type Edit,
  type Edited,
  editSchema,
  picturesOf,
  unedited,
} from "../steps/edit/mod.ts";
import { judge, type Provenance } from "../steps/verdict/mod.ts";
import {
  type Base,
  DOCUMENT,
  keyOf,
  OBJECTS,
  type Revision,
  type RunDocument,
  type StoredRaster,
} from "./document.ts";

/** A run that was read from its folder. */
export type OpenedRun = Run & { readonly stored: Stored };

/** Options that only say where a run's files are, or what they are called. */
const INCIDENTAL = new Set<string>([
  ...PATH_OPTIONS,
  ...Object.keys(SHEET_OPTIONS),
  ...["version", "sent", "export", "name", "edits"],
]);

/** The options that decide what a run shows, in one order. */
export function settingsOf(recipe: RecipeInput): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(recipe)
      // A rig or a guide may be written out in place of a path.
      .filter(([key, value]) =>
        !INCIDENTAL.has(key) || ["parts", "guide"].includes(key) && typeof value === "object"
      )
      .filter(([, value]) => value !== undefined).sort(([a], [b]) => a < b ? -1 : 1),
  );
}

/** A hash of a picture's pixels. */
export function pictureHash({ width, data }: Bitmap): string {
  return digest(`${width}`, data).slice(0, 16);
}

/** Equal for two runs that show the same and were made alike, wherever and whenever. */
export function identityOf({ recipe, provenance }: Run): string {
  const { frames, subject, durations, pivots, loop, events, offsets } = provenance.unedited;
  return keyOf([
    [frames.map(pictureHash), subject, durations, pivots, loop, events ?? [], offsets],
    settingsOf(recipe),
    recipe.edits?.map(editKey) ?? [],
  ]);
}

/** An edit's key in a document, whichever order its parts were written in. */
export function editKey(edit: Edit): string {
  return keyOf(Object.entries(edit).filter(([, part]) => part !== undefined).sort());
}

/** Adds what the steps made of a run to a document. `recipe` names the `sources`. */
export async function addBase(
  doc: RunDocument,
  { provenance: { unedited, edited: _, ...facts }, timing }: Pick<Run, "provenance" | "timing">,
  made: Pick<Base, "recipe" | "sources"> & Partial<Base>,
): Promise<string> {
  const store = async (image: Bitmap): Promise<string> => {
    const name = `${pictureHash(image)}.png`;
    if (!doc.stored.has(name)) doc.pending[name] ??= await encodePng(image);
    return name;
  };
  const { frames, sprite, original, layers, body: _body, maps: _maps, unsure: _unsure, ...plain } =
    unedited;
  const raster: StoredRaster = {
    ...plain,
    frames: await Promise.all(frames.map(store)),
    sprite: sprite && await store(sprite),
    original: original && await store(original),
    layers: layers &&
      await Promise.all(
        layers.map(async (one) => ({ ...one, frames: await store(row(one.frames)) })),
      ),
  };
  for (const key of TRACKS) raster[key] = unedited[key] && await store(row(unedited[key]));
  const recipe = { ...made.recipe, edits: undefined };
  return putBase(doc, { release: config.version, timing, ...made, recipe, raster, facts });
}

/** Adds a base whose objects the document has, and returns its key. */
export function putBase(doc: RunDocument, base: Base): string {
  const { recipe, sources, raster, facts } = base;
  const key = keyOf([
    Object.entries(recipe).filter(([, v]) => v !== undefined).sort(),
    sources,
    raster,
    facts,
  ]);
  doc.content.bases[key] ??= JSON.parse(JSON.stringify(base));
  return key;
}

/** Adds a revision that shows `run`. It does not become the head. */
export function addRevision(
  doc: RunDocument,
  run: Run,
  base: string,
  said: Partial<Revision> = {},
): Revision {
  const edits = (run.recipe.edits ?? []).map((edit) => {
    const key = editKey(edit);
    doc.content.edits[key] ??= edit;
    return key;
  });
  const identity = identityOf(run);
  const revision: Revision = {
    id: ++doc.content.last,
    parent: doc.head?.id,
    date: new Date().toISOString(),
    ...{ base, edits, identity, origin: doc.head?.origin ?? identity },
    ...{ score: run.score.score, verdict: run.score.verdict, parked: run.parked.length },
    frames: run.frames.map(pictureHash),
    drafts: doc.head?.drafts,
    ...said,
  };
  doc.content.revisions.push(revision);
  return revision;
}

const caches = createMemo<Map<string, Promise<unknown>>>();

/** Revisions share pictures and most of their edits, so a document works each out once. */
function once<T>(doc: RunDocument, key: string, make: () => Promise<T>): Promise<T> {
  const cache = caches(doc, null, () => new Map());
  if (!cache.has(key)) cache.set(key, make());
  return cache.get(key) as Promise<T>;
}

function damaged(doc: { folder: string }, what: string): InputError {
  return new InputError(
    `${join(doc.folder, DOCUMENT)} ${what}. Put the folder's hidden files back from a copy, or ` +
      "delete that file to go on from the frames as they are.",
  );
}

/** A base's frames after some edits, which the document has. */
export function replay(
  doc: RunDocument,
  { base, edits }: Pick<Revision, "base" | "edits">,
): Promise<Edited> {
  const { raster, facts: { baked = 0 } } = doc.content.bases[base];
  const picture = (name: string): Promise<Bitmap> =>
    once(doc, name, async () => {
      const bytes = await doc.read(name);
      if (!bytes) throw damaged(doc, `needs ${OBJECTS}/${name}, which is missing`);
      return await decodeImage(bytes, join(doc.folder, OBJECTS, name));
    });
  const pictures = async (name: string): Promise<Bitmap[]> =>
    splitRow(await picture(name), raster.frames.length)!;
  let key = base;
  let edited = once(doc, key, async () => {
    const { frames, sprite, original, layers, body, maps, unsure, ...plain } = raster;
    return unedited({
      ...plain,
      frames: await Promise.all(frames.map(picture)),
      sprite: sprite ? await picture(sprite) : undefined,
      ...original && { original: await picture(original) },
      ...layers &&
        {
          layers: await Promise.all(
            layers.map(async (one) => ({ ...one, frames: await pictures(one.frames) })),
          ),
        },
      ...body && { body: await pictures(body) },
      ...maps && { maps: await pictures(maps) },
      ...unsure && { unsure: await pictures(unsure) },
    });
  });
  for (const name of edits.slice(baked)) {
    const before = edited;
    edited = once(doc, key = keyOf([key, name]), async () => {
      const edit = parseOptions(editSchema, doc.content.edits[name], join(doc.folder, DOCUMENT));
      const file = picturesOf(edit).find((source) => !source.startsWith("data:"));
      if (file) throw damaged(doc, `names ${file} in place of a picture`);
      return (await applyEdits(await before, [edit])).edited;
    });
  }
  return edited;
}

/** A base's recipe. Its paths lead to the folder's files, or to objects where those are another's. */
export function recipeOf(doc: RunDocument, base: Base, { exact = false } = {}): Recipe {
  const shown = doc.head && doc.baseOf(doc.head).sources;
  return parseRecipe(confined(base.recipe, doc.folder, (name) => {
    const object = base.sources[name];
    const isElsewhere = doc.stored.has(object) && (exact || shown?.[name] !== object);
    return isElsewhere ? join(doc.folder, OBJECTS, object) : join(doc.folder, name);
  }));
}

/** A stored recipe with each of its paths changed. A document may have come from anyone. */
export function confined(
  recipe: RecipeInput,
  folder: string,
  change: (name: string) => string,
): RecipeInput {
  return mapPaths(tidyKeys(recipeSchema, recipe) as RecipeInput, (name) => {
    if (staysInside(name)) return change(name);
    throw damaged({ folder }, `names ${name}, which is outside the run`);
  });
}

/** An opened run's recipe, with the names of its sources in place of their paths. */
export function storedRecipe({ recipe, stored: { folder, sources } }: OpenedRun): Recipe {
  return mapPaths(recipe, (path) => {
    const name = relative(folder, path).replaceAll(sep, "/");
    return Object.keys(sources).find((own) => name === `${OBJECTS}/${sources[own]}`) ?? name;
  });
}

/** A run with its verdict. `notes` are what editing had to say. */
export function judged<T extends Partial<Run>>(
  rest: T,
  provenance: Provenance,
  recipe: Recipe,
  notes: readonly string[] = [],
): T & Omit<Run, "timing"> {
  const run = judge(provenance, recipe, notes);
  return showable({
    ...rest,
    ...run,
    notes: [...run.notes, ...brokenLimitNotes(run, recipe)],
    recipe,
  });
}

/** The last revision before this one that differs in more than its drafts. */
function replacedBy(
  doc: RunDocument,
  { parent, identity }: Partial<Revision>,
): Revision | undefined {
  const before = doc.revision(parent);
  const isAlike = before && before.identity === identity && before.parent! < before.id;
  return isAlike ? replacedBy(doc, before) : before;
}

/** A revision as a run. */
export async function openRevision(
  doc: RunDocument,
  revision: Pick<Revision, "base" | "edits"> & Partial<Revision>,
  notes: readonly string[] = [],
): Promise<OpenedRun> {
  const base = doc.baseOf(revision), edits = doc.editsOf(revision);
  const [start, edited] = await Promise.all([
    replay(doc, { ...revision, edits: [] }),
    replay(doc, revision),
  ]);
  const { origins: _, stances: __, outcomes: ___, ...raster } = start;
  const over = revision.restored && replacedBy(doc, revision)?.id;
  const stored = {
    folder: doc.folder,
    sources: base.sources,
    writer: crypto.getRandomValues(new Uint8Array(4)).toHex(),
    ...over && { restored: { over, edits: edits.length } },
  };
  const recipe = await once(
    doc,
    `recipe ${revision.base} ${doc.head?.base}`,
    () => Promise.try(recipeOf, doc, base),
  );
  return judged(
    { timing: base.timing, stored },
    { ...base.facts, unedited: raster, edited },
    { ...recipe, edits: edits.length ? edits : undefined },
    notes,
  );
}
