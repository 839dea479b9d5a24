// Writes a document, and the files that show its head: frames, sheet, preview, recipe and exports.
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { InputError } from "../base/errors.ts";
import { hashOf, type Ledger, readLedger } from "../base/files/ledger.ts";
import {
  applyChange,
  checkNames,
  ledgerOf,
  type Output,
  planChange,
} from "../base/files/output.ts";
import {
  type Contents,
  exists,
  hashOfContent,
  isSameFile,
  jsonText,
  moveFiles,
  writeFiles,
} from "../base/files/write.ts";
import { range } from "../base/numbers.ts";
import type { Say } from "../base/progress.ts";
import type { Run } from "../engine/results.ts";
import { packSheet } from "../export/sheet.ts";
import { sheetJson } from "../export/sheet_json.ts";
import type { Bitmap } from "../image/bitmap.ts";
import { encodePng } from "../image/codec.ts";
import { encodeGif } from "../image/gif.ts";
import { asShown } from "../image/layers.ts";
import { frameName } from "../image/reel.ts";
import { sniffImage } from "../image/sniff.ts";
import { inSchemaOrder, loadRecipe, readRecipe, recipeText } from "../recipe/recipe.ts";
import type { Recipe } from "../recipe/schema.ts";
import { sheetOptionsOf } from "../recipe/sheet_options.ts";
import { encodeSprite, readSprite } from "../steps/sprite/mod.ts";
import { BULKY, DOCUMENT, OBJECTS, readObject, RECEIPT, type RunDocument } from "./document.ts";
import { asepriteDifference, type HandWork, isHandFile, readAseprite } from "./hand_work.ts";
import { layerFiles, META, metaOf } from "./meta.ts";
import { addObject } from "./sources.ts";

/** The widest sheet of one row, in pixels. Many phones refuse more, and most GPUs over twice that. */
const WIDEST_ROW = 8192;
/** What every run writes, besides its frames. */
const ALWAYS = [
  META,
  "recipe.json",
  "start.png",
  "preview.gif",
  "spritesheet.png",
  "spritesheet.json",
];
/** The copies that a run makes of its inputs, by the option that names each. */
const COPIES = {
  sprite: "input.png",
  wan_workflow: "wan_workflow.json",
  krea_workflow: "krea_workflow.json",
};

/** What a command started a run from. */
export interface Origin {
  /** With the command's flags, and without what the run itself decides. */
  readonly recipe: Recipe;
  /** The sprite or recipe file that it was given. */
  readonly path?: string;
}

/** What a write must know of the folder. */
export interface Checkout {
  /** The sources that the folder showed until now. */
  readonly shown: Readonly<Record<string, string>>;
  readonly hand?: Pick<HandWork, "files" | "secured">;
  /** Set if the folder must show all of the run, as when the steps have just made it. */
  readonly isFresh?: boolean;
  readonly origin?: Origin;
  readonly say: Say;
}

/**
 * Commits a document by one rename, and then brings the folder's files in line with `run`, its head.
 * Returns whether another program saved one of them meanwhile: that is hand work still to be read.
 */
export async function checkOut(doc: RunDocument, run: Run, checkout: Checkout): Promise<boolean> {
  const { folder, content } = doc, { shown, hand, isFresh, say } = checkout;
  const { sources } = doc.baseOf(doc.head!);
  const untouched = isFresh || content.writing
    ? []
    : Object.keys(sources).filter((name) => shown[name] === sources[name]);
  const files = await filesOf(doc, run, untouched, hand);
  const seen = content.writing ??
    Object.fromEntries(hand?.files.map(({ name, hash }) => [name, hash]) ?? []);
  const output: Output = {
    ...outputOf(folder, checkout.origin),
    isNewer: (name, hash) =>
      name in seen ? seen[name] !== hash : !!content.writing && isHandFile(name),
    stays: (name, asBefore) => stays(name, asBefore, { ...checkout, folder, run, files }),
  };
  const before = await ownFiles(doc, Object.keys(files));
  for (const name of untouched) before.delete(name);
  for (const { name, hash } of hand?.files.filter(({ name }) => hand.secured.has(name)) ?? []) {
    before.set(name, { owner: "run", sha256: [hash] });
  }
  const change = await planChange(folder, ledgerOf(files, output), before, output);
  const writtenIn = (ledger: Ledger): typeof content.written =>
    Object.fromEntries([
      ...untouched.flatMap((name) => content.written[name] ? [[name, content.written[name]]] : []),
      ...[...ledger].map(([name, { sha256 }]) => [name, sha256]),
    ].sort());

  doc.trim();
  const needed = doc.objects();
  // The earlier clip is about to leave the folder's files, and a take still needs it.
  for (const [name, object] of Object.entries(shown)) {
    if (!needed.has(object) || doc.stored.has(object) || object in doc.pending) continue;
    await addObject(doc, () => readObject(folder, object, name));
  }
  // A new clip is an object too until its files are written, or a kill would lose it.
  const incoming = new Set(change.write.map((name) => sources[name]));
  const objects = Object.entries(doc.pending)
    .filter(([object]) => (needed.has(object) || incoming.has(object)) && !doc.stored.has(object));
  const drafted = Object.fromEntries([
    ...objects.map(([object, bytes]) => [`${OBJECTS}/${object}`, bytes] as const),
    ...change.write.map((name) => [name, files[name]] as const),
  ]);
  // Writing would make the folder anew, under a name that it has just lost.
  if (!await exists(folder)) throw new InputError(`${folder} is gone, so nothing was saved.`);
  let raced: string[] = [];
  await writeFiles(folder, drafted, async (draft) => {
    await moveFiles(draft, folder, objects.map(([object]) => `${OBJECTS}/${object}`));
    raced = await applyChange(folder, draft, change, {
      name: DOCUMENT,
      during: doc.text({ written: writtenIn(change.during), writing: seen }),
      after: doc.text({ written: writtenIn(change.after), writing: undefined }),
    }, say);
  });
  const had = [
    ...doc.stored,
    ...objects.map(([object]) => object),
    ...content.writing ? Object.values(sources) : [],
  ];
  await Promise.all(
    [...new Set(had).difference(needed)].map((object) =>
      Deno.remove(join(folder, OBJECTS, object)).catch(() => {})
    ),
  );
  return raced.length > 0;
}

/** Refuses a folder whose files a run could not take the place of. */
export async function checkNamesFree(
  doc: RunDocument,
  origin?: Origin,
  more: readonly string[] = [],
): Promise<void> {
  const { folder } = doc, names = [...ALWAYS, ...more];
  if (origin) {
    const { recipe } = origin;
    // A run may make fewer frames than `frames` allows, and the user may have added the next one.
    const count = doc.head ? 0 : recipe.frames;
    names.push(...range(0, count).map((i) => `frames/${frameName(i, count)}`));
    for (const [option, name] of Object.entries(COPIES)) {
      const path = recipe[option as keyof typeof COPIES];
      if (path && !await isSameFile(path, join(folder, name))) names.push(name);
    }
    if (recipe.export.length) {
      const { exportNames } = await import("../export/export.ts");
      names.push(
        ...await exportNames(folder, { to: recipe.export, name: recipe.name ?? doc.content.name }),
      );
    }
  }
  await checkNames(folder, names, await ownFiles(doc, names), outputOf(folder, origin));
}

/** Whether a folder lacks `files` that its document can write again, or else a part of its `clip`. */
export async function missingFiles(
  { doc, hand }: { doc: RunDocument; hand?: HandWork },
): Promise<"files" | "clip" | undefined> {
  const { folder, content: { written } } = doc, { sources } = doc.baseOf(doc.head!);
  const read = hand!.files.filter(({ bytes }) => bytes.length).map(({ name }) => name);
  const frames = hand!.files.filter(({ name }) => name.startsWith("frames/"));
  if (
    !frames.length || frames.some(({ picture }) => !picture) || !read.includes(META) ||
    !read.includes("recipe.json") ||
    Object.keys(written).some((name) => name.startsWith("layers/") && !read.includes(name))
  ) return "files";
  const names = Object.keys(written).filter((name) => !isHandFile(name) && !BULKY.test(name));
  const hashes = await Promise.all(names.map((name) => hashOf(join(folder, name))));
  // A person may have changed a source for the next run.
  const isDamaged = (name: string, i: number): boolean =>
    !hashes[i] ||
    !(name in sources) && written[name].length > 0 && !written[name].includes(hashes[i]);
  if (names.some(isDamaged)) return "files";
  const clip = Object.keys(sources).filter((name) => name.startsWith("video/"));
  const present = new Set(await readdir(join(folder, "video")).catch(() => []));
  return clip.every((name) => present.has(name.slice("video/".length))) ? undefined : "clip";
}

/** The files that we wrote. Among `names`, also those of an export that follows no run. */
async function ownFiles(
  { folder, content }: RunDocument,
  names: readonly string[],
): Promise<Ledger> {
  const own: Ledger = new Map(
    Object.entries(content.written).map(([name, sha256]) => [name, { owner: "run", sha256 }]),
  );
  for (const [name, { owner, sha256 }] of await readLedger(folder)) {
    if (!owner.startsWith("export ") || !names.includes(name)) continue;
    own.set(name, { owner: "run", sha256: [...sha256, ...content.written[name] ?? []] });
  }
  return own;
}

function outputOf(folder: string, origin?: Origin): Output {
  return {
    ownerOf: () => "run",
    seal: META,
    // To be run in place, the user's own recipe.json has to make way for the one that repeats it.
    mayReplace: async (name) =>
      name === "recipe.json"
        ? !!origin?.path && await isSameFile(origin.path, join(folder, name))
        : await (await import("../export/exporters.ts")).mayBeExport(folder, name),
  };
}

/** A run's files, by their path in its folder, but for the sources that are there already. */
async function filesOf(
  doc: RunDocument,
  run: Run,
  untouched: readonly string[],
  hand: Checkout["hand"],
): Promise<Contents> {
  const { frames, recipe: { edits, name = "animation", power_of_two } } = run;
  const head = doc.head!, { recipe, sources } = doc.baseOf(head), { receipt } = doc.content;
  // A frame that a person saved keeps their bytes, and one that is written already is not encoded again.
  const pngOf = async (frame: Bitmap, i: number): Promise<Uint8Array> =>
    hand?.files.find(({ picture, bytes }) =>
      picture === head.frames[i] && sniffImage(bytes) === "png"
    )
      ?.bytes ?? await encodePng(frame);
  const notes = sheetNotes(run), isRow = !notes.length && !power_of_two;
  const [sheet, pngs, exported] = await Promise.all([
    packSheet(frames, { max_width: isRow ? WIDEST_ROW : undefined, ...sheetOptionsOf(run.recipe) }),
    Promise.all(frames.map(pngOf)),
    exportedFiles(doc, run),
  ]);
  const files: Contents = {
    "spritesheet.png": sheet.png,
    "spritesheet.json": jsonText(sheetJson([{ ...run, name, first: 0 }], sheet, "spritesheet.png")),
    "preview.gif": encodeGif({ ...run, frames: asShown(run) }),
    ...Object.fromEntries(pngs.map((png, i) => [`frames/${frameName(i, pngs.length)}`, png])),
    "recipe.json": jsonText(inSchemaOrder({ ...recipe, edits: edits?.length ? edits : undefined })),
    ...receipt && { [RECEIPT]: jsonText(receipt) },
    ...exported,
  };
  const apart = run.layers?.filter(({ apart }) => apart) ?? [];
  for (const [n, names] of layerFiles(apart.map(({ name }) => name), frames.length).entries()) {
    for (const [i, name] of names.entries()) files[name] = await encodePng(apart[n].frames[i]);
  }
  for (const [name, sha256] of Object.entries(sources)) {
    if (untouched.includes(name)) continue;
    const [shown] = Object.entries(doc.content.written).find(([, all]) => all.includes(sha256)) ??
      [];
    const read = async (): Promise<Uint8Array> => (await doc.read(sha256, shown))!;
    const isThere = sha256 in doc.pending || await exists(join(doc.folder, OBJECTS, sha256)) ||
      await read();
    if (isThere) files[name] = { sha256, read };
  }
  const meta = {
    ...metaOf(run),
    notes: [...new Set([...run.notes, ...notes])],
    files: [...Object.keys(files), ...untouched].sort(),
    // With these, a copy without the hidden files still knows its exports and its paid work.
    exports: doc.content.exports,
    jobs: run.provenance.jobs ?? {},
    release: doc.baseOf(head).release,
    revision: head.id,
  };
  return { ...files, [META]: jsonText(meta) };
}

async function exportedFiles(doc: RunDocument, run: Run): Promise<Contents> {
  const files: Contents = {};
  for (const options of doc.exports) {
    const { exportFilesFor } = await import("../export/export.ts");
    Object.assign(
      files,
      await exportFilesFor(run, doc.folder, options).catch((cause) => {
        const isThere = Object.keys(doc.content.written).some((name) =>
          name.startsWith(`${options.to[0]}/`)
        );
        if (!(cause instanceof InputError) || !isThere) throw cause;
        throw new InputError(
          `The export in ${
            join(doc.folder, options.to[0])
          } cannot follow this change, so nothing ` +
            `was saved. First export it again with other options. ${cause.message}`,
        );
      }),
    );
  }
  return files;
}

/** What to tell of a run whose sheet is not the one row that a user would expect. */
export function sheetNotes({ frames, recipe }: Run): string[] {
  const width = frames.length * frames[0].width;
  if (width <= WIDEST_ROW || Object.keys(sheetOptionsOf(recipe)).length) return [];
  return [
    `spritesheet.png has several rows, because one row of ${width} px is too wide for many GPUs. ` +
    "spritesheet.json says where each frame is.",
  ];
}

/** Whether a file that a person wrote or changed does as well as ours, and so stays as it is. */
async function stays(
  name: string,
  asBefore: boolean,
  { folder, run, files, origin, isFresh }: Checkout & { folder: string; run: Run; files: Contents },
): Promise<boolean> {
  const path = join(folder, name), { recipe } = run;
  // Unity rewrites each .meta, and a person may have typed options into the recipe for its next run.
  if (asBefore && (name.endsWith(".meta") || name === "recipe.json" && !isFresh)) return true;
  if (name.endsWith(".aseprite")) {
    const drawn = await readAseprite(path);
    return drawn !== undefined && !await asepriteDifference(run, drawn);
  }
  if (name === "input.png") {
    if (!recipe.sprite || !await isSameFile(recipe.sprite, path)) return false;
    const sprite = await readSprite(path, recipe).catch(() => undefined);
    return !!sprite &&
      hashOfContent(await encodeSprite(sprite.image)) === hashOfContent(files[name]);
  }
  const theirs = name === "recipe.json" && await readRecipe(path).catch(() => undefined);
  if (!theirs) return false;
  const ours = await loadRecipe(JSON.parse(String(files[name])), folder);
  const meaning = (one: Recipe): unknown =>
    JSON.parse(recipeText({ ...one, sent: undefined, edits: undefined }, folder));
  const editsOf = ({ edits = [] }: Recipe): unknown =>
    edits.map((one) => ({ ...one, id: undefined, on: undefined }));
  return isDeepStrictEqual(editsOf(ours), editsOf(theirs)) &&
    [ours, recipe, origin?.recipe].some((one) =>
      one && isDeepStrictEqual(meaning(one), meaning(theirs))
    );
}
