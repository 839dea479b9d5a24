import { existsSync } from "node:fs";
import { statfs } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { SpritereelError } from "../../base/errors.ts";
import { sum } from "../../base/numbers.ts";
import type { CallOptions } from "../../base/progress.ts";
import { GB, sizeOf } from "../../comfy/farm/memory.ts";
import { CUSTOM_NODES, modelFilesIn, needsIn } from "../../recipe/needs.ts";
import { parseRecipe } from "../../recipe/recipe.ts";
import { type Hardware, KREA_LICENCE, type ModelFile } from "../../comfy/graph/models.ts";
import type { NodePack } from "../../steps/needs.ts";
import { partOf } from "./download.ts";
import { type ComfyFolder, findFile, namesIn } from "./folder.ts";
import type { Hub, Source } from "./hub.ts";

/** What can be set up besides the published chain, and what its files say they are `onlyFor`. */
export const EXTRAS = {
  guide: "--guide",
  turn: "turn",
  "5b": "--wan model=5b",
  hi_lx: "--wan hi_lx",
  refiner: "--raster refiner",
} as const;

/** What to set up. */
export interface Wishes {
  readonly hardware: Hardware;
  readonly extras: readonly (keyof typeof EXTRAS)[];
  /** `none` leaves Krea out. */
  readonly redraw?: "krea" | "none";
}

/** A model file or a pack of nodes. `target` is where it is, or where it will go. */
interface Item {
  readonly name: string;
  readonly licence: string;
  readonly target: string;
  readonly present: boolean;
}

/** A model file. Without a checksum, `problem` says why and `bytes` is a rough figure. */
export interface PlannedFile extends Item, Source {
  readonly bytes: number;
  readonly sha256?: string;
  readonly problem?: string;
  /** The bytes that an earlier run has fetched. */
  readonly resumed: number;
  /** The published file, if this is another quantisation of it. */
  readonly insteadOf?: string;
}

/** What a ComfyUI folder has and lacks, as plain data. */
export interface SetupPlan {
  readonly comfy: string;
  readonly hardware: Hardware;
  readonly python?: string;
  readonly models: readonly PlannedFile[];
  readonly nodes: readonly (Item & { readonly url: string })[];
  /** What is left to fetch. */
  readonly bytes: number;
  /** Each disk that gets a file, by one of its folders. */
  readonly disks: readonly { folder: string; needed: number; free: number }[];
  readonly notes: readonly string[];
}

/** Looks at the folder and asks the hub, which need not answer. Writes nothing. */
export async function planSetup(
  comfy: ComfyFolder,
  hub: Hub,
  { hardware, extras, redraw }: Wishes,
  { signal }: CallOptions = {},
): Promise<SetupPlan> {
  const uses: string[] = extras.map((extra) => EXTRAS[extra]);
  const isWanted = ({ onlyFor }: { onlyFor?: string }): boolean =>
    !onlyFor || uses.includes(onlyFor);
  const needs = needsIn(parseRecipe({ motion: "wan", redraw })).filter(isWanted);
  const files = modelFilesIn(needs).filter(isWanted);
  const planned = await Promise.all(
    files.map((file) => planFile(comfy, hub, file, hardware, signal)),
  );
  const packs = Object.values(CUSTOM_NODES).filter((pack) => pack !== undefined).filter(isWanted);
  const models = planned.map(({ model }) => model),
    missing = models.filter(({ present }) => !present);
  const notes = planned.flatMap(({ notes }) => notes);
  if (missing.some(({ licence }) => licence === KREA_LICENCE)) {
    notes.push(
      `The ${KREA_LICENCE} has terms for commercial use. Read them before you ship, or leave ` +
        "Krea out with --redraw none.",
    );
  }
  return {
    comfy: comfy.root,
    hardware,
    python: comfy.python,
    models,
    nodes: await Promise.all(packs.map((pack) => planPack(comfy, pack))),
    bytes: bytesLeft(missing),
    disks: await disksOf(missing),
    notes,
  };
}

async function planFile(
  comfy: ComfyFolder,
  hub: Hub,
  published: ModelFile,
  hardware: Hardware,
  signal?: AbortSignal,
): Promise<{ model: PlannedFile; notes: string[] }> {
  const { file, folder, repository, path, licence, gb } = published.instead?.[hardware] ??
    published;
  const places = comfy.places(folder), found = await findFile(file, places);
  const target = found ?? join(places[0], file);
  const listed: Pick<PlannedFile, "bytes" | "sha256" | "problem"> = await hub
    .describe({ repository, path }, signal).catch((error) => {
      if (!(error instanceof SpritereelError)) throw error;
      return { bytes: Math.round(gb * GB), problem: error.message };
    });
  const { bytes, sha256 } = listed,
    insteadOf = file === published.file ? undefined : published.file;
  const size = sha256 ? await sizeAt(found ?? partOf({ target, sha256 })) : 0, notes = [];
  if (found && sha256 && size !== bytes) {
    notes.push(
      `${found} has ${size} bytes, and the hub's file has ${bytes}. It was left as it is; if ` +
        "it does not load, delete it and run setup again.",
    );
  }
  // A run takes the first of these that the server has.
  const ranked = [published, ...Object.values(published.instead ?? {})];
  for (const rival of ranked.slice(0, ranked.findIndex((one) => one.file === file))) {
    if (!await findFile(rival.file, comfy.places(rival.folder))) continue;
    notes.push(
      `${rival.file} is there too, and runs use it unless you pass ${published.option}${file}.`,
    );
    break;
  }
  for (const name of await namesIn(places[0])) {
    const of = name.match(/^(.+)\.\w{8}\.part$/)?.[1];
    if (of === file || !ranked.some((one) => one.file === of)) continue;
    const part = join(places[0], name), held = sizeOf(await sizeAt(part));
    notes.push(
      `${part} (${held}) is an unfinished download of another quantisation, and can be deleted.`,
    );
  }
  if (gb > Number(hardware)) {
    notes.push(
      `${file} (${sizeOf(bytes)}) is larger than the card, so part of it will stay in RAM.`,
    );
  }
  const resumed = found ? 0 : Math.min(size, bytes);
  const item = { name: file, licence, target, present: !!found };
  return { model: { ...item, repository, path, ...listed, resumed, insteadOf }, notes };
}

async function planPack(
  comfy: ComfyFolder,
  { url, licence }: NodePack,
): Promise<SetupPlan["nodes"][number]> {
  const name = basename(url), places = comfy.places("custom_nodes");
  // ComfyUI's manager writes the name in lower case, and GitHub's zip adds the branch.
  const spelling = new RegExp(`^${RegExp.escape(name)}(-main|-master)?$`, "i");
  for (const place of places) {
    const found = (await namesIn(place)).find((one) => spelling.test(one));
    if (found) return { name, licence, url, target: join(place, found), present: true };
  }
  return { name, licence, url, target: join(places[0], name), present: false };
}

function sizeAt(path: string): Promise<number> {
  return Deno.stat(path).then(({ size }) => size, () => 0);
}

function bytesLeft(files: readonly PlannedFile[]): number {
  return sum(files.map(({ bytes, resumed }) => bytes - resumed));
}

/** A models folder is often a link to another disk, so each disk is counted on its own. */
function disksOf(files: readonly PlannedFile[]): Promise<SetupPlan["disks"]> {
  const nearest = (path: string): string =>
    existsSync(path) || path === dirname(path) ? path : nearest(dirname(path));
  const disks = Map.groupBy(files, ({ target }) => Deno.statSync(nearest(target)).dev);
  return Promise.all([...disks.values()].map(async (same) => {
    const folder = nearest(same[0].target), { bavail, bsize } = await statfs(folder);
    return { folder, needed: bytesLeft(same), free: bavail * bsize };
  }));
}
