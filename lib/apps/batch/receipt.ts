// An item's receipt says what the manifest asked for, and what the batch made of that. So the next batch
// can tell a change in the manifest from one that a person made in the item's folder, and keep both.
import { join } from "node:path";
import { digest } from "../../base/digest.ts";
import { readBytes, unreadable } from "../../base/files/read.ts";
import { hashOfContent } from "../../base/files/write.ts";
import { isByHand, RECEIPT_VERSION } from "../../document/character.ts";
import { keyOf, type Receipt, type RunDocument } from "../../document/document.ts";
import { recipeOf } from "../../document/revision.ts";
import { withMotion } from "../../engine/evaluate.ts";
import { migrateRecipe } from "../../recipe/migrate.ts";
import { filesOf, parseRecipe } from "../../recipe/recipe.ts";
import type { Recipe } from "../../recipe/schema.ts";
import { SHEET_OPTIONS } from "../../recipe/sheet_options.ts";
import { filesOfAtlas } from "../../steps/motion/file/atlas.ts";
import { chosenSource, SOURCES } from "../../steps/motion/mod.ts";

type Options = Record<string, unknown>;

/** A character's export is made apart from its items, so these remake none. */
const OF_EXPORT = ["export", ...Object.keys(SHEET_OPTIONS)];
/** What a folder cannot overrule: the manifest's files, and what is no choice of a person's. */
const OF_MANIFEST = [...OF_EXPORT, "sprite", "video", "sheet", "name", "edits", "sent", "version"];

/** How an item stands to its folder. */
export interface Standing {
  /** Whether the folder has what the manifest asks for, whatever was done to it since. */
  readonly isCurrent: boolean;
  /** What to make: the manifest's recipe, with its motion decided and the folder's own options. */
  readonly recipe: Recipe;
  /** The options that the folder keeps against the manifest. */
  readonly own: readonly string[];
  /** Those that the manifest has since set otherwise. */
  readonly overruled: readonly string[];
  /** Set if it stays with the puppet although a server is named. */
  readonly keepsPuppet: boolean;
  /** Whether the manifest gives it edits, or did so the last time. */
  readonly hadEdits: boolean;
  /** The receipt, once `made` is known. */
  receipt(made: Options): Receipt;
}

/** Compares an item with its folder. `usual` is the motion of one that names none and is new. */
export async function standingOf(
  given: Recipe,
  look: string,
  doc: RunDocument,
  usual: Recipe["motion"],
): Promise<Standing> {
  const { head, content: { receipt } } = doc, base = head && doc.baseOf(head);
  const now: Options = base?.recipe ?? {}, made: Options = { ...receipt?.made ?? now };
  const defaults: Options = parseRecipe(),
    stated = (key: string): boolean => keyOf([(given as Options)[key]]) !== keyOf([defaults[key]]);
  // Release 0.1.0 dropped the receipt when a rig or a guide was made in the folder.
  if (!receipt) { for (const key of ["rig", "parts", "guide"]) delete made[key]; }
  // A recipe of version 1 had its start image written out, on which its video depends.
  if (!receipt?.asked && now.side === 384 && SOURCES[base!.facts.motion].kind === "generated") {
    for (const key of ["side", "canvas", "key"]) made[key] = defaults[key];
  }
  const changedHere = Object.keys({ ...now, ...made })
    .filter((key) => !OF_MANIFEST.includes(key) && keyOf([now[key]]) !== keyOf([made[key]]));

  // An item that the puppet made for want of a server is made again once there is one, unless a
  // person has worked on it since.
  const earlier = made.motion as Recipe["motion"];
  const mayChange = !given.motion && earlier === "puppet" && usual !== "puppet";
  const keepsPuppet = mayChange && (changedHere.length > 0 || doc.editsOf(head!).some(isByHand));
  const motion = given.motion ?? (mayChange && !keepsPuppet ? usual : earlier ?? usual);
  const isOfFile = chosenSource(given) && !given.motion && !given.guide;
  const wanted = withMotion({ ...given, motion: isOfFile ? undefined : motion }, {});

  const asked = await askedIn(wanted);
  const changed = receipt?.asked
    ? Object.keys({ ...asked, ...receipt.asked }).filter((key) =>
      keyOf([asked[key]]) !== keyOf([receipt.asked![key]])
    )
    : fingerprintsOf(asked).includes(receipt?.fingerprint ?? "")
    ? []
    : [...Object.keys(asked).filter(stated), "fingerprint"];
  const { own = [], overruled = [] } = Object.groupBy(
    changedHere,
    (key) => changed.includes(key) ? "overruled" : "own",
  );
  const folders: Options = base ? recipeOf(doc, base) : {};
  const recipe = {
    ...await migrateRecipe(wanted),
    ...Object.fromEntries(own.map((key) => [key, folders[key]])),
  };
  return {
    isCurrent: !!head && !changed.length && (receipt!.look ?? look) === look,
    // The prompts go on being sent as they were, for as long as their words are the same.
    recipe: { ...recipe, sent: recipe.sent ?? folders.sent as Recipe["sent"] },
    ...{ own, keepsPuppet, hadEdits: !!(given.edits ?? receipt?.asked?.edits) },
    overruled: overruled.filter((key) => keyOf([asked[key]]) !== keyOf([now[key]])),
    receipt: (saved) => ({
      ...{ version: RECEIPT_VERSION, asked, look },
      made: { ...saved, ...Object.fromEntries(own.map((key) => [key, made[key]])) },
    }),
  };
}

/** A recipe with the content of its input files in place of their paths, wherever they lie. */
async function askedIn(recipe: Recipe): Promise<Options> {
  const asked: Options = { ...recipe };
  for (const key of [...OF_EXPORT, "version"]) delete asked[key];
  for (const [key, files] of Map.groupBy(filesOf(recipe), ([key]) => key)) {
    const hashes = files.map(([, path]) => digestInput(path, key.replace("_", " ")));
    asked[key] = (await Promise.all(hashes)).join();
  }
  return asked;
}

/** What receipts before version 3 hold of the same options, for either version of recipes. */
function fingerprintsOf(asked: Options): string[] {
  // They have no hash of a folder's files.
  const video = String(asked.video).startsWith("folder ") ? { video: String({}) } : {};
  return [{ version: 2 }, { version: 1, side: asked.side ?? 384 }].map((released) => {
    const parts: Options = { ...asked, ...video, ...released };
    const keys = Object.keys(parts).sort().filter((key) => parts[key] !== undefined);
    return digest(JSON.stringify(keys.flatMap((key) => [key, parts[key]])));
  });
}

/** A hash of a file, or of the files in a folder. */
export async function digestInput(path: string, what: string): Promise<string> {
  const { isDirectory } = await Deno.stat(path).catch((cause) => {
    throw unreadable(path, what, cause);
  });
  if (!isDirectory) {
    const files = what === "video" ? await filesOfAtlas(path) : [path];
    return (await Promise.all(files.map((file) => readBytes(file, what)))).map(hashOfContent)
      .join();
  }
  const entries = await Array.fromAsync(Deno.readDir(path));
  const names = entries.filter(({ name, isDirectory }) => !isDirectory && !name.startsWith("."))
    .map(({ name }) => name);
  const hashes: string[] = [];
  for (const name of names.sort()) {
    hashes.push(name, hashOfContent(await readBytes(join(path, name), what)));
  }
  return `folder ${keyOf(hashes)}`;
}
