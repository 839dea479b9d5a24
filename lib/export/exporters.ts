import { Buffer } from "node:buffer";
import { join } from "node:path";
import { type Files, jsonText } from "../base/files/write.ts";
import { encodeApng } from "../image/apng.ts";
import { encodeGif } from "../image/gif.ts";
import type { Reel } from "../image/reel.ts";
import type { Target } from "../recipe/targets.ts";
import { encodeAseprite } from "./aseprite.ts";
import { type Character, fileStem, type Overlay } from "./character.ts";
import { godot3Files, godotFiles } from "./godot.ts";
import type { Sheet } from "./sheet.ts";
import { sheetJson } from "./sheet_json.ts";
import { type Guids, unityFiles } from "./unity/unity.ts";

/** How one target's files are written, and recognised later. */
interface Exporter {
  /** The files, by their name in the target's folder. */
  files(character: Character, sheet: Sheet, overlays: readonly Overlay[], guids: Guids): Files;
  /** Whether its frames are packed into a sheet. */
  readonly hasSheet?: true;
  /**
   * Text that our export has and that an editor keeps when it saves the file again. It is in the
   * character's file with the given ending, or else in each file itself.
   */
  readonly signature: { readonly text: string; readonly ending?: string };
}

/** Every export target. */
export const EXPORTERS: Readonly<Record<Target, Exporter>> = {
  unity: {
    files: unityFiles,
    hasSheet: true,
    signature: { text: "AnimatorController", ending: "controller" },
  },
  godot: { files: godotFiles, hasSheet: true, signature: { text: "SpriteFrames", ending: "tres" } },
  godot3: {
    files: godot3Files,
    hasSheet: true,
    signature: { text: "SpriteFrames", ending: "tres" },
  },
  sheet: {
    files: sheetFiles,
    hasSheet: true,
    signature: { text: "frameTags", ending: "json" },
  },
  aseprite: {
    files: (character) => ({ [`${character.stem}.aseprite`]: encodeAseprite(character) }),
    signature: { text: "pivot" },
  },
  apng: { files: filePerAction("png", encodeApng), signature: { text: "pivot" } },
  gif: { files: filePerAction("gif", encodeGif), signature: { text: "GIF8" } },
};

function sheetFiles(
  { stem, actions }: Character,
  sheet: Sheet,
  overlays: readonly Overlay[] = [],
): Files {
  return Object.assign({
    [`${stem}.png`]: sheet.png,
    [`${stem}.json`]: jsonText(sheetJson(actions, sheet, `${stem}.png`, overlays)),
  }, ...overlays.map(({ character, sheet }) => sheetFiles(character, sheet)));
}

function filePerAction(ending: string, encode: (reel: Reel) => Uint8Array): Exporter["files"] {
  return (body, _, overlays) =>
    Object.fromEntries(
      [body, ...overlays.map(({ character }) => character)].flatMap((character) =>
        character.actions.map((
          action,
        ) => [`${fileStem(character, action)}.${ending}`, encode(action)])
      ),
    );
}

/**
 * Whether a file that no ledger lists, such as `godot/hero.tscn`, could be an export of ours: one by
 * release 0.1.0, which recorded none, or one that was copied without its ledger. It is no proof, so
 * such a file is kept and never just replaced.
 */
export async function mayBeExport(folder: string, name: string): Promise<boolean> {
  const [target, file] = name.split("/");
  if (!file || !Object.hasOwn(EXPORTERS, target)) return false;
  // Unity writes a .meta beside any asset, and leaves it behind when the asset is deleted.
  if (file.endsWith(".meta")) return true;
  const { ending, text } = EXPORTERS[target as Target].signature;
  const marked = ending ? `${file.split(/[@.]/)[0]}.${ending}` : file;
  const bytes = await Deno.readFile(join(folder, target, marked)).catch(() => new Uint8Array());
  return Buffer.from(bytes).includes(text);
}

/** Unity rewrites every .meta that it imports. Its copy is kept unless our settings have changed. */
export function isSettledMeta(name: string, asBefore: boolean): boolean {
  return asBefore && name.endsWith(".meta");
}
