// What a batch makes of a character's runs: mirrors, variants and one export. It follows every change
// to those runs, and what a person draws in the character's .aseprite file goes back into them.
import { basename, dirname, join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { InputError, messageOf, newerError } from "../base/errors.ts";
import { hashOf, isAsWritten, readLedger, readRecord, staysInside } from "../base/files/ledger.ts";
import { exists, inTurn, jsonText, writeFiles } from "../base/files/write.ts";
import { range } from "../base/numbers.ts";
import { type Say, warn } from "../base/progress.ts";
import type { Run } from "../engine/results.ts";
import { stemOf } from "../export/names.ts";
import type { Point } from "../image/bitmap.ts";
import { toHex } from "../image/color.ts";
import { fitFrames, type Size } from "../image/frame_size.ts";
import { boundsOf, unionOf } from "../image/geometry.ts";
import { artAt, moveArt } from "../image/layers.ts";
import { minus } from "../image/points.ts";
import type { Reel } from "../image/reel.ts";
import type { SheetOptions } from "../recipe/sheet_options.ts";
import type { Target } from "../recipe/targets.ts";
import type { Edit, Reworked } from "../steps/edit/mod.ts";
import { keyOf } from "./document.ts";
import { append } from "./edit.ts";
import { asepriteDifference, readAseprite } from "./hand_work.ts";
import { findRun, isRunFolder, openHead, type RunFolder } from "./open_run.ts";
import { identityOf, settingsOf } from "./revision.ts";
import { inherit, putRun, transact, withHandWork } from "./transaction.ts";

/** The `id` of the edits with which a batch mirrors, recolours and retimes. They are made anew with their item. */
export const BATCH = "batch";
/** The subfolder of a character that holds its export. */
export const EXPORT_FOLDER = "export";
export const RECEIPT_VERSION = 3;
/** Unity and Godot ignore whatever starts with a dot. */
const CHARACTER = ".spritereel-character.json";
const CHARACTER_VERSION = 1;

/** One run of a character. Folders are relative to the batch's. */
export interface Member {
  readonly action: string;
  readonly folder: string;
  /** For a mirror or a variant: the folder of the item that it is made from, and how. */
  readonly derived?: { readonly from: string; readonly change: Edit };
}

/** How a character is exported. */
export interface Character {
  /** Its folder, which also names its files. */
  readonly name: string;
  readonly members: readonly Member[];
  /** The characters that are this one in other colours. */
  readonly variants: readonly string[];
  readonly to: readonly Target[];
  readonly sheet: SheetOptions;
  /** The size that every action's frames were asked to have. */
  readonly size?: Size;
}

/** What a character's folder remembers of its export. */
interface Stored extends Character {
  readonly version: number;
  /** A hash of all that the export shows. */
  readonly shows: string;
  /** Where its .aseprite file has the pivot, and how large that is. */
  readonly cell?: Size & { readonly pivot: Point };
}

async function readCharacter(root: string, name: string): Promise<Stored | undefined> {
  const stored = await readRecord(join(root, name), CHARACTER) as Stored | undefined;
  if (Number(stored?.version) > CHARACTER_VERSION) {
    throw newerError(join(root, name, CHARACTER), stored!.version, CHARACTER_VERSION);
  }
  const folders = stored?.members?.flatMap((
    { folder, derived },
  ) => [folder, derived?.from ?? folder]);
  // A character that was copied to another name is no longer the batch's.
  return stored?.name === name && [...folders ?? [""], ...stored.variants].every(staysInside)
    ? stored
    : undefined;
}

/** How a change to an item reaches its character. */
export interface FollowOptions {
  readonly say?: Say;
  /** Throws for a folder that is not to be touched. */
  readonly guard?: (folder: string) => Promise<unknown>;
  /** The caller sees to it itself, after several changes. */
  readonly followsLater?: boolean;
}

/** If a run is a batch's item, brings its character's export, mirrors and variants up to date. */
export async function followItem(
  folder: string,
  { say = warn, guard, followsLater }: FollowOptions,
): Promise<void> {
  const home = dirname(resolve(folder)), root = dirname(home);
  const character = !followsLater && await readCharacter(root, basename(home));
  if (
    !character || !character.members.some((one) => resolve(root, one.folder) === resolve(folder))
  ) return;
  const variants = await Promise.all(character.variants.map((name) => readCharacter(root, name)));
  for (const one of [character, ...variants].filter((one) => one !== undefined)) {
    try {
      const folders = one.members.flatMap((
        { folder, derived },
      ) => [folder, derived?.from ?? folder]);
      for (const name of guard ? new Set([one.name, ...folders.map(dirname)]) : []) {
        await guard!(join(root, name));
      }
      await readBack(root, one.name, say);
      for (const member of one.members.filter(({ derived }) => derived)) {
        if (!await follows(root, member)) await derive(root, member, say);
      }
      await exportCharacter(root, one, say);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // The run itself is saved by now.
      say(`The export of ${one.name} waits for the next batch. ${messageOf(error)}`, "loss");
    }
  }
}

/** Whether an edit of an item is a person's, which stays when the item is made again. */
export function isByHand({ id }: Edit): boolean {
  return id !== undefined && id !== BATCH;
}

/** A mirror or a variant is another run with one more edit. So it costs no job, and its recipe repeats it. */
async function derived(found: RunFolder, { flip, recolor = {}, skin, hold }: Edit): Promise<Run> {
  const base = await openHead(found), shown = new Set(base.palette.map(toHex));
  // Under its own id, an edit of the base would stay here after it is undone there.
  const edits = base.recipe.edits?.map((edit) => ({ ...edit, id: BATCH }));
  const swaps = Object.entries(recolor).filter(([from]) => shown.has(from));
  return await append({ ...base, recipe: { ...base.recipe, edits } }, [
    {
      id: BATCH,
      ...flip && { flip },
      ...skin && { skin },
      ...hold && { hold },
      ...swaps.length > 0 && { recolor: Object.fromEntries(swaps) },
    },
  ]);
}

/** Reads a run's folder, which may hold none. */
export type Reader = (folder: string) => Promise<RunFolder>;

/** Whether a mirror or a variant shows its base as that is now, apart from its own edits. */
export async function follows(
  root: string,
  member: Member,
  read: Reader = findRun,
): Promise<boolean> {
  const { from, change } = member.derived!;
  const [{ doc }, base] = await Promise.all(
    [member.folder, from].map((one) => read(join(root, one))),
  );
  if (!doc.head || !base.doc.head) return false;
  const { receipt } = doc.content;
  if (receipt?.from) return receipt.from === keyOf([base.doc.head.identity, change]);
  const [wanted, shown] = [
    await inherit(await derived(base, change), doc.editsOf(doc.head), isByHand),
    await openHead({ doc }),
  ];
  return identityOf(wanted) === doc.head.identity ||
    isDeepStrictEqual([wanted.frames, wanted.durations, wanted.pivots, wanted.events], [
      shown.frames,
      shown.durations,
      shown.pivots,
      shown.events,
    ]);
}

/** Makes a mirror or a variant from its base, which must be finished. */
export async function derive(root: string, member: Member, say?: Say): Promise<void> {
  const { from, change } = member.derived!, base = await withHandWork(join(root, from), say);
  const home = join(root, member.folder), { doc } = await findRun(home, say);
  const receipt = { version: RECEIPT_VERSION, from: keyOf([base.doc.head!.identity, change]) };
  await putRun(await derived(base, change), home, {
    say,
    receipt: (made) => ({ ...receipt, made }),
    inherits: isByHand,
  });
  const { made } = doc.content.receipt ?? {};
  if (made && !isDeepStrictEqual(settingsOf(made), settingsOf(doc.baseOf(doc.head!).recipe))) {
    say?.(
      `${member.folder} follows ${from}, so the options that were set in its own folder stay in its last take.`,
      "loss",
    );
  }
}

function asepriteOf(name: string): string {
  return `aseprite/${stemOf(name)}.aseprite`;
}

/** Writes a character's export, unless it shows its runs as they are. One that is missing is left out. Returns whether it has any. */
export async function exportCharacter(
  root: string,
  character: Character,
  say?: Say,
  read?: Reader,
): Promise<boolean> {
  const { name, members, variants, to, sheet, size } = character,
    folder = join(root, name, EXPORT_FOLDER);
  if (!await exists(join(root, name))) return false;
  return await inTurn(join(root, name), async () => {
    const runs: [string, RunFolder][] = [];
    for (const { action, folder } of members) {
      if (!await isRunFolder(join(root, folder))) continue;
      runs.push([action, await (read ?? ((path) => withHandWork(path, say)))(join(root, folder))]);
    }
    const plan = { name, members, variants, to, sheet, size };
    const shows = keyOf([plan, runs.map(([action, { doc }]) => [action, doc.head!.identity])]);
    const isOwn = (file: string): boolean => !/\.(aseprite|meta)$/.test(file);
    if (!runs.length) return false;
    if ((await readCharacter(root, name))?.shows === shows && await isAsWritten(folder, isOwn)) {
      return true;
    }
    const opened = await Promise.all(
      runs.map(async ([action, found]): Promise<[string, Reel]> => [action, await openHead(found)]),
    );
    const [{ writeExport }, { characterOf }] = await Promise.all([
      import("../export/export.ts"),
      import("../export/character.ts"),
    ]);
    const reels = inOneFrame(opened, size),
      { frames, actions, pivot, layers, points } = characterOf(name, reels);
    const whole = {
      frames,
      layers,
      points,
      durations: actions.flatMap((one) => one.durations),
      pivots: frames.map(() => pivot),
      loop: true,
    };
    await writeExport(reels, folder, { ...sheet, to, name }, say, async (file) => {
      // A file that a person gave layers stays for as long as it shows the character.
      const drawn = file === asepriteOf(name) && await readAseprite(join(folder, file));
      return !!drawn && !await asepriteDifference(whole, { ...drawn, tags: [] }) &&
        isDeepStrictEqual(drawn.tags?.map((tag) => tag.name), actions.map((one) => one.name));
    });
    const cell = { width: frames[0].width, height: frames[0].height, pivot };
    await writeFiles(join(root, name), {
      [CHARACTER]: jsonText({ version: CHARACTER_VERSION, ...plan, shows, cell }),
    });
    return true;
  }, { lock: "character" });
}

/** Actions that each fit a size may still have their pivots apart, which would grow the sheet's cell. */
function inOneFrame(reels: [string, Reel][], size?: Size): [string, Reel][] {
  const pivots = new Set(reels.flatMap(([, { pivots }]) => pivots.map(({ x, y }) => `${x},${y}`)));
  if (!size || pivots.size === 1) return reels;
  const names = reels.map(([name]) => name);
  return fitFrames(reels.map(([, reel]) => reel), size, names).map((reel, i) => [names[i], reel]);
}

/**
 * Takes what was drawn in a character's .aseprite file into its runs: each tag is one action. `members`
 * are those of a character whose folder does not list them.
 */
export async function readBack(
  root: string,
  name: string,
  say: Say = warn,
  members?: readonly Member[],
): Promise<void> {
  const file = asepriteOf(name),
    folder = join(root, name, EXPORT_FOLDER),
    path = join(folder, file);
  const hash = await hashOf(path), ours = hash && (await readLedger(folder)).get(file)?.sha256;
  if (!hash || !ours || ours.includes(hash)) return;
  const drawn = await readAseprite(path), stored = await readCharacter(root, name);
  if (!drawn) {
    return say(`${path} has changed but cannot be read, so its changes are in no run.`, "loss");
  }
  const [{ width, height }] = drawn.frames, cell = stored?.cell;
  // On the canvas that it was exported with, the art lies where it did even if the pivot was moved.
  const origin = cell?.width === width && cell.height === height ? cell.pivot : drawn.pivots?.[0];
  for (const member of stored?.members ?? members ?? []) {
    const home = join(root, member.folder),
      tag = drawn.tags?.find(({ name }) => name === member.action);
    const found = await findRun(home, say), key = `../${EXPORT_FOLDER}/${file}`;
    if (!found.doc.head || found.doc.content.saves[key]?.hash === hash) continue;
    if (!tag || !origin) {
      say(
        `${path} has no ${
          tag ? "pivot" : `tag "${member.action}"`
        }, so that action is not read back.`,
        "loss",
      );
      continue;
    }
    const part = partOf(drawn, range(tag.from, tag.to + 1), origin, await openHead(found));
    const drawing = { name: key, hash, drawn: { ...part, loop: tag.loop, tags: [tag] } };
    await transact(
      home,
      ({ hand }) => hand!.notes.forEach((note) => say(`${member.folder}: ${note}`)),
      { say, drawing },
    );
  }
}

/** Some frames of a character's file, on a run's own canvas. That grows for what was drawn beside it. */
function partOf(drawn: Reworked, indices: readonly number[], origin: Point, run: Reel): Reworked {
  const [{ width, height }] = run.frames;
  const cornerOf = (i: number): Point => {
    const { x, y } = run.pivots[i] ?? run.pivots.at(-1)!;
    return { x: Math.round(origin.x - x), y: Math.round(origin.y - y) };
  };
  const box = unionOf([
    { x: 0, y: 0, width, height },
    ...indices.map((at, i) => {
      const art = boundsOf(drawn.frames[at]), { x, y } = cornerOf(i);
      return art && { ...art, x: art.x - x, y: art.y - y };
    }),
  ])!;
  const corners = indices.map((_, i) => ({ x: cornerOf(i).x + box.x, y: cornerOf(i).y + box.y }));
  return {
    ...moveArt(
      artAt({ frames: drawn.frames, layers: drawn.layers, points: drawn.points }, indices),
      box,
      (i) => minus({ x: 0, y: 0 }, corners[i]),
    ),
    durations: indices.map((at) => drawn.durations![at]),
    pivots: drawn.pivots &&
      indices.map((at, i) => ({
        x: drawn.pivots![at].x - corners[i].x,
        y: drawn.pivots![at].y - corners[i].y,
      })),
  };
}
