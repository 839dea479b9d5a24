import { useRef, useState } from "preact/hooks";
import type { Box, Point } from "../../../lib/image/bitmap.ts";
import type { FrameBoxes } from "../../../lib/image/reel.ts";
import type { EditInput } from "../../../lib/steps/edit/mod.ts";
import { colorAt, type Frame, useFrames } from "../../shared/frames.ts";
import type { Overlay } from "../../viewer/paint.ts";
import type { ArtPointer } from "../../viewer/viewer.tsx";
import type { Bench } from "../bench.ts";
import { brushed } from "../pointer.ts";
import { pickInk, type Tool } from "./tools.ts";

/** A gesture shows this long after its edit is answered, while the new frame is being decoded. */
const DECODING_MS = 80;

/** One press of the pointer until its release, which makes one edit. */
interface Gesture {
  readonly frame: number;
  readonly start: ArtPointer;
  last: Point;
  /** What it has done to the frame so far. */
  pixels: Overlay;
  boxes?: FrameBoxes;
  edit?: EditInput;
}

/** Turns the pointer into edits with a tool, and shows each at once, as an overlay. */
export function useGesture(
  bench: Bench,
  tool: Tool,
): { onPointer?: (pointer: ArtPointer) => void; overlay: Overlay; boxes: FrameBoxes[] } {
  const frames = useFrames(bench.animation);
  const held = useRef<Gesture | undefined>(undefined);
  const [shown, setShown] = useState<readonly Gesture[]>([]);

  function begin(pointer: ArtPointer): void {
    const { frame, event } = pointer;
    if (event.button !== 0) return;
    if (tool.paint && event.altKey) return pickInk(bench, pointer);
    if (tool.press) return tool.press(bench, pointer);
    bench.goTo(frame);
    const gesture = { frame, start: pointer, last: pointer, pixels: {} };
    held.current = gesture;
    setShown((earlier) => [...earlier, gesture]);
  }

  function extend(gesture: Gesture, to: Point): void {
    const { frame, start, last } = gesture;
    if (tool.paint) {
      const ink = tool.paint(bench);
      const added = brushed(last, to, 1, bench.animation)
        .map(({ x, y }) => [`${x},${y}`, ink]);
      gesture.pixels = { ...gesture.pixels, ...Object.fromEntries(added) };
      const reach = bench.toolSettings.paintsAll && { everywhere: true };
      if (added.length) gesture.edit = { pixels: { [frame]: gesture.pixels }, ...reach };
    } else if (tool.drag) {
      const by = { x: to.x - start.x, y: to.y - start.y };
      gesture.pixels = shifted(frames[frame], by);
      gesture.edit = by.x || by.y ? tool.drag(frame, by) : undefined;
    } else if (tool.box && (gesture.edit || to.x !== start.x || to.y !== start.y)) {
      const old = bench.animation.boxes[frame][tool.box];
      const box = old && start.event.shiftKey
        ? { ...old, x: old.x + to.x - start.x, y: old.y + to.y - start.y }
        : boxBetween(start, to);
      gesture.boxes = { [tool.box]: box };
      gesture.edit = { box: { [frame]: { [tool.box]: [box.x, box.y, box.width, box.height] } } };
    }
    gesture.last = to;
    setShown((all) => [...all]);
  }

  async function finish(gesture: Gesture): Promise<void> {
    held.current = undefined;
    if (gesture.edit) await bench.edit(gesture.edit);
    setTimeout(() => setShown((all) => all.filter((one) => one !== gesture)), DECODING_MS);
  }

  function onPointer(pointer: ArtPointer): void {
    if (pointer.type === "down") begin(pointer);
    const gesture = held.current;
    if (!gesture) return;
    extend(gesture, pointer);
    if (pointer.type === "up") finish(gesture);
  }

  const onThisFrame = shown.filter(({ frame }) => frame === bench.frame);
  return {
    onPointer: tool.paint || tool.press || tool.drag || tool.box ? onPointer : undefined,
    boxes: bench.animation.boxes.map((own, i) =>
      shown.reduce((all, { frame, boxes }) => frame === i ? { ...all, ...boxes } : all, own)
    ),
    overlay: Object.assign({}, ...onThisFrame.map(({ pixels }) => pixels)),
  };
}

/** The box that has both pixels in its corners. */
function boxBetween(a: Point, b: Point): Box {
  const [width, height] = [Math.abs(a.x - b.x) + 1, Math.abs(a.y - b.y) + 1];
  return { x: Math.min(a.x, b.x), y: Math.min(a.y, b.y), width, height };
}

/** The pixels that change when a frame is shifted. */
function shifted(frame: Frame, by: Point): Overlay {
  const changed: Record<string, string> = {};
  for (let y = 0; y < frame.pixels.height; y++) {
    for (let x = 0; x < frame.pixels.width; x++) {
      const color = colorAt(frame, x - by.x, y - by.y);
      if (color !== colorAt(frame, x, y)) changed[`${x},${y}`] = color ?? "clear";
    }
  }
  return changed;
}
