// The files that a run was made from, which its folder keeps so that it can move.
import { extname } from "node:path";
import pLimit from "p-limit";
import { readBytes } from "../base/files/read.ts";
import { type Contents, FILES_AT_ONCE, hashOfContent } from "../base/files/write.ts";
import type { Animation, Run } from "../engine/results.ts";
import { encodePng } from "../image/codec.ts";
import { frameName } from "../image/reel.ts";
import { filesOf } from "../recipe/recipe.ts";
import { readDrawing } from "../steps/dress/mod.ts";
import { spriteOf } from "../steps/motion/mod.ts";
import { DRAWINGS, encodeSprite } from "../steps/sprite/sprite.ts";
import { type Base, readObject, type RunDocument } from "./document.ts";
import { type OpenedRun, storedRecipe } from "./revision.ts";

/** A run's sources, and its recipe naming them. */
type Sources = Pick<Base, "recipe" | "sources">;

/** Gives a document the files that a run was made from. */
export function addSources(doc: RunDocument, run: Run): Promise<Sources> {
  return run.stored ? ofOpened(doc, run as OpenedRun) : ofFresh(doc, run as Animation);
}

/** Gives a document one file as an object. It is read again when it is written, to spare memory. */
export async function addObject(
  doc: RunDocument,
  read: () => Promise<Uint8Array | undefined>,
): Promise<string | undefined> {
  const bytes = await read(), sha256 = bytes && hashOfContent(bytes);
  if (sha256) doc.pending[sha256] ??= { sha256, read: async () => (await read())! };
  return sha256;
}

async function ofOpened(doc: RunDocument, run: OpenedRun): Promise<Sources> {
  const { folder, sources } = run.stored;
  for (const [name, object] of folder === doc.folder ? [] : Object.entries(sources)) {
    await addObject(doc, () => readObject(folder, object, name));
  }
  return { recipe: storedRecipe(run), sources };
}

async function ofFresh(doc: RunDocument, { recipe, selection }: Animation): Promise<Sources> {
  const { clip, redrawn } = selection, repeat = { ...recipe };
  const small: Record<string, Contents[string] | Promise<Uint8Array>> = {};
  const sprite = spriteOf(clip);
  if (sprite) small[repeat.sprite = "input.png"] = encodeSprite(sprite.image);
  else delete repeat.sprite;
  // The copy of the sprite is flat, so its hidden layers become files.
  const hidden = DRAWINGS.filter((name) => sprite?.drawings?.[name] && !recipe[name]);
  for (const name of hidden) {
    small[repeat[name] = `${name}.png`] = encodePng(sprite!.drawings![name]!);
  }
  small["start.png"] = clip.start
    ? encodePng(clip.start.image)
    : clip.frames([0]).then(([first]) => encodePng(first));
  if (clip.source === "video" || clip.source === "sheet") {
    repeat[clip.source] = clip.files.length > 1 ? "video" : `video/${clip.files[0].name}`;
  }
  redrawn?.pngs.forEach((png, i, all) => small[`krea/${frameName(i, all.length)}`] = png);
  for (const file of clip.copies?.files ?? []) small[file.name] = file.read();
  Object.assign(repeat, clip.copies?.options);
  // These are kept above, in the form that the run used.
  const kept = ["sprite", "video", "sheet", ...Object.keys(clip.copies?.options ?? {})];
  const others = filesOf(recipe).filter(([key]) => !kept.includes(key));
  for (const [key, named] of Map.groupBy(others, ([key]) => key)) {
    const isList = Array.isArray(recipe[key]);
    const copies = named.map(([, path], i) => {
      const name = key.endsWith("_workflow")
        ? `${key}.json`
        : `${key}${isList ? `_${i + 1}` : ""}${extname(path).toLowerCase()}`;
      // A drawing's place may be known only from the canvas of the sprite's file, which is not kept.
      small[name] = DRAWINGS.some((one) => one === key)
        ? readDrawing(path, recipe.sprite, sprite).then(encodePng)
        : readBytes(path, key.replace("_", " "));
      return name;
    });
    Object.assign(repeat, { [key]: isList ? copies : copies[0] });
  }
  const reading = pLimit(FILES_AT_ONCE);
  const sources = await Promise.all([
    ...Object.entries(small).map(async ([name, pending]) => {
      const content = await pending, hash = hashOfContent(content);
      doc.pending[hash] = content;
      return [name, hash];
    }),
    ...clip.files.map((file) =>
      reading(async () => [`video/${file.name}`, await addObject(doc, () => file.read())])
    ),
  ]);
  return { recipe: repeat, sources: Object.fromEntries(sources) };
}
