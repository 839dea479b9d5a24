import { join } from "node:path";
import type { Files } from "../../base/files/write.ts";
import { encodePng } from "../../image/codec.ts";
import type { Reel } from "../../image/reel.ts";
import { type Character, checkReel, fileStem, type Overlay } from "../character.ts";
import { frameName } from "../../image/reel.ts";
import { stemOf } from "../names.ts";
import type { Sheet } from "../sheet.ts";
import { clipAsset, MATERIALS, prefabAsset, sampleRate, textureMeta } from "./assets.ts";
import { controllerAsset } from "./controller.ts";
import { partsOf } from "./gameplay.ts";
import { fileId, hexId, MAIN, meta, nativeMeta, nativeRef, spriteRef } from "./yaml.ts";

/** A sliced sheet, a clip an animation, a controller, and two prefabs that play the first. */
export function unityFiles(
  character: Character,
  sheet: Sheet,
  overlays: readonly Overlay[],
  guid: Guids,
): Files {
  const { stem, actions } = character, files: Files = {};
  const controller = `${stem}.controller`;
  const spritesOf = ({ stem, actions, pivot }: Character, sheet: Sheet): string[] => {
    const png = `${stem}.png`;
    const slices = actions.flatMap(({ stem, first, frames }) =>
      frames.map((_, i) => ({ ...sheet.cells[first + i], name: `${stem}_${i}` }))
    );
    Object.assign(files, {
      [png]: sheet.png,
      [`${png}.meta`]: textureMeta(guid(png), sheet, pivot, slices),
    });
    return slices.map(({ name }) => spriteRef(guid(png), fileId(name)));
  };
  const sprites = spritesOf(character, sheet), parts = partsOf(actions);
  const points = [...new Set(actions.flatMap(({ points = [] }) => points.flatMap(Object.keys)))];
  const layers = overlays.map(({ name, behind, visible, ...own }, n) => (
    {
      path: `Layer ${stemOf(name)}`,
      order: behind ? n - overlays.length : n + 1,
      visible,
      sprites: spritesOf(own.character, own.sheet),
    }
  ));
  const states = actions.map((action) => {
    const name = fileStem(character, action);
    const file = `${name}.anim`;
    const own = (all: readonly string[]): string[] =>
      all.slice(action.first, action.first + action.frames.length);
    files[file] = clipAsset(action, {
      ...{ name, parts, points, sprites: own(sprites), rate: sampleRate(action.durations) },
      layers: layers.map((layer) => ({ ...layer, sprites: own(layer.sprites) })),
    });
    files[`${file}.meta`] = nativeMeta(guid(file), MAIN.clip);
    return { name: action.stem, clip: nativeRef(guid(file), MAIN.clip) };
  });
  files[controller] = controllerAsset(stem, states);
  files[`${controller}.meta`] = nativeMeta(guid(controller), MAIN.controller);
  const played = nativeRef(guid(controller), MAIN.controller);
  const children = { parts, points, layers, first: actions[0] };
  for (const [ending, material] of Object.entries(MATERIALS)) {
    const prefab = `${stem}.${ending}`;
    files[prefab] = prefabAsset(stem, sprites[0], played, material, children);
    files[`${prefab}.meta`] = meta(guid(prefab), "PrefabImporter");
  }
  return files;
}

/**
 * `frame_00.png`… and `NAME.anim`, each with its .meta. Guids derive from `id`, so give each
 * folder of a project its own. `fps` is the clip's sample rate; the reel's durations time it.
 */
export async function unityClipFiles(
  reel: Reel,
  { name, id, fps }: { name: string; id: string; fps: number },
): Promise<Files> {
  checkReel(name, reel);
  const guid = guidsFor(id);
  const stem = stemOf(name);
  const clip = `${stem}.anim`;
  const files: Files = {};
  const sprites = await Promise.all(reel.frames.map(async (frame, i) => {
    const file = frameName(i, reel.frames.length);
    files[`${file}.meta`] = textureMeta(guid(file), frame, reel.pivots[i]);
    files[file] = await encodePng(frame);
    return spriteRef(guid(file), MAIN.sprite);
  }));
  files[clip] = clipAsset(reel, { name: stem, sprites, rate: fps });
  files[`${clip}.meta`] = nativeMeta(guid(clip), MAIN.clip);
  return files;
}

/** The guid of an asset, by its file name. */
export type Guids = (file: string) => string;

/** Guids that depend only on `id` and the file's name, except where one is `kept`. */
export function guidsFor(id: string, kept: ReadonlyMap<string, string> = new Map()): Guids {
  return (file) => kept.get(file) ?? hexId(JSON.stringify([id, file]));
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
