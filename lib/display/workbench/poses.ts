// Key poses. The page sends pictures, while the recipe's `to` names files.

import { join } from "node:path";
import { z } from "zod";
import { digest } from "../../base/digest.ts";
import { InputError } from "../../base/errors.ts";
import { readBytes } from "../../base/files/read.ts";
import { exists } from "../../base/files/write.ts";
import { crop } from "../../image/geometry.ts";
import type { Recipe } from "../../recipe/schema.ts";
import { canvasOf, encodeSprite, readSprite } from "../../steps/sprite/mod.ts";
import { type Changes, withChanges } from "./controls.ts";
import { pictureField } from "./drafts.ts";

const urlOf = (png: Uint8Array): string => `data:image/png;base64,${png.toBase64()}`;

/** The key poses that a run was made with. */
export function posesOf({ to = [] }: Recipe): Promise<string[]> {
  return Promise.all(to.map(async (path) => urlOf(await readBytes(path, "key pose"))));
}

/** Temporary files for pictures from the page. A run that is made from them keeps its own copies. */
export class PoseFiles {
  #folder?: Promise<string>;

  /** A recipe with changes from the page, whose `to` holds pictures. */
  async recipeWith(recipe: Recipe, { to, ...changes }: Changes): Promise<Recipe> {
    if (to === undefined) return withChanges(recipe, changes);
    const { data: pictures } = z.array(pictureField).safeParse(to ?? []);
    if (!pictures) {
      throw new InputError("The workbench opens no file outside the run. Send the picture itself.");
    }
    const paths = await Promise.all(pictures.map((url, i) => this.#write(url, `pose ${i + 1}`)));
    return withChanges({ ...recipe, to: paths.length ? paths : undefined }, changes);
  }

  /** A picture as pixel art at its own size, so that an enlarged one does not swell the document. */
  async native(url: string): Promise<string> {
    const path = await this.#write(url, "picture");
    const { image } = await readSprite(path).catch((cause) => {
      if (!(cause instanceof InputError)) throw cause;
      throw new InputError(cause.message.replaceAll(path, "That file"), { cause });
    });
    const canvas = await canvasOf(path, image);
    return urlOf(await encodeSprite(canvas ? crop(image, canvas) : image));
  }

  async close(): Promise<void> {
    if (this.#folder) await Deno.remove(await this.#folder, { recursive: true }).catch(() => {});
  }

  async #write(url: string, name: string): Promise<string> {
    const root = await (this.#folder ??= Deno.makeTempDir({ prefix: "spritereel-poses-" }));
    const folder = join(root, digest(url)), path = join(folder, `${name}.png`);
    if (await exists(path)) return path;
    await Deno.mkdir(folder, { recursive: true });
    await Deno.writeFile(path, Buffer.from(url.slice(url.indexOf(",") + 1), "base64"));
    return path;
  }
}
