import { createHash } from "node:crypto";
import { join } from "node:path";

/** The guid of an asset, by its file name. */
export type Guids = (file: string) => string;

/** Guids that depend only on `id` and the file's name, except where one is `kept`. */
export function guidsFor(id: string, kept: ReadonlyMap<string, string> = new Map()): Guids {
  return (file) => kept.get(file) ?? hexId(JSON.stringify([id, file]));
}

/** 32 hexadecimal digits that stand for a text. */
export function hexId(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 32);
}

/** The fileID of a named object. It stays the same when others are added to its file. */
export function fileId(name: string): number {
  return 2 ** 52 + parseInt(hexId(name).slice(0, 13), 16);
}

/** The guids of the assets in a folder. Scenes refer to them, so a new export must keep them. */
export async function readGuids(folder: string): Promise<Map<string, string>> {
  const guids = new Map<string, string>();
  for (const { name, isDirectory } of await Array.fromAsync(Deno.readDir(folder)).catch(() => [])) {
    if (isDirectory || !name.endsWith(".meta")) continue;
    const guid = /^guid: ([0-9a-f]{32})\s*$/m.exec(await Deno.readTextFile(join(folder, name)));
    if (guid) guids.set(name.slice(0, -".meta".length), guid[1]);
  }
  return guids;
}
