import { InputError } from "../../base/errors.ts";
import { parseOptions } from "../../base/options/parse.ts";
import { showable } from "../../base/showable.ts";
import type { Job, RunOptions } from "../../comfy/server.ts";
import { type Bitmap, colorsOf } from "../../image/bitmap.ts";
import type { Rgb } from "../../image/color.ts";
import { layTiles } from "../stills/wrap.ts";
import { createPainter } from "./border.ts";
import { groundPainter } from "./ground.ts";
import { type KindName, KINDS } from "./kinds.ts";
import { planBorderPass } from "./redraw.ts";
import { KREA_OPTIONS, type TilesetOptions, tilesetSchema } from "./schema.ts";
import { readTerrains, type TileSource } from "./terrains.ts";

/** The tiles that lead from one terrain to another. */
export interface Tileset {
  readonly kind: "tileset";
  readonly type: KindName;
  /** The side of a tile in pixels. */
  readonly size: number;
  /** The ground, then the terrain that lies on it, each with its commonest colour. `none` has none. */
  readonly terrains: readonly { readonly name: string; readonly color?: Rgb }[];
  /** In the sheet's order: each mask, a blob set's plain ground as `null`, then the variants. */
  readonly tiles: readonly { readonly mask: number | null; readonly image: Bitmap }[];
  /** All tiles in one sheet. */
  readonly image: Bitmap;
  readonly palette: readonly Rgb[];
  /** How the borders were drawn. */
  readonly borders: { seed: number; roughness: number; rim: boolean; redraw: "krea" | "none" };
  readonly notes: readonly string[];
}

/** A tile set up to where it may need the server. */
export interface TilesetPlan {
  /** By place in the sheet. There are none unless Krea redraws the borders. */
  readonly jobs: ReadonlyMap<number, Job>;
  readonly notes: readonly string[];
  draw(run: RunOptions): Promise<Tileset>;
}

/**
 * Makes the transition tiles between two seamless tiles, with `second` lying on `first`.  If either
 * is `"none"`, the other is solid ground. It needs no server unless `redraw` is `"krea"`.
 */
export async function tileset(
  first: TileSource,
  second: TileSource,
  options: TilesetOptions = {},
  run: RunOptions = {},
): Promise<Tileset> {
  return await (await planTileset(first, second, options)).draw(run);
}

/** Checks the tiles and options and builds the jobs, so that a mistake costs no GPU time. */
export async function planTileset(
  first: TileSource,
  second: TileSource,
  options: TilesetOptions,
): Promise<TilesetPlan> {
  const settings = parseOptions(tilesetSchema, options);
  const { seed, roughness, rim, redraw } = settings;
  const unused = KREA_OPTIONS.find((key) => settings[key] !== undefined);
  if (unused && redraw === "none") {
    throw new InputError(`${unused} is for Krea's pass. Set redraw to krea, or leave it out.`);
  }
  const { images, top, names, notes } = await readTerrains([first, second], settings);
  const colors = images.map((image) => colorsOf(image).at(0));
  const type = settings.kind ?? (colors[0] ? "wang" : "blob"), size = images[0].width;
  const { masks: basic, variants, columns, lattice } = KINDS[type], masks = [...basic, ...variants];
  const painter = colors[0]
    ? createPainter(images, settings)
    : groundPainter(images[1], top, settings, !settings.colors && !settings.palette);
  const drawings = masks.map((mask, i) => painter(lattice(mask), i < basic.length ? 0 : i));
  const paint = (): Bitmap[] => drawings.map((drawing) => drawing.paint(0));
  const pass = redraw === "krea" &&
    await planBorderPass(drawings, {
      size,
      palette: colorsOf(...colors[0] ? images : paint()),
      names,
    }, settings);

  const draw = async (run: RunOptions): Promise<Tileset> => {
    const drawn = pass ? await pass.draw(run) : paint();
    const image = layTiles(drawn, columns);
    return showable<Tileset>({
      kind: "tileset",
      type,
      size,
      terrains: names.map((name, i) => ({ name, color: colors[i] })),
      tiles: masks.map((mask, i) => ({ mask, image: drawn[i] })),
      image,
      palette: colorsOf(image),
      borders: { seed, roughness, rim, redraw },
      notes,
    });
  };
  return { jobs: pass ? pass.jobs : new Map(), notes, draw };
}
