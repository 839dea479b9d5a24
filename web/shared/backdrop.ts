/// <reference lib="dom" />
import { blankCanvas } from "./frames.ts";
import type { Theme } from "./theme.tsx";

/** What can stand behind a sprite, besides a checkerboard. */
export const FILLS = {
  white: "#ffffff",
  black: "#000000",
  sky: "#7ec0ee",
  grass: "#4f8f46",
} as const;
const BOARDS = { light: ["#dcd9d4", "#cbc7c1"], dark: ["#55525f", "#484552"] } as const;
/** The least side of a checkerboard's square, in device pixels. */
const LEAST_SQUARE = 8;

export type Backdrop = "checker" | keyof typeof FILLS;
export const BACKDROPS = ["checker", ...Object.keys(FILLS)] as readonly Backdrop[];

/** Fills a canvas on which an art pixel is `scale` wide. */
export function paintBackdrop(
  context: CanvasRenderingContext2D,
  backdrop: Backdrop,
  theme: Theme,
  scale: number,
): void {
  context.imageSmoothingEnabled = false;
  context.fillStyle = backdrop === "checker" ? board(context, theme, scale) : FILLS[backdrop];
  context.fillRect(0, 0, context.canvas.width, context.canvas.height);
}

/** Squares span several art pixels, so that none passes for a grey pixel of the sprite. */
function board(context: CanvasRenderingContext2D, theme: Theme, scale: number): CanvasPattern {
  const tile = blankCanvas(2, 2);
  const [even, odd] = BOARDS[theme];
  tile.fillStyle = even;
  tile.fillRect(0, 0, 2, 2);
  tile.fillStyle = odd;
  tile.fillRect(1, 0, 1, 1);
  tile.fillRect(0, 1, 1, 1);
  const pattern = context.createPattern(tile.canvas, "repeat")!;
  pattern.setTransform(new DOMMatrix().scale(scale * Math.max(4, Math.ceil(LEAST_SQUARE / scale))));
  return pattern;
}
