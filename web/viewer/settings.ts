import type { Layers } from "../../lib/display/viewer/data.ts";
import type { Backdrop } from "../shared/backdrop.ts";

export type LayerName = keyof Layers | "result";

/** How the reader has chosen to look. */
export interface Settings {
  /** CSS pixels an art pixel. Without it, the frame fits the stage. */
  readonly zoom?: number;
  readonly grid: boolean;
  readonly onion: boolean;
  readonly pivot: boolean;
  readonly boxes: boolean;
  readonly backdrop: Backdrop;
  readonly layer: LayerName;
  readonly sideBySide: boolean;
  readonly help: boolean;
}

export const DEFAULTS: Settings = {
  grid: false,
  onion: false,
  pivot: false,
  boxes: false,
  backdrop: "checker",
  layer: "result",
  sideBySide: false,
  help: false,
};

export const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4];
const ZOOMS = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64];
/** In device pixels. Safari on a phone leaves a larger canvas blank. */
const LARGEST_CANVAS = 4096;

/** The layers that there are, in the order in which they were made. */
export function layerNames(layers: Layers = {}): LayerName[] {
  return [...(["video", "mask", "redraw"] as const).filter((name) => layers[name]), "result"];
}

/** The zooms on offer for a frame whose longer side is `side` device pixels at a zoom of 1. */
export function zoomsFor(side: number): number[] {
  return ZOOMS.filter((zoom) => zoom === 1 || zoom * side <= LARGEST_CANVAS);
}

/** The next larger or smaller of ascending values, or `value` itself at either end. */
export function beside(values: readonly number[], value: number, direction: number): number {
  const next = direction > 0
    ? values.find((other) => other > value)
    : values.findLast((other) => other < value);
  return next ?? value;
}
