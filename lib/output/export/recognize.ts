import { Buffer } from "node:buffer";
import { join } from "node:path";
import type { Target } from "../../recipe/targets.ts";

/**
 * For each target, text that our export has and that an editor leaves in when it saves the file
 * again. It is in the character's file with the given ending, or else in each file itself.
 */
const MARKS: Record<Target, { ending?: string; text: string }> = {
  unity: { ending: "controller", text: "AnimatorController" },
  godot: { ending: "tres", text: "SpriteFrames" },
  godot3: { ending: "tres", text: "SpriteFrames" },
  sheet: { ending: "json", text: "frameTags" },
  aseprite: { text: "pivot" },
  apng: { text: "pivot" },
  gif: { text: "GIF8" },
};

/**
 * Whether a file that no ledger lists, such as `godot/hero.tscn`, could be an export of ours: one by
 * release 0.1.0, which recorded none, or one that was copied without its ledger. It is no proof, so
 * such a file is kept and never just replaced.
 */
export async function mayBeExport(folder: string, name: string): Promise<boolean> {
  const [target, file] = name.split("/");
  if (!file || !Object.hasOwn(MARKS, target)) return false;
  // Unity writes a .meta beside any asset, and leaves it behind when the asset is deleted.
  if (file.endsWith(".meta")) return true;
  const { ending, text } = MARKS[target as Target];
  const marked = ending ? `${file.split(/[@.]/)[0]}.${ending}` : file;
  const bytes = await Deno.readFile(join(folder, target, marked)).catch(() => new Uint8Array());
  return Buffer.from(bytes).includes(text);
}

/** Unity rewrites every .meta that it imports. Its version stays while ours has nothing new to say. */
export function isSettledMeta(name: string, asBefore: boolean): boolean {
  return asBefore && name.endsWith(".meta");
}
