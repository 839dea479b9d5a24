// The start page: a file comes in, is looked at, and becomes a character of the project's manifest.

import { basename, dirname, join, parse, sep } from "node:path";
import { z } from "zod";
import type { Amendment } from "../../apps/batch/amend.ts";
import { folderName } from "../../apps/batch/items.ts";
import { actionsFrom, KINDS, understand } from "../../apps/understand.ts";
import { InputError } from "../../base/errors.ts";
import { hashOf } from "../../base/files/ledger.ts";
import { exists, hashOfContent, writeFiles } from "../../base/files/write.ts";
import { choice, text } from "../../base/options/fields.ts";
import { parseOptions } from "../../base/options/parse.ts";
import type { Root } from "../../commands/root.ts";
import { distinct, stemOf } from "../../export/names.ts";
import { encodeDataUrl } from "../../image/data_url.ts";
import { longerSide } from "../../image/geometry.ts";
import { shrink } from "../../image/resize.ts";
import { termNamed } from "../../puppet/vocabulary.ts";
import { sample } from "../view.ts";
import type { Creation, Finding } from "./project_protocol.ts";

/** Where the page keeps the files that it is given. */
const ART = "art";
/** The manifest of characters that begin on the page, and their batch's folder. */
export const PROJECT = { manifest: "characters.json", out: "out/characters" } as const;
/** The frames of a file that the page shows, and their longer side. */
const MOST_PICTURES = 12, PICTURE_SIDE = 160;

const inspectionSchema = z.object({
  file: text(),
  kind: choice(...KINDS).optional(),
  view: text().optional(),
  description: text().optional(),
});

/** What the start page sends to make a character. */
export const creationSchema = inspectionSchema.extend({
  kind: choice(...KINDS),
  name: text(),
  motion: choice("puppet", "wan", "hosted").optional(),
  actions: z.array(text()).min(1, "must name an action"),
  go: z.boolean().optional(),
});

/** Keeps a file under `art/`, and returns its path. It replaces none. */
export async function keepUpload(root: Root, given: string, bytes: Uint8Array): Promise<string> {
  if (!bytes.length) throw new InputError(`${given} is empty.`);
  const { name, ext } = parse(given), ending = /^\.\w{1,8}$/.test(ext) ? ext.toLowerCase() : "";
  for (let n = 1;; n++) {
    const file = `${ART}/${stemOf(name)}${n > 1 ? `-${n}` : ""}${ending}`,
      path = await root.locate(file);
    if (!await exists(path)) await writeFiles(dirname(path), { [basename(path)]: bytes });
    if (await hashOf(path) === hashOfContent(bytes)) return file;
  }
}

/** What a file in the folder is. */
export async function inspect(root: Root, body: unknown): Promise<Finding> {
  const { file, ...said } = parseOptions(inspectionSchema, body);
  const { pictures, facts, ...found } = await understand(await root.clip(file), said);
  const shown = sample(pictures.length, MOST_PICTURES).map((i) =>
    shrink(pictures[i], Math.ceil(longerSide(pictures[i]) / PICTURE_SIDE))
  );
  return {
    ...found,
    facts: facts.map((fact) => fact.replaceAll(join(root.path, ART) + sep, "")),
    pictures: await Promise.all(shown.map(encodeDataUrl)),
  };
}

/** An action's name and options. A sentence is called after its first word, unless that is `taken`. */
export function actionFor(
  words: string,
  taken: readonly string[] = [],
): [name: string, options: Record<string, unknown>] {
  if (termNamed(words)) return [words, {}];
  return [distinct([...taken, folderName(words.split(/\s+/)[0])]).at(-1)!, { action: words }];
}

/** The character that a creation asks for. */
export async function characterFor(
  root: Root,
  { file, kind, view, description, motion, actions }: Creation,
): Promise<Amendment> {
  if (kind !== "sprite") return await actionsFrom(await root.clip(file), file, kind, actions);
  const all = new Map<string, Record<string, unknown>>();
  for (const words of actions) {
    all.set(...actionFor(words, [...all.keys(), ...actions.filter(termNamed)]));
  }
  return { options: { sprite: file, view, description, motion }, actions: Object.fromEntries(all) };
}
