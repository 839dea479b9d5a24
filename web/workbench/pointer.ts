import { range } from "../../lib/base/numbers.ts";
import type { Point } from "../../lib/image/bitmap.ts";
import type { Size } from "../../lib/image/frame_size.ts";

/** The pixel of a picture of this size that is under the pointer, where `element` shows it. */
export function pixelAt(event: MouseEvent, element: Element, { width, height }: Size): Point {
  const box = element.getBoundingClientRect();
  return {
    x: Math.floor((event.clientX - box.left) / box.width * width),
    y: Math.floor((event.clientY - box.top) / box.height * height),
  };
}

/** The pixels of a picture that a square brush covers on its way from one point to another. */
export function brushed(from: Point, to: Point, brush: number, { width, height }: Size): Point[] {
  const reach = range(0, brush).map((step) => step - (brush >> 1));
  return line(from, to)
    .flatMap(({ x, y }) => reach.flatMap((dx) => reach.map((dy) => ({ x: x + dx, y: y + dy }))))
    .filter(({ x, y }) => x >= 0 && y >= 0 && x < width && y < height);
}

/** The way that an arrow key points on the screen. A key that is taken does nothing else. */
export function takeArrow(event: KeyboardEvent): Point | undefined {
  const x = Number(event.key === "ArrowRight") - Number(event.key === "ArrowLeft");
  const y = Number(event.key === "ArrowDown") - Number(event.key === "ArrowUp");
  if (!x && !y) return;
  event.preventDefault();
  event.stopPropagation();
  return { x, y };
}

/** The pixels from one point to another, both included, with no gap. */
function line(from: Point, to: Point): Point[] {
  const steps = Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y), 1);
  return range(0, steps + 1).map((step) => ({
    x: Math.round(from.x + (to.x - from.x) * step / steps),
    y: Math.round(from.y + (to.y - from.y) * step / steps),
  }));
}
