// A run is one document: a JSON file, and the objects that it names by their content. All else in the
// folder is written from it.
import { basename, join, resolve } from "node:path";
import { digest } from "../base/digest.ts";
import { staysInside } from "../base/files/ledger.ts";
import { type Contents, hashOfContent } from "../base/files/write.ts";
import type { Format } from "../export/options.ts";
import { TRACKS } from "../image/layers.ts";
import type { Layer } from "../image/reel.ts";
import type { Recipe, RecipeInput } from "../recipe/schema.ts";
import { sheetOptionsOf } from "../recipe/sheet_options.ts";
import type { Target } from "../recipe/targets.ts";
import type { Edit } from "../steps/edit/mod.ts";
import type { Raster } from "../steps/raster/mod.ts";
import type { Provenance } from "../steps/verdict/mod.ts";
import type { Score } from "../steps/verdict/score.ts";

/** The document's name, and the folder of its objects. Unity and Godot ignore both for the dot. */
export const DOCUMENT = ".spritereel-run.json", OBJECTS = ".spritereel-objects";
/** What a batch's item shows of its `receipt`. */
export const RECEIPT = "receipt.json";
export const DOCUMENT_VERSION = 3;
/** Revisions that are no take are kept for undo, and to merge a stale file against, up to this many. */
const MOST_RECENT = 200;
/** A clip and its redraw are large. While the folder shows them, the objects hold no second copy. */
export const BULKY = /^(video|krea)\//;

/** A raster with the name of an object for each picture. A layer's or a track's pictures are one row. */
export type StoredRaster =
  & Omit<Raster, "frames" | "sprite" | "original" | "layers" | typeof TRACKS[number]>
  & Partial<Record<"sprite" | "original" | typeof TRACKS[number], string>>
  & { frames: string[]; layers?: (Omit<Layer, "frames"> & { frames: string })[] };

/** What the steps made, before any edit. */
export interface Base {
  /** The release that made it. */
  readonly release: string;
  /** Without its edits. Its paths are names in `sources`. */
  readonly recipe: RecipeInput;
  /** Set if the recipe was found in the folder, and may have been changed since the run was made. */
  readonly recipeInDoubt?: boolean;
  /** The object of each file that it was made from, by the file's name in the folder. */
  readonly sources: Readonly<Record<string, string>>;
  readonly raster: StoredRaster;
  readonly facts: Omit<Provenance, "unedited" | "edited">;
  readonly timing: Readonly<Record<string, number>>;
}

/** One state of a run: a base with some edits. */
export interface Revision extends Pick<Score, "score" | "verdict"> {
  readonly id: number;
  /** Where undo leads. */
  parent?: number;
  readonly date: string;
  /** Keys of `bases` and `edits`. */
  readonly base: string;
  readonly edits: readonly string[];
  /** Equal for two revisions that show the same and were made alike. */
  readonly identity: string;
  /** The identity of the result that was last handed in, from which this one was worked on. */
  readonly origin: string;
  /** Set if a restore made it. */
  readonly restored?: boolean;
  /** A hash of each edited frame, so that revisions compare without being opened. */
  readonly frames: readonly string[];
  /** How many edits have a part that is parked. */
  readonly parked: number;
  /** Keys of `drafts`, by the name of each. They are no part of its identity. */
  drafts?: Readonly<Record<string, string>>;
}

/** A mark on a revision, which keeps it. */
export interface Mark {
  readonly take: number;
  readonly revision: number;
  starred: boolean;
}

/** An export in the run's own folder that its recipe does not name. It follows every change. */
export interface RunExport extends Format {
  readonly to: readonly Target[];
  readonly name: string;
}

/** The last time that another program saved a file. That program may still have it open. */
export interface HandSave {
  readonly hash: string;
  /** The revision that the file showed as it was saved, and for a frame its index there. */
  readonly shows: number;
  readonly index?: number;
  /** The revision that took the change in. */
  readonly since: number;
  /** The revision that a meta.json named. */
  readonly stamp?: number;
}

/** What a batch made a run from. */
export interface Receipt {
  readonly version: number;
  /** The manifest's options for it, with a hash in place of each file. */
  readonly asked?: Readonly<Record<string, unknown>>;
  /** Earlier versions have only a hash of those. */
  readonly fingerprint?: string;
  /** The key of its character's look. Version 1 had none, and its items fit any. */
  readonly look?: string;
  /** For a mirror or a variant, a hash of the run that it is made from, and of how. */
  readonly from?: string;
  /** The recipe as the batch made it. Where the run's differs, a person changed that in its folder. */
  readonly made?: RecipeInput;
}

/** The document's JSON. */
export interface Content {
  readonly version: number;
  head: number;
  /** The highest id that a revision has had. */
  last: number;
  revisions: Revision[];
  bases: Record<string, Base>;
  edits: Record<string, Edit>;
  drafts?: Record<string, unknown>;
  takes: Mark[];
  exports: RunExport[];
  /** What the recipe's own exports were first called. A game goes on referring to that. */
  name?: string;
  receipt?: Receipt;
  saves: Record<string, HandSave>;
  /** The hash of each file as it was written: two while it is replaced, none if that is unknown. */
  written: Record<string, readonly string[]>;
  /** Set while the files are being written: the hash that each hand-edited one was read with. */
  writing?: Record<string, string>;
}

/** A short name for a JSON value. */
export function keyOf(value: unknown): string {
  return digest(JSON.stringify(value)).slice(0, 16);
}

/** A run's document in memory. Nothing reaches the disk until `checkOut` writes it. */
export class RunDocument {
  readonly folder: string;
  readonly content: Content;
  /** Objects that are not on disk yet. */
  readonly pending: Contents = {};
  /** The objects that were on disk when it was read. */
  stored: ReadonlySet<string>;

  /** Without `content`, it is the document of a folder that has none yet. */
  constructor(folder: string, content?: Content) {
    this.folder = resolve(folder);
    this.content = content ?? {
      ...{ version: DOCUMENT_VERSION, head: 0, last: 0, revisions: [], bases: {}, edits: {} },
      ...{ takes: [], exports: [], saves: {}, written: {} },
    };
    this.stored = this.objects();
    // These become paths, and a document may have come from anyone.
    const names = Object.values(this.content.bases).flatMap(({ sources }) => Object.keys(sources));
    const stray = [...names, ...Object.keys(this.content.written), ...this.objects(true)]
      .find((name) => !staysInside(name));
    if (stray !== undefined) throw new Error(`it names ${stray}, which is outside the run`);
  }

  /** The revision that the folder shows. A new document has none. */
  get head(): Revision | undefined {
    return this.revision(this.content.head);
  }

  /** The exports that the head's recipe asks for, and then those that were added to the folder. */
  get exports(): RunExport[] {
    const recipe = this.baseOf(this.head!).recipe as Recipe;
    const name = recipe.name ?? this.content.name ?? basename(this.folder);
    const own = recipe.export.length
      ? [{ ...sheetOptionsOf(recipe), to: recipe.export, name }]
      : [];
    return [...own, ...this.content.exports];
  }

  revision(id: number | undefined): Revision | undefined {
    return this.content.revisions.find((revision) => revision.id === id);
  }

  baseOf({ base }: Pick<Revision, "base">): Base {
    return this.content.bases[base];
  }

  editsOf({ edits }: Pick<Revision, "edits">): Edit[] {
    return edits.map((key) => this.content.edits[key]);
  }

  /** The take that shows the same as a revision, if there is one. */
  takeOf({ identity }: Revision): Mark | undefined {
    return this.content.takes.find((mark) => this.revision(mark.revision)!.identity === identity);
  }

  /** Keeps a revision as a take, unless one is the same. */
  mark(revision: Revision): Mark {
    const { takes } = this.content, take = (takes.at(-1)?.take ?? 0) + 1;
    return this.takeOf(revision) ??
      takes[takes.push({ take, revision: revision.id, starred: false }) - 1];
  }

  /** The objects that its revisions need. Unless `all`, not those that the folder's own files are. */
  objects(all = false): Set<string> {
    const names = new Set<string>(), { head } = this;
    const shown = Object.entries(head && !all ? this.baseOf(head).sources : {});
    const inFolder = new Set(shown.flatMap(([name, hash]) => BULKY.test(name) ? hash : []));
    for (const { raster, sources } of Object.values(this.content.bases)) {
      const rows = [
        ...TRACKS.map((key) => raster[key]),
        ...raster.layers?.map(({ frames }) => frames) ?? [],
      ];
      for (const picture of [...raster.frames, raster.sprite, raster.original, ...rows]) {
        if (picture) names.add(picture);
      }
      for (const [name, hash] of Object.entries(sources)) {
        if (!BULKY.test(name) || !inFolder.has(hash)) names.add(hash);
      }
    }
    return names;
  }

  /** An object's bytes. `name` is where the folder may show it instead, if it is a source. */
  async read(object: string, name?: string): Promise<Uint8Array | undefined> {
    const content = this.pending[object];
    if (typeof content === "string") return new TextEncoder().encode(content);
    if (content) return content instanceof Uint8Array ? content : await content.read();
    return await readObject(this.folder, object, name);
  }

  /** Forgets old revisions that are no take, and what only they need. */
  trim(recent = MOST_RECENT): void {
    const { content } = this, { revisions, takes, saves, head } = content;
    const needed = new Set([
      head,
      ...takes.map(({ revision }) => revision),
      ...recent ? Object.values(saves).map(({ shows }) => shows) : [],
    ]);
    content.revisions = revisions.filter(({ id }, i) =>
      needed.has(id) || i >= revisions.length - recent
    );
    const pick = <T>(all: Record<string, T>, keys: string[]): Record<string, T> =>
      Object.fromEntries(keys.map((key) => [key, all[key]]));
    content.bases = pick(content.bases, content.revisions.map(({ base }) => base));
    content.edits = pick(content.edits, content.revisions.flatMap(({ edits }) => edits));
    const drafted = content.revisions.flatMap(({ drafts = {} }) => Object.values(drafts));
    content.drafts = drafted.length ? pick(content.drafts ?? {}, drafted) : undefined;
  }

  /** The file's text, with a line for each record, so that version control shows what changed. */
  text(changes: Partial<Content> = {}): string {
    const entries = Object.entries({ ...this.content, ...changes, version: DOCUMENT_VERSION })
      .filter(([, v]) => v !== undefined);
    const lines = entries.map(([key, value]) => {
      if (typeof value !== "object") return `"${key}": ${JSON.stringify(value)}`;
      const rows = Array.isArray(value)
        ? value.map((row) => JSON.stringify(row))
        : Object.entries(value).map(([name, row]) => JSON.stringify({ [name]: row }).slice(1, -1));
      const [open, close] = Array.isArray(value) ? "[]" : "{}";
      return `"${key}": ${open}${rows.filter(Boolean).map((row) => `\n  ${row}`).join()}\n${close}`;
    });
    return `{\n${lines.join(",\n")}\n}\n`;
  }
}

/** An object of a run's folder, or the file called `name` there if that has the same content. */
export async function readObject(
  folder: string,
  object: string,
  name?: string,
): Promise<Uint8Array | undefined> {
  const read = (path: string): Promise<Uint8Array | undefined> =>
    Deno.readFile(join(folder, path)).catch(() => undefined);
  const bytes = await read(`${OBJECTS}/${object}`);
  if (bytes || !name) return bytes;
  const shown = await read(name);
  return shown && hashOfContent(shown) === object ? shown : undefined;
}
