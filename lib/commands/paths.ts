import { basename, dirname, join, resolve } from "node:path";
import { namesFile } from "../image/color_fields.ts";
import type { RecipeInput } from "../recipe/schema.ts";
import type { Root } from "./root.ts";

/**
 * What a command does with a path.
 * - `read`: reads a file, or all of a folder.
 * - `palette`: the same, unless the value lists colours.
 * - `recipe`: reads a file that may be a recipe, and so what that names.
 * - `manifest`: reads a manifest, and so what that names.
 * - `clip`: reads an animation.
 * - `written`: writes a file, or anywhere in a folder.
 * - `folder`: writes a few things in a folder of the user's. The plan names those itself.
 */
export type Use = "read" | "palette" | "recipe" | "manifest" | "clip" | "written" | "folder";

/** A file or folder that some work writes, or needs to stay as it is. */
export interface Hold {
  readonly path: string;
  readonly writes: boolean;
}

/** The paths of one call. It makes each absolute, and passes it through the guard if there is one. */
export class Paths {
  readonly holds: Hold[] = [];
  /** Where relative paths start. */
  readonly folder: string;
  readonly #root?: Root;
  readonly #written = new Map<string, string>();

  constructor(folder: string | Root) {
    if (typeof folder !== "string") this.#root = folder;
    this.folder = typeof folder === "string" ? folder : folder.path;
  }

  async locate(given: string, use: Use): Promise<string> {
    const check = use === "recipe"
      ? "recipeFile"
      : use === "clip" || use === "manifest"
      ? use
      : use === "folder"
      ? "locate"
      : "whole";
    const path = await this.#root?.[check](given.trim()) ?? resolve(this.folder, given);
    // A run's recipe takes the run's hand work along.
    if (use === "recipe" && basename(path) === "recipe.json") {
      await this.locate(dirname(path), "read");
    }
    if (use !== "folder") this.holds.push({ path, writes: use === "written" });
    // A path that was only worked out from another is absolute, and no way of writing it.
    if (!this.#written.has(path) && given !== path) this.#written.set(path, given);
    return path;
  }

  /** `locate` for a value or a list. What is not a path is left for its schema to refuse. */
  async argument(value: unknown, use: Use): Promise<unknown> {
    if (Array.isArray(value)) return await Promise.all(value.map((one) => this.argument(one, use)));
    const isPath = use === "palette" ? namesFile(value) : typeof value === "string";
    return isPath ? await this.locate(value as string, use) : value;
  }

  /** Recipe options with absolute paths. */
  async options(given: RecipeInput): Promise<RecipeInput> {
    const { resolvePaths } = await import("../recipe/recipe.ts");
    const options = await this.#root?.options(given) ?? resolvePaths(given, this.folder);
    await this.argument(options.video, "clip");
    return options;
  }

  /** Checks a folder that is about to get these files or subfolders. */
  async output(folder: string, names: readonly string[]): Promise<void> {
    await this.#root?.output(folder, names);
  }

  /** Throws for a character's folder that is not to be touched, when one of its runs has changed. */
  readonly guard = async (folder: string): Promise<void> => await this.#root?.character(folder);

  /** A located path as the caller wrote it, for a result's text. */
  shown(path: string): string {
    const folder = this.#written.get(dirname(path));
    return this.#written.get(path) ?? (folder ? join(folder, basename(path)) : path);
  }
}
