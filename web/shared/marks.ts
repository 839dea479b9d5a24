// The pivot, boxes and points, drawn over a frame. `scale` is device pixels an art pixel, and `line`
// the device pixels of a thin line.

import type { Point } from "../../lib/image/bitmap.ts";
import { RADIANS } from "../../lib/image/points.ts";
import type { FrameBoxes, FramePoints } from "../../lib/image/reel.ts";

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

const POINT_COLOR = "#ffb92e";

/** Each point as a dot with its name, and a needle the way that an upright thing points there. */
export function paintPoints(context: Context, points: FramePoints, scale: number, line: number) {
  const length = Math.max(16 * line, 3 * scale);
  const labels: Point[] = [];
  for (const [name, { x, y, angle }] of Object.entries(points)) {
    context.save();
    context.translate((x + 0.5) * scale, (y + 0.5) * scale);
    const mark = new Path2D(), turn = angle * RADIANS;
    mark.arc(0, 0, 2 * line, 0, 2 * Math.PI);
    mark.moveTo(0, 0);
    mark.lineTo(length * Math.sin(turn), -length * Math.cos(turn));
    context.lineCap = context.lineJoin = "round";
    for (const [color, width] of [["#0e0c16", 5], [POINT_COLOR, 2]] as const) {
      context.strokeStyle = color;
      context.lineWidth = width * line;
      context.stroke(mark);
    }
    // The words stay readable on a character that is flipped.
    if (context.getTransform().a < 0) context.scale(-1, 1);
    const label = `${name} ${angle}°`;
    // A label steps down past those that are there, as a muzzle's does past the hand's.
    const at = { x: x * scale, y: y * scale + 16 * line };
    const clashes = (other: Point) =>
      Math.abs(other.x - at.x) < 80 * line && Math.abs(other.y - at.y) < 12 * line;
    while (labels.some(clashes)) at.y += line;
    labels.push(at);
    context.font = `${11 * line}px monospace`;
    context.textAlign = "center";
    context.strokeStyle = "#0e0c16";
    context.lineWidth = 3 * line;
    context.strokeText(label, 0, at.y - y * scale);
    context.fillStyle = POINT_COLOR;
    context.fillText(label, 0, at.y - y * scale);
    context.restore();
  }
}
