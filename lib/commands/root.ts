import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { InputError } from "../base/errors.ts";
import { readRecord } from "../base/files/ledger.ts";
import { readHead } from "../base/files/read.ts";
import { exists } from "../base/files/write.ts";
import { isRecord, tidyKeys } from "../base/options/parse.ts";
import { META } from "../document/meta.ts";
import { isAseprite, sniffImage } from "../image/sniff.ts";
import { fromPvs } from "../recipe/pvs.ts";
import { mapPaths, resolvePaths } from "../recipe/recipe.ts";
import { type RecipeInput, recipeSchema } from "../recipe/schema.ts";
import { filesOfAtlas, jsonFor } from "../steps/motion/file/atlas.ts";

/** How mp4 and mov, webm and mkv, avi and Ogg files begin, in Latin-1. */
const MOVIE = /^(.{4}(ftyp|moov|mdat|wide|free)|.Eß£|RIFF|OggS)/s;

/** Whether `path` is `folder` or lies under it. Both are absolute. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/**
 * The folder that another program or a page may work in. Every path passes one of these methods before it is
 * used. They take it as relative to the folder, and throw if it, or what it names, leads out.
 */
export class Root {
  private constructor(readonly path: string) {}

  static async open(folder: string): Promise<Root> {
    const path = await Deno.realPath(folder).catch(() => undefined);
    // The top of the disk confines nothing, and some programs start their children there.
    if (path && path !== dirname(path) && (await Deno.stat(path)).isDirectory) {
      return new Root(path);
    }
    throw new InputError(`${folder} is not a project's folder. Name the folder to work in.`);
  }

  /** The real path of a file or folder, which need not exist yet. */
  async locate(given: string): Promise<string> {
    const path = resolve(this.path, given), real = await followLinks(path);
    // Options are trimmed when they are parsed, which would make this another path.
    if (real && isWithin(this.path, real) && [path, real].every((p) => p === p.trim())) return real;
    throw new InputError(
      `${given} is outside ${this.path}, or a link that does not lead into it. Only files ` +
        "under that folder are read and written: use a path inside it.",
    );
  }

  /** A file or folder that is used whole: with all the links in it and, for a run, its recipe. */
  async whole(given: string): Promise<string> {
    const path = await this.#withLinks(given);
    if (!await isFolder(path)) return path;
    await this.#checkRecipe(path, "recipe.json");
    return path;
  }

  /** A run that is opened or changed, but not run: with all the links in it, and its edits' pictures. */
  async run(given: string): Promise<string> {
    const path = await this.#withLinks(given), content = await readRecord(path, "recipe.json");
    const { edits } = tidyKeys(recipeSchema, content ?? {}) as RecipeInput;
    await naming(join(path, "recipe.json"), () => this.options({ edits }, path));
    return path;
  }

  /** A batch's character, with each of its runs. */
  async character(given: string): Promise<void> {
    const path = await this.#withLinks(given);
    for (const { name, isFile } of await entriesOf(path)) {
      if (!isFile) await this.run(join(path, name));
    }
  }

  /** A folder that gets these files or subfolders, beside others that are none of our business. */
  async output(given: string, names: readonly string[]): Promise<string> {
    const folder = await this.locate(given);
    const ours = (await entriesOf(folder)).map(({ name }) => name)
      .filter((name) => name.startsWith(".spritereel"));
    for (const name of [...names, ...ours]) await this.#withLinks(join(folder, name));
    return folder;
  }

  /** An animation to read. ffmpeg would follow a playlist to any file, so those are refused. */
  async clip(given: string): Promise<string> {
    const path = await this.whole(given);
    // Earlier work may be about to make it.
    if (!await exists(path) || await isFolder(path)) return path;
    // A packed sheet is read with the files beside it.
    const json = jsonFor(path);
    if (json) await this.locate(json);
    for (const file of await filesOfAtlas(path)) await this.locate(file);
    if (json === path) return path;
    const head = await readHead(path, "animation");
    if (sniffImage(head) || isAseprite(head) || MOVIE.test(String.fromCharCode(...head))) {
      return path;
    }
    throw new InputError(
      `${given} is not a picture or a movie. Give a run, a folder of frames, or a PNG, GIF, ` +
        "WebP, Aseprite, mp4 or webm file.",
    );
  }

  /** Recipe options with absolute paths. This precedes parsing, which reads palette files. */
  async options(given: object, folder = this.path): Promise<RecipeInput> {
    const options = resolvePaths(tidyKeys(recipeSchema, given) as RecipeInput, folder);
    for (const path of pathsIn(options)) await this.#withLinks(path);
    return options;
  }

  /** A recipe file. One that is missing or damaged is left for its reader to explain. */
  async recipeFile(given: string): Promise<string> {
    const path = await this.locate(given);
    await this.#checkRecipe(dirname(path), basename(path));
    return path;
  }

  /** A manifest. Its files stand under many keys, so every text in it is taken for a path. */
  async manifest(given: string): Promise<string> {
    const path = await this.locate(given), folder = dirname(path);
    const texts = textsIn(await readRecord(folder, basename(path))).filter((text) =>
      !text.startsWith("data:")
    );
    await naming(path, async () => {
      for (const text of new Set(texts.flatMap((one) => [one, ...one.split("\n")]))) {
        // Text that names the folder itself would have all of that searched for links.
        if (/[^\s./\\]/.test(text) || text.includes("..")) {
          await this.options({ sprite: text }, folder);
        }
      }
    });
    return path;
  }

  async #checkRecipe(folder: string, name: string): Promise<void> {
    const content = await readRecord(folder, name);
    if (!isRecord(content)) return;
    await naming(join(folder, name), () => this.options(fromPvs(content), folder));
  }

  async #withLinks(given: string): Promise<string> {
    const path = await this.locate(given);
    await this.#checkLinks(path);
    // A run's frames take their timing from the folder above.
    for (const named of [resolve(this.path, given), path]) {
      if (basename(named) === "frames") await this.locate(join(dirname(named), META));
    }
    return path;
  }

  async #checkLinks(folder: string, seen = new Set<string>()): Promise<void> {
    if (seen.has(folder)) return;
    seen.add(folder);
    for (const { name, isDirectory, isSymlink } of await entriesOf(folder)) {
      if (isSymlink) await this.#checkLinks(await this.locate(join(folder, name)), seen);
      else if (isDirectory) await this.#checkLinks(join(folder, name), seen);
    }
  }
}

/** Where a path really is, or would be made. `undefined` for a link that leads nowhere. */
async function followLinks(path: string): Promise<string | undefined> {
  if (path === dirname(path) || await exists(path)) {
    return await Deno.realPath(path).catch(() => undefined);
  }
  const parent = await followLinks(dirname(path));
  return parent && join(parent, basename(path));
}

function textsIn(value: unknown): string[] {
  return typeof value === "string"
    ? [value]
    : typeof value === "object" && value
    ? Object.values(value).flatMap(textsIn)
    : [];
}

function pathsIn(options: RecipeInput): string[] {
  const paths: string[] = [];
  mapPaths(options, (path) => (paths.push(path), path));
  return paths;
}

async function naming(file: string, check: () => Promise<unknown>): Promise<void> {
  await check().catch((cause) => {
    if (!(cause instanceof InputError)) throw cause;
    throw new InputError(`In ${file}: ${cause.message}`, { cause });
  });
}

function entriesOf(folder: string): Promise<Deno.DirEntry[]> {
  return Array.fromAsync(Deno.readDir(folder)).catch(() => []);
}

function isFolder(path: string): Promise<boolean> {
  return Deno.stat(path).then(({ isDirectory }) => isDirectory, () => false);
}
