import type { Files } from "../../../base/files/write.ts";
import { type Character, fileStem } from "../character.ts";
import type { Sheet } from "../sheet.ts";
import { clipAsset, sampleRate } from "./clip.ts";
import { controllerAsset } from "./controller.ts";
import { fileId, type Guids } from "./ids.ts";
import { prefabAsset } from "./prefab.ts";
import { textureMeta } from "./texture.ts";
import { MAIN, meta, nativeMeta, nativeRef, spriteRef } from "./yaml.ts";

/** A sliced sheet, a clip an animation, a controller, and a prefab that plays the first. */
export function unityFiles(character: Character, sheet: Sheet, guid: Guids): Files {
  const { stem, actions, pivot } = character;
  const [png, controller, prefab] = ["png", "controller", "prefab"].map((end) => `${stem}.${end}`);
  const slices = actions.flatMap(({ stem, first, frames }) =>
    frames.map((_, i) => ({ ...sheet.boxes[first + i], name: `${stem}_${i}` }))
  );
  const sprites = slices.map(({ name }) => spriteRef(guid(png), fileId(name)));
  const files: Files = {};
  const states = actions.map((action) => {
    const name = fileStem(character, action), file = `${name}.anim`;
    files[file] = clipAsset(action, {
      name,
      sprites: sprites.slice(action.first, action.first + action.frames.length),
      rate: sampleRate(action.durations),
    });
    files[`${file}.meta`] = nativeMeta(guid(file), MAIN.clip);
    return { name: action.stem, clip: nativeRef(guid(file), MAIN.clip) };
  });
  return {
    ...files,
    [png]: sheet.png,
    [`${png}.meta`]: textureMeta(guid(png), sheet, pivot, slices),
    [controller]: controllerAsset(stem, states),
    [`${controller}.meta`]: nativeMeta(guid(controller), MAIN.controller),
    [prefab]: prefabAsset(stem, sprites[0], nativeRef(guid(controller), MAIN.controller)),
    [`${prefab}.meta`]: meta(guid(prefab), "PrefabImporter"),
  };
}
