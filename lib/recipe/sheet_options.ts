import { truth, whole } from "../base/options/fields.ts";

/** How a sheet is packed. Recipes, manifests and `export` all take these. */
export const SHEET_OPTIONS = {
  trim: truth().optional().meta({
    description: "Cut the empty border off each frame of a sheet",
  }),
  padding: whole(0, 64).optional().meta({
    value: "px",
    description: "Empty pixels between the frames of a sheet",
    auto: "0",
  }),
  extrude: whole(0, 16).optional().meta({
    value: "px",
    description: "Repeat each frame's edge outwards by this much in a sheet",
    auto: "0",
  }),
  max_width: whole(1, 16384).optional().meta({
    value: "px",
    description: "The most width of a sheet",
    auto: "in exports 2048, or more if the frames need it",
  }),
  power_of_two: truth().optional().meta({
    description: "Make each side of a sheet a power of two",
  }),
};

/** How a sheet is packed. */
export interface SheetOptions {
  /** Cuts the empty border off each frame. Engines put it back in its place. */
  readonly trim?: boolean;
  /** Empty pixels between frames. */
  readonly padding?: number;
  /** Pixels by which each frame's edge is repeated outwards, against bleeding. */
  readonly extrude?: number;
  /** The sheet's most width in pixels. */
  readonly max_width?: number;
  /** Makes each side a power of two. */
  readonly power_of_two?: boolean;
}

/** Those of a recipe's or a call's options that change a sheet. */
export function sheetOptionsOf(options: SheetOptions): SheetOptions {
  const keys = Object.keys(SHEET_OPTIONS) as (keyof SheetOptions)[];
  return Object.fromEntries(keys.flatMap((key) => options[key] ? [[key, options[key]]] : []));
}
