// The pivot and the boxes, drawn over a frame. `scale` is device pixels an art pixel, and `line`
// the device pixels of a thin line.

import type { Point } from "../../lib/image/bitmap.ts";
import type { FrameBoxes } from "../../lib/image/reel.ts";

type Context = CanvasRenderingContext2D;

const BOX_COLORS = { body: "#19c36b", hit: "#ff3b4e" } as const;

export function paintBoxes(context: Context, boxes: FrameBoxes, scale: number, line: number): void {
  for (const kind of ["body", "hit"] as const) {
    if (!boxes[kind]) continue;
    const { x, y, width, height } = boxes[kind];
    context.strokeStyle = BOX_COLORS[kind];
    context.lineWidth = 2 * line;
    context.strokeRect(x * scale, y * scale, width * scale, height * scale);
  }
}

/** A ground line through the pivot and a cross on it, edged to show on any backdrop. */
export function paintPivot(context: Context, pivot: Point, scale: number, line: number): void {
  const x = pivot.x * scale;
  const y = pivot.y * scale;
  const arm = 9 * line;
  context.fillStyle = "rgb(0 190 255 / 0.7)";
  context.fillRect(0, y - line, context.canvas.width, line);
  for (const [color, half] of [["#0e0c16", 2 * line], ["#4de1ff", line]] as const) {
    context.fillStyle = color;
    context.fillRect(x - arm - half, y - half, 2 * (arm + half), 2 * half);
    context.fillRect(x - half, y - arm - half, 2 * half, 2 * (arm + half));
  }
}
