// A frame's id says where it came from: this frame of that file, or this key of that action. Edits
// are stored under these ids, so a change in how they are formed needs a migration.
import { digest } from "../../base/digest.ts";
import type { Bitmap, Point } from "../../image/bitmap.ts";
import type { Clip } from "./clip.ts";

/** Hexadecimal digits of a hash in an id: enough to tell a few thousand frames apart. */
const DIGITS = 8;

/** The ids of a clip's frames. `tag` is the part of its file that was read. */
export async function frameIdsOf(clip: Clip, tag?: string): Promise<readonly string[]> {
  if (clip.frameIds) return clip.frameIds;
  if (clip.motion.kind === "art") return pixelIds(clip.previews);
  const hashes: string[] = [];
  for (const file of clip.files) hashes.push(digest(await file.read()));
  return footageIds(hashes, clip.previews.length, tag);
}

/**
 * The ids of `count` frames, from the hashes of the files that hold them: one for all, or one each.
 * They do not depend on the decoder, which differs between machines.
 */
export function footageIds(hashes: readonly string[], count: number, tag = ""): string[] {
  const names = hashes.map((hash) => hash.slice(0, DIGITS));
  return distinctIds(
    Array.from({ length: count }, (_, t) => names.length > 1 ? names[t] : `${names[0]}:${tag}${t}`),
  );
}

/** The ids of a sheet's figures, by where each stands, so that another count leaves them as they are. */
export function figureIds(hash: string, places: readonly Point[]): string[] {
  return distinctIds(places.map(({ x, y }) => `${hash.slice(0, DIGITS)}:${x},${y}`));
}

/** The ids of an artist's frames. */
export function pixelIds(previews: readonly Bitmap[]): string[] {
  return drawingIds(previews.map(({ data }) => digest(data).slice(0, DIGITS)));
}

/**
 * An artist may move a frame in the file, or retouch it, so its id has two names: its hash, and its
 * place. Either finds it. Repeats of a drawing are numbered, so that none passes for another.
 */
export function drawingIds(hashes: readonly string[]): string[] {
  return hashes.map((hash, t) => {
    const same = [...hashes.keys()].filter((i) => hashes[i] === hash);
    return `${hash}:${same.indexOf(t) + 1}/${same.length} ${t + 1}/${hashes.length}`;
  });
}

/** The index of the frame that has an id, or else its first name, or else its second. */
export function indexOfId(ids: readonly string[], id: string): number {
  const found = id.split(" ").map((name, n) =>
    ids.findIndex((other) => other.split(" ")[n] === name)
  );
  return found.find((index) => index >= 0) ?? -1;
}

/** The id of the key that begins at `tick` of an action. Equal phases of two lengths are one key. */
export function keyId(action: string, tick: number, length: number): string {
  return `${action}@${+(tick % length / length).toFixed(3)}`;
}

/**
 * Ids with each repeat numbered, so that a fix on a repeated drawing stays on its own frame.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * assert.deepEqual(distinctIds(["a", "b", "a"]), ["a", "b", "a~2"]);
 * ```
 */
export function distinctIds(ids: readonly string[]): string[] {
  const taken = new Set(ids), seen = new Set<string>();
  return ids.map((id) => {
    if (!seen.has(id)) return seen.add(id) && id;
    const numbered = (n: number): string => id.replace(/\S+/g, `$&~${n}`);
    let n = 2;
    while (taken.has(numbered(n))) n++;
    return taken.add(numbered(n)) && numbered(n);
  });
}
