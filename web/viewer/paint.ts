// Draws one frame with everything that the viewer lays under and over it.

import type { Point } from "../../lib/image/bitmap.ts";
import type { FrameBoxes, FramePoints } from "../../lib/image/reel.ts";
import { type Backdrop, paintBackdrop } from "../shared/backdrop.ts";
import { blankCanvas, type Frame } from "../shared/frames.ts";
import { paintBoxes, paintPivot, paintPoints } from "../shared/marks.ts";
import type { Around } from "../shared/overlays.tsx";
import type { Theme } from "../shared/theme.tsx";

/** Pixels drawn over the current frame, by `"x,y"`: `#rrggbb`, or `clear` to erase. */
export type Overlay = Readonly<Record<string, string>>;

/** What a pane shows. Sizes are in art pixels. */
export interface Scene {
  readonly width: number;
  readonly height: number;
  readonly picture?: Frame | null;
  readonly around?: Around;
  readonly backdrop: Backdrop;
  readonly grid: boolean;
  /** The frames of the onion skin. */
  readonly before?: Frame;
  readonly after?: Frame;
  readonly overlay?: Overlay;
  readonly pivot?: Point;
  readonly boxes?: FrameBoxes;
  readonly points?: FramePoints;
  /** The pixels to light up, while all others dim. */
  readonly lit?: readonly number[];
}

type Context = CanvasRenderingContext2D;

const BEFORE = "#2f7bff";
const AFTER = "#ff4f9a";
const LIT = "#ffe94d";
/** In device pixels. With smaller art pixels, grid lines would hide the art. */
const LEAST_GRID_SCALE = 4;
/** Every so many lines the grid is stronger, to count by. */
const GRID_MAJOR = 8;
/** Up to this many lit pixels each get a ring, since one alone is easy to miss. */
const MOST_RINGED = 6;

/** `scale` is device pixels an art pixel, and `line` the device pixels of a thin line. */
export function paint(context: Context, scene: Scene, theme: Theme, scale: number, line: number) {
  const { width, height } = context.canvas;
  paintBackdrop(context, scene.backdrop, theme, scale);
  context.globalAlpha = 0.45;
  if (scene.before) context.drawImage(tinted(scene.before, BEFORE), 0, 0, width, height);
  if (scene.after) context.drawImage(tinted(scene.after, AFTER), 0, 0, width, height);
  context.globalAlpha = 1;
  if (scene.picture) {
    // Video is finer than the art, and must not pass for pixel art.
    context.imageSmoothingEnabled = scene.picture.canvas.width > scene.width;
    const { behind = [], front = [] } = scene.around ?? {};
    for (const { canvas } of behind) context.drawImage(canvas, 0, 0, width, height);
    context.drawImage(withOverlay(scene.picture, scene.overlay), 0, 0, width, height);
    for (const { canvas } of front) context.drawImage(canvas, 0, 0, width, height);
  }
  if (scene.grid && scale >= LEAST_GRID_SCALE) paintGrid(context, scale);
  if (scene.lit) paintLit(context, scene.lit, scene.width, scale, line);
  if (scene.boxes) paintBoxes(context, scene.boxes, scale, line);
  if (scene.points) paintPoints(context, scene.points, scale, line);
  if (scene.pivot) paintPivot(context, scene.pivot, scale, line);
}

function copyOf({ canvas }: Frame): Context {
  const copy = blankCanvas(canvas.width, canvas.height);
  copy.drawImage(canvas, 0, 0);
  return copy;
}

function tinted(frame: Frame, color: string): HTMLCanvasElement {
  const copy = copyOf(frame);
  copy.globalCompositeOperation = "source-atop";
  copy.globalAlpha = 0.75;
  copy.fillStyle = color;
  copy.fillRect(0, 0, copy.canvas.width, copy.canvas.height);
  return copy.canvas;
}

function withOverlay(frame: Frame, overlay?: Overlay): HTMLCanvasElement {
  if (!overlay) return frame.canvas;
  const copy = copyOf(frame);
  for (const [at, ink] of Object.entries(overlay)) {
    const [x, y] = at.split(",").map(Number);
    copy.clearRect(x, y, 1, 1);
    if (ink === "clear") continue;
    copy.fillStyle = ink;
    copy.fillRect(x, y, 1, 1);
  }
  return copy.canvas;
}

function paintGrid(context: Context, scale: number): void {
  const { width, height } = context.canvas;
  for (let i = 1; i * scale < Math.max(width, height); i++) {
    context.fillStyle = `rgb(128 128 140 / ${i % GRID_MAJOR ? 0.35 : 0.85})`;
    context.fillRect(i * scale, 0, 1, height);
    context.fillRect(0, i * scale, width, 1);
  }
}

function paintLit(
  context: Context,
  pixels: readonly number[],
  across: number,
  scale: number,
  line: number,
): void {
  const lit = new Set(pixels);
  const veil = new Path2D();
  const outline = new Path2D();
  veil.rect(0, 0, context.canvas.width, context.canvas.height);
  for (const pixel of lit) {
    const column = pixel % across;
    const x = column * scale;
    const y = Math.floor(pixel / across) * scale;
    veil.rect(x, y, scale, scale);
    // The outline lies outside the pixels, so that their colour shows whole.
    if (!lit.has(pixel - across)) outline.rect(x, y - line, scale, line);
    if (!lit.has(pixel + across)) outline.rect(x, y + scale, scale, line);
    if (column === 0 || !lit.has(pixel - 1)) outline.rect(x - line, y, line, scale);
    if (column === across - 1 || !lit.has(pixel + 1)) outline.rect(x + scale, y, line, scale);
  }
  context.fillStyle = "rgb(14 12 22 / 0.68)";
  context.fill(veil, "evenodd");
  context.fillStyle = LIT;
  context.fill(outline);
  if (lit.size > MOST_RINGED) return;
  context.strokeStyle = LIT;
  context.lineWidth = 2 * line;
  for (const pixel of lit) {
    const x = (pixel % across + 0.5) * scale;
    const y = (Math.floor(pixel / across) + 0.5) * scale;
    context.beginPath();
    context.arc(x, y, scale + 9 * line, 0, 2 * Math.PI);
    context.stroke();
  }
}
