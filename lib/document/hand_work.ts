// What a person did to a run's files since they were written becomes edits. A program may have had its
// file open for long, so each change is measured against the revision that it was made on.
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { readLedger, staysInside } from "../base/files/ledger.ts";
import { hashOfContent } from "../base/files/write.ts";
import { count } from "../base/phrases.ts";
import { stemOf } from "../export/names.ts";
import { type Bitmap, zeroTransparent } from "../image/bitmap.ts";
import { decodeImage } from "../image/codec.ts";
import { frameName, type Reel } from "../image/reel.ts";
import {
  anchor,
  describeEdit,
  difference,
  type Edit,
  parkedIn,
  type Reworked,
} from "../steps/edit/mod.ts";
import { parkedNotes } from "../steps/verdict/mod.ts";
import { type HandSave, keyOf, type Revision, type RunDocument } from "./document.ts";
import { layerFiles, META, readPlayback, reworkedIn } from "./meta.ts";
import { addRevision, editKey, openRevision, pictureHash, replay } from "./revision.ts";
import { framePaintedOver, startOfFile, startOfFrame, type Version } from "./stale.ts";
import { editsInRecipe } from "./typed_edits.ts";

/** A file that a person may change. */
export interface HandFile {
  /** Its path in the run's folder. */
  readonly name: string;
  readonly bytes: Uint8Array;
  readonly hash: string;
  /** Whether it is as we wrote it. */
  readonly isOurs: boolean;
  /** For a frame, the hash of its pixels, and those themselves if it is not ours. None if it cannot be read. */
  picture?: string;
  image?: Bitmap;
}

/** An Aseprite file as far as it shows one run. */
export interface Drawing extends Pick<HandFile, "name" | "hash"> {
  readonly drawn: Reworked;
}

/** What was found in a run's files. The document's head has it. */
export interface HandWork {
  /** The files as they were read. One that differs from this later is newer still. */
  readonly files: readonly HandFile[];
  /** The names of changed files that may be replaced, since all that they say is in the document. */
  readonly secured: ReadonlySet<string>;
  readonly notes: readonly string[];
  /** Notes on work that another change took the place of. */
  readonly losses: readonly string[];
  readonly isChanged: boolean;
  /** Whether frames were added, deleted or renamed, which a person may still be doing. */
  readonly isRearranged: boolean;
}

/** A frame's number may be followed by anything, as in `frame_03b.png` or `frame_03 copy.png`. */
const FRAME = /^frames\/frame[_ -]?(\d+)(.*)\.png$/i;
/** Milliseconds. A paint program empties its file and then fills it, which takes less than this. */
const SAVING_MS = 250;

/** Whether a file of this name is read back. */
export function isHandFile(name: string): boolean {
  return FRAME.test(name) || [META, "recipe.json"].includes(name) || name.endsWith(".aseprite") ||
    name.startsWith("layers/");
}

/** One writer's change. */
interface Change {
  readonly files: readonly Pick<HandFile, "name" | "hash">[];
  readonly from: Version;
  readonly edit?: Edit;
  /** For each file, what else the document is to remember of this save. */
  readonly details?: readonly Partial<HandSave>[];
}

/** A document with the folder's files. */
interface Reading {
  readonly doc: RunDocument;
  readonly head: Version;
  readonly secured: Set<string>;
  readonly notes: string[];
}

/**
 * Adds all hand work in a document's folder to it, as its new head. A file that cannot be understood
 * is an `InputError`, unless it is a picture.
 */
export async function readHandWork(doc: RunDocument, drawing?: Drawing): Promise<HandWork> {
  const revision = doc.head!,
    { saves } = doc.content,
    secured = new Set<string>(),
    notes: string[] = [];
  const read = await fileReader(doc);
  // In another size or other colours, every frame would seem to be retouched.
  const exported = doc.exports
    .filter(({ to, frame_size, colors }) => to.includes("aseprite") && !frame_size && !colors)
    .map(({ name }) => `aseprite/${stemOf(name)}.aseprite`);
  const [frames, meta, recipe, ...aseprites] = await Promise.all([
    readFrames(doc, read, notes),
    read(META),
    read("recipe.json"),
    ...[...new Set(exported)].map(read),
  ]);
  const layers = await Promise.all(
    Object.keys(doc.content.written).filter((name) =>
      name.startsWith("layers/") && staysInside(name)
    ).map(read),
  );
  const files = [...frames, meta, recipe, ...aseprites, ...layers].filter((file) =>
    file !== undefined
  );
  const hand = { files, secured, notes, losses: [], isChanged: false, isRearranged: false };
  const isUntouched = files.every(({ isOurs }) => isOurs) &&
    frames.length === revision.frames.length;
  if (isUntouched && !drawing) return hand;

  const reading = { doc, head: { revision, edited: await replay(doc, revision) }, secured, notes };
  const isNew = (file?: HandFile): file is HandFile =>
    !!file?.bytes.length && !file.isOurs && saves[file.name]?.hash !== file.hash;
  if (meta && saves[META]?.hash === meta.hash && doc.content.written[META]?.length) {
    secured.add(META);
  }
  const stale: string[] = [];
  const listed = recipe?.bytes.length && !recipe.isOurs
    ? await editsInRecipe(doc, reading.head, stale)
    : undefined;
  const changes = await inFrames(reading, frames, isNew(meta) ? meta : undefined);
  const isRearranged = changes.some(({ edit }) => edit?.order || edit?.drop);
  changes.push(...await inLayers(reading, layers.filter(isNew)));
  for (const file of layers) {
    if (file && saves[file.name]?.hash === file.hash) secured.add(file.name);
  }
  const drawings = await Promise.all(
    aseprites.filter(isNew).map((file) => drawingIn(reading, file)),
  );
  for (const file of [...drawings, drawing].filter((one) => one !== undefined)) {
    if (saves[file.name]?.hash === file.hash) continue;
    const from = await startOfFile(doc, reading.head, file.name, file.drawn);
    changes.push({ files: [file], from, edit: await asepriteDifference(from.edited, file.drawn) });
  }
  return {
    ...hand,
    isRearranged,
    losses: [...stale, ...await takeIn(reading, changes, listed)],
    isChanged: doc.head !== revision,
  };
}

/** Makes a head with the `listed` edits and then the changes. Returns notes on what that displaces. */
async function takeIn(
  { doc, head, notes }: Reading,
  changes: Change[],
  listed?: Edit[],
): Promise<string[]> {
  const { revision } = head;
  const before = doc.editsOf(revision), losses: string[] = [];
  const made: [Change, Edit][] = [], merges: string[] = [];
  for (const change of await inOrderOfTime(doc, changes)) {
    const edit = change.edit && await anchor(change.edit, change.from.edited);
    if (!edit) continue;
    made.push([change, { ...edit, id: keyOf([revision.id, edit]).slice(0, 8) }]);
    notes.push(`Changed by hand, and kept as an edit: ${describeEdit(edit)}.`);
    if (change.from.revision !== revision && change.files[0].name !== META) {
      merges.push(
        `${
          change.files[0].name
        } lacks changes that were made while it seems to have been open, so both ` +
          "are kept. If you meant to erase those, open it anew and erase them in a save of their own.",
      );
    }
    for (const [i, { name }] of change.files.entries()) {
      const over = await framePaintedOver(doc, head, change.from, edit, name, change.details?.[i]);
      if (over) {
        losses.push(
          `${name} collides with an edit in ${count(over, "pixel")}. The file is later, so its ` +
            "pixels show. Undo brings the others back.",
        );
      }
    }
  }
  const edits = [...listed ?? before, ...made.map(([, edit]) => edit)];
  const revise = async (from: Revision, all: readonly Edit[]): Promise<Revision> => {
    const keys = all.map((edit) => (doc.content.edits[editKey(edit)] ??= edit, editKey(edit)));
    return addRevision(doc, await openRevision(doc, { ...from, edits: keys }), from.base);
  };
  if (listed || made.length) {
    const gone = before.filter((edit) => !edits.includes(edit));
    const removed = gone.filter(({ id }) => !id || !edits.some((edit) => edit.id === id)).map(
      describeEdit,
    );
    if (gone.length || losses.length) doc.mark(revision);
    if (removed.length) {
      losses.push(
        `recipe.json no longer has these edits, which stay in take ${doc.mark(revision).take}: ` +
          `${removed.join("; ")}.`,
      );
    }
    doc.content.head = (await revise(revision, edits)).id;
    if (doc.head!.parked > revision.parked) {
      losses.push(...parkedNotes(parkedIn(await replay(doc, doc.head!))));
    }
  }
  for (const change of changes) {
    const { revision: from } = change.from, edit = made.find(([one]) => one === change)?.[1];
    const isAll = from === revision && made.length === 1 && !listed;
    const shows = !edit
      ? from
      : isAll
      ? doc.head!
      : await revise(from, [...doc.editsOf(from), edit]);
    // That revision is only there to be compared with, and redo must not lead to it.
    if (shows !== from && !isAll) shows.parent = undefined;
    for (const [i, { name, hash }] of change.files.entries()) {
      doc.content.saves[name] = {
        hash,
        shows: shows.id,
        since: doc.content.head,
        ...change.details?.[i],
      };
    }
  }
  return [...losses, ...merges];
}

type FileReader = (name: string) => Promise<HandFile | undefined>;

async function fileReader({ folder, content }: RunDocument): Promise<FileReader> {
  // An export of other animations may have been written over the run's own.
  const ledger = await readLedger(folder);
  return async (name) => {
    const bytes = await Deno.readFile(join(folder, name)).catch(() => undefined);
    if (!bytes) return undefined;
    const hash = hashOfContent(bytes);
    const { owner = "", sha256 = [] } = ledger.get(name) ?? {};
    const isOurs = content.written[name]?.includes(hash) ||
      owner.startsWith("export ") && sha256.includes(hash);
    return { name, bytes, hash, isOurs };
  };
}

async function changedAt(folder: string, name: string): Promise<number> {
  return (await Deno.stat(join(folder, name)).catch(() => undefined))?.mtime?.getTime() ?? 0;
}

/** Where two files disagree, the later wins. */
async function inOrderOfTime({ folder }: RunDocument, changes: Change[]): Promise<Change[]> {
  const timed = await Promise.all(changes.map(async (change) => {
    const times = await Promise.all(change.files.map(({ name }) => changedAt(folder, name)));
    return { change, time: Math.max(0, ...times) };
  }));
  return timed.sort((a, b) => a.time - b.time).map(({ change }) => change);
}

/** The files in frames/, in playing order. */
async function readFrames(
  doc: RunDocument,
  read: FileReader,
  notes: string[],
): Promise<HandFile[]> {
  const entries = await Array.fromAsync(Deno.readDir(join(doc.folder, "frames"))).catch(() => []);
  const pictures = entries.filter(({ name }) => /^[^.].*\.png$/i.test(name))
    .map(({ name }) => `frames/${name}`).sort();
  for (const name of pictures.filter((name) => !FRAME.test(name))) {
    notes.push(`${name} is no frame. To make it one, name it like the others.`);
  }
  const numbered = pictures.map((name) => name.match(FRAME)).filter((match) => match !== null)
    .sort((a, b) => +a[1] - +b[1] || a[2].localeCompare(b[2], "en", { numeric: true }));
  const { frames } = doc.head!, names = frameNames(frames);
  const load = async (name: string, patient = true): Promise<HandFile | undefined> => {
    const file = await read(name);
    if (!file) return undefined;
    if (file.isOurs && names.includes(name)) {
      return { ...file, picture: frames[names.indexOf(name)] };
    }
    const image = await decodeImage(file.bytes).then(zeroTransparent, () => undefined);
    if (image) return { ...file, isOurs: false, image, picture: pictureHash(image) };
    const wait = await changedAt(doc.folder, name) + SAVING_MS - Date.now();
    if (!patient || wait <= 0) return file;
    await delay(Math.min(wait, SAVING_MS));
    return await load(name, false);
  };
  return (await Promise.all(numbered.map(([name]) => load(name)))).filter((file) => !!file);
}

function frameNames(frames: readonly unknown[]): string[] {
  return frames.map((_, i) => `frames/${frameName(i, frames.length)}`);
}

/** The changes in frames/ and in meta.json, which may list a duration for a frame that was added. */
async function inFrames(reading: Reading, files: HandFile[], meta?: HandFile): Promise<Change[]> {
  const { doc, head, secured, notes } = reading, names = frameNames(head.edited.frames);
  const written = new Set(names.flatMap((name) => doc.content.written[name] ?? []));
  const changes: Change[] = [], shown: { file?: HandFile; image: Bitmap; index?: number }[] = [];
  // With no frame left, the files are missing: nobody means to delete a whole animation by hand.
  for (const file of files.some(({ picture }) => picture) ? files : []) {
    const { name, isOurs, hash } = file, [, number, suffix] = name.match(FRAME)!;
    const index = names.includes(name) ? names.indexOf(name) : undefined;
    const image = isOurs ? head.edited.frames[index!] : file.image;
    // A file that was only renamed or copied has the bytes that we gave it.
    const from = image && !isOurs && !suffix && !written.has(hash) &&
      await startOfFrame(doc, head, name, +number, image);
    if (image) secured.add(name);
    else {
      const instead = index === undefined ? "is left out" : "stays as it was";
      notes.push(`${name} cannot be read as a picture, so that frame ${instead}.`);
    }
    if (from) {
      const frames = from.edited.frames.with(from.index, image);
      const edit = await difference(from.edited, { frames, exact: true });
      changes.push({ files: [file], from, edit, details: [{ index: from.index }] });
    }
    if (image && !from) shown.push({ file, image, index });
    else if (index !== undefined) shown.push({ image: head.edited.frames[index], index });
  }
  const playback = meta && await readPlayback(join(doc.folder, META));
  const isOfFiles = shown.length !== names.length && playback?.durations.length === shown.length;
  if (playback?.others.length) {
    notes.push(
      `${META} has ${playback.others.join(", ")}, which spritereel neither reads nor writes again.`,
    );
  } else if (playback) secured.add(META);
  if (meta && playback && !isOfFiles) {
    const { revision: stamp } = playback, last = doc.content.saves[META];
    const revision = doc.revision(stamp === last?.stamp ? last?.shows : stamp) ?? head.revision;
    const edited = await replay(doc, revision);
    const [before, after] = reworkedIn(playback, edited, edited.frames);
    const edit = await difference(before, { ...after, exact: true });
    changes.push({ files: [meta], from: { revision, edited }, edit, details: [{ stamp }] });
  }
  const changed = shown.flatMap(({ file }, index) => file && !file.isOurs ? [{ file, index }] : []);
  if (!changed.length && [0, names.length].includes(shown.length)) return changes;
  const frames = shown.map(({ image }) => image);
  const [before, after] = isOfFiles
    ? reworkedIn(playback, head.edited, frames)
    : [head.edited, { frames }];
  return [...changes, {
    files: changed.map(({ file }) => file),
    from: head,
    edit: await difference(before, { ...after, named: shown.map(({ index }) => index) }),
    details: changed.map(({ index }) => ({ index })),
  }];
}

/** The changes in layers/. A file takes the place of its layer's picture on that frame. */
async function inLayers({ head, secured, notes }: Reading, files: HandFile[]): Promise<Change[]> {
  const { frames, layers = [] } = head.edited, apart = layers.filter(({ apart }) => apart);
  const names = layerFiles(apart.map(({ name }) => name), frames.length), changes: Change[] = [];
  for (const file of files) {
    const n = names.findIndex((own) => own.includes(file.name));
    if (n < 0) continue;
    const image = await decodeImage(file.bytes).then(zeroTransparent, () => undefined);
    if (image?.width !== frames[0].width || image.height !== frames[0].height) {
      notes.push(`${file.name} is no picture of the frames' size, so that layer stays as it was.`);
      continue;
    }
    const layer = { ...apart[n], frames: apart[n].frames.with(names[n].indexOf(file.name), image) };
    secured.add(file.name);
    changes.push({
      files: [file],
      from: head,
      edit: await difference(head.edited, { frames, layers: [layer], exact: true }),
    });
  }
  return changes;
}

async function drawingIn(
  { doc, notes }: Reading,
  { name, hash }: HandFile,
): Promise<Drawing | undefined> {
  const { folder, content } = doc;
  // Release 0.1.0 kept no hashes. An export that is older than its run is of an earlier one.
  const isUnknown = !content.written[name]?.length;
  if (isUnknown && await changedAt(folder, name) < await changedAt(folder, META)) return undefined;
  const drawn = await readAseprite(join(folder, name));
  if (drawn) return { name, hash, drawn };
  notes.push(`${name} has changed but cannot be read, so its changes are not in the animation.`);
}

/** The frames of an Aseprite file, or `undefined` if it cannot be read. */
export async function readAseprite(path: string): Promise<Reworked | undefined> {
  const { readAsepriteReel } = await import("../image/aseprite/reel.ts");
  return await Deno.readFile(path).then((bytes) => readAsepriteReel(bytes, path))
    .catch(() => undefined);
}

/** Aseprite holds whole milliseconds and whole pixels, and rounding them is no change. */
export function asepriteDifference(written: Reel, drawn: Reworked): Promise<Edit | undefined> {
  const pivots = written.pivots.map(({ x, y }) => ({ x: Math.round(x), y: Math.round(y) }));
  const durations = drawn.durations?.map((ms, i) =>
    [written.durations[i], ...written.durations].find((exact) => Math.abs(exact - ms) < 1) ?? ms
  );
  // Only a file's one tag says whether the whole of it loops.
  const loop = drawn.tags?.length === 1 ? drawn.loop : undefined;
  return difference({ ...written, pivots }, {
    frames: drawn.frames,
    layers: drawn.layers,
    points: drawn.points,
    pivots: drawn.pivots,
    durations,
    loop,
  });
}
