// One state of a run as an earlier release stored it, or as its visible files alone show it.
import { join } from "node:path";
import { hashOf, readRecord, staysInside } from "../base/files/ledger.ts";
import { exists } from "../base/files/write.ts";
import { range } from "../base/numbers.ts";
import { framesOnSheet } from "../export/sheet_json.ts";
import { type Bitmap, sameBitmap, zeroTransparent } from "../image/bitmap.ts";
import { decodeImage } from "../image/codec.ts";
import { parseColors } from "../image/color.ts";
import { decodeDataUrl } from "../image/data_url.ts";
import { splitRow } from "../image/geometry.ts";
import type { Layer } from "../image/reel.ts";
import { loadRecipe, parseRecipe, readRecipe } from "../recipe/recipe.ts";
import type { Recipe, RecipeInput } from "../recipe/schema.ts";
import { boxesOf } from "../steps/gameplay/mod.ts";
import { drawingIds, footageIds, keyId, pixelIds, SOURCES } from "../steps/motion/mod.ts";
import type { Raster } from "../steps/raster/mod.ts";
import { readSprite } from "../steps/sprite/mod.ts";
import { makeStartImage } from "../steps/start/mod.ts";
import { recolor } from "../vision/raster/recolor.ts";
import { type Base, keyOf } from "./document.ts";
import { layerFiles, META, type Meta, readPlayback } from "./meta.ts";
import { confined } from "./revision.ts";

/** The files of a run that it was made from, as opposed to those that its frames give. */
const SOURCE =
  /^(input\.png|start\.png|\w+_workflow\.json|(guide|parts|to|skin|closed_eyes|open_mouth)(_\d+)?\.\w+|(video|krea|rough)\/.*)$/;
/** Milliseconds by which the files of one copy may differ in age. FAT counts in steps of this. */
const SAME_AGE_MS = 2000;

/** One state of a run as an earlier format has it. */
export interface Earlier {
  /** The folder that has its files. */
  readonly home: string;
  readonly recipe: Recipe;
  readonly facts: Base["facts"];
  readonly raster: Omit<Raster, "ids" | "subject">;
  /** The hash of each source as it was written. */
  readonly sources: Readonly<Record<string, string>>;
  /** For finished art, a hash of each frame as it was read. */
  readonly poses?: readonly string[];
  /** Set if the recipe is the folder's recipe.json, which a person may have changed. */
  readonly isFound?: boolean;
}

type Record1 = Base["facts"] & Pick<Earlier, "sources"> & {
  version: 1;
  recipe: RecipeInput;
  unedited: Omit<Earlier["raster"], "frames" | "sprite" | "lockedTo"> & {
    strip: string;
    sprite?: string;
    lockedTo: string[];
    poses: string[];
  };
};

/** Version 1 held one state: the frames before any edit, and the recipe as it was written. */
export async function fromVersion1(stored: unknown, home: string): Promise<Earlier> {
  const { version: _, unedited, recipe, sources, ...facts } = stored as Record1;
  const { strip, sprite, lockedTo, poses, ...playback } = unedited;
  confined(recipe, home, (name) => name);
  const raster = {
    ...playback,
    frames: splitRow(await decodeDataUrl(strip), playback.durations.length)!,
    sprite: sprite ? await decodeDataUrl(sprite) : undefined,
    lockedTo: parseColors(lockedTo),
  };
  return { home, facts, raster, poses, sources, recipe: await loadRecipe(recipe, home) };
}

/** What a folder without a document shows. Its sheet still has the frames as they were written. */
export async function fromFiles(home: string): Promise<Earlier | undefined> {
  if (!await exists(join(home, META))) return undefined;
  // Other programs write a meta.json too. A run is known by its recipe.
  const hasRecipe = await exists(join(home, "recipe.json"));
  const playback = await readPlayback(join(home, META)).catch((error) => {
    if (hasRecipe) throw error;
  });
  if (!playback) return undefined;
  const meta = playback.content as Partial<Meta & { files: string[]; jobs: Base["facts"]["jobs"] }>;
  const recipe = hasRecipe ? await readRecipe(join(home, "recipe.json")) : parseRecipe();
  const picture = (name: string): Promise<Bitmap | undefined> =>
    Deno.readFile(join(home, name)).then(decodeImage).then(zeroTransparent, () => undefined);
  const sheet = await picture("spritesheet.png");
  const inSheet = sheet && (framesOnSheet(sheet, await readRecord(home, "spritesheet.json")) ??
    splitRow(sheet, meta.picked?.length ?? playback.durations.length));
  const names = (await namesIn(join(home, "frames"))).filter((name) =>
    /^frame_.*\.png$/.test(name)
  );
  const frames = inSheet && (!meta.grid || inSheet[0].width === meta.grid)
    ? inSheet
    : (await Promise.all(names.map((name) => picture(`frames/${name}`)))).filter((one) => !!one);
  if (!frames.length) return undefined;
  const forEach = <T>(values: readonly T[]): T[] => frames.map((_, i) => values[i] ?? values[0]);
  const sprite = await readSprite(join(home, "input.png")).catch(() => undefined);
  const given = Array.isArray(recipe.palette) && [...recipe.palette, ...recipe.extra_colors];
  const sources: Record<string, string> = {};
  for (const name of (meta.files ?? []).filter((name) => SOURCE.test(name) && staysInside(name))) {
    sources[name] = await hashOf(join(home, name)) ?? "";
  }
  const reel = {
    ...{ frames, events: playback.events, tags: meta.tags, loop: playback.mode === "loop" },
    durations: forEach(playback.durations),
    pivots: forEach(playback.pivots),
  };
  const held = recipe.edits?.flatMap(({ hold = [] }) => hold) ?? [], layers: Layer[] = [];
  for (const [n, files] of layerFiles(meta.layers ?? [], frames.length).entries()) {
    const name = meta.layers![n], behind = held.findLast((one) => one.name === name)?.behind;
    const own = (await Promise.all(files.map(picture))).filter((one): one is Bitmap =>
      one?.width === frames[0].width && one.height === frames[0].height
    );
    if (own.length === frames.length) {
      layers.push({ name, frames: own, apart: true, ...behind && { behind } });
    }
  }
  const isMeasured = !playback.boxes || keyOf(playback.boxes) === keyOf(boxesOf(reel));
  return {
    ...{ home, recipe, sources, isFound: true },
    facts: {
      motion: meta.motion ?? "video",
      redraw: meta.redraw ?? "none",
      picked: forEach(meta.picked ?? range(0, frames.length)),
      cycle: meta.cycle ?? { finding: "by-hand", period: null, start: 0, end: frames.length },
      key: meta.key ?? [0, 0, 0],
      notes: meta.notes ?? [],
      jobs: meta.jobs,
      baked: recipe.edits?.length,
    },
    raster: {
      ...reel,
      boxes: isMeasured ? undefined : forEach(playback.boxes!),
      offsets: meta.offsets && forEach(meta.offsets),
      ...playback.points && { points: forEach(playback.points) },
      ...layers.length > 0 && { layers },
      sprite: sprite && given ? recolor([sprite.image], given)[0] : sprite?.image,
      lockedTo: parseColors(meta.palette ?? []),
    },
  };
}

/** The id of each frame of the clip, as far as the stored hashes tell. */
export async function frameIdsOf(
  { recipe, facts, sources, raster, poses }: Earlier,
): Promise<string[]> {
  const { motion, picked, cycle } = facts, count = Math.max(...picked) + 1;
  if (recipe.as_drawn) {
    const own = poses ?? pixelIds(raster.frames).map((id) => id.split(":")[0]);
    return drawingIds(range(0, count).map((t) => own[picked.indexOf(t)] ?? "unpicked"));
  }
  const hashes = Object.entries(sources).flatMap(([name, hash]) =>
    name.startsWith("video/") && !name.endsWith(".json") ? [hash] : []
  );
  if (!hashes.length) return pixelIds(raster.frames);
  if (motion !== "puppet") {
    return footageIds(hashes, hashes.length > 1 ? hashes.length : count, recipe.tag);
  }
  const { readSentence } = await import("../puppet/sentence.ts");
  const { givenKeyframes } = await import("../steps/motion/guide_option.ts");
  const name = await givenKeyframes(recipe.guide)
    .then((keyframes) => (keyframes ?? readSentence(recipe.action ?? "").action).name ?? "")
    .catch(() => "");
  // The puppet's clip shows a loop at least twice, and holds a key by repeating its frame.
  const repeats = (lag: number): boolean =>
    hashes.every((hash, t) => t < lag || hash === hashes[t - lag]);
  const length =
    [cycle.period ?? 0, ...range(2, hashes.length / 2)].find((lag) => lag && repeats(lag)) ??
      hashes.length;
  return hashes.map((_, t) => {
    let tick = t % length;
    while (tick > 0 && hashes[tick - 1] === hashes[tick]) tick--;
    return keyId(name, tick, length);
  });
}

/** Whether the folder's sprite and recipe are, for all that can be seen, those that its video is of. */
export async function showsRecipe({ home, recipe, facts, isFound }: Earlier): Promise<boolean> {
  const ageOf = async (name: string): Promise<number> =>
    (await Deno.stat(join(home, name)).catch(() => undefined))?.mtime?.getTime() ?? 0;
  const others = Math.max(
    await ageOf(META),
    await ageOf("start.png"),
    await ageOf("spritesheet.png"),
  );
  if (isFound && (facts.jobs || await ageOf("recipe.json") > others + SAME_AGE_MS)) return false;
  if (SOURCES[facts.motion].kind !== "generated") return true;
  return await Promise.try(async () => {
    const { image } = makeStartImage(await readSprite(join(home, "input.png")), recipe);
    return sameBitmap(image, await decodeImage(await Deno.readFile(join(home, "start.png"))));
  }).catch(() => false);
}

/** The names in a folder, which may be missing. */
export async function namesIn(folder: string): Promise<string[]> {
  const entries = await Array.fromAsync(Deno.readDir(folder)).catch(() => []);
  return entries.map(({ name }) => name).sort();
}
