import { type ComponentType, h } from "preact";
import type { Point } from "../../../lib/image/bitmap.ts";
import type { FrameBoxes } from "../../../lib/image/reel.ts";
import type { EditInput } from "../../../lib/steps/edit/mod.ts";
import type { IconName } from "../../shared/icons.tsx";
import type { ArtPointer } from "../../viewer/viewer.tsx";
import type { Bench, BenchProps } from "../bench.ts";
import {
  BoxBar,
  EraserBar,
  InkBar,
  PencilBar,
  PivotBar,
  PointBar,
  RecolorBar,
  setPoint,
  ShiftBar,
} from "./tool_bars.tsx";

/** What the pointer does on the frame. With none of `paint`, `press`, `drag` and `box`, it pans. */
export interface Tool {
  readonly label: string;
  readonly icon: IconName;
  readonly key: string;
  readonly hint: string;
  /** Its settings, shown before the hint. */
  readonly Bar?: ComponentType<BenchProps>;
  /** What a stroke leaves: a colour, or `clear`. */
  readonly paint?: (bench: Bench) => string;
  /** Called when a button goes down. */
  readonly press?: (bench: Bench, pointer: ArtPointer) => void;
  /** The edit that a drag by so many pixels makes. */
  readonly drag?: (frame: number, by: Point) => EditInput;
  /** The box that a drag draws or moves. */
  readonly box?: keyof FrameBoxes;
  /** What the viewer shows while it is chosen. */
  readonly shows?: "pivot" | "boxes" | "points";
}

export function pickInk(bench: Bench, { color }: ArtPointer): void {
  if (color) bench.setInk(color);
}

function boxTool(box: keyof FrameBoxes, icon: IconName, key: string): Tool {
  return {
    label: `Set the ${box} box`,
    icon,
    key,
    hint: "Drag a new box. Shift-drag moves it.",
    Bar: ({ bench }) => h(BoxBar, { bench, kind: box }),
    box,
    shows: "boxes",
  };
}

export const TOOLS = {
  look: {
    label: "Look",
    icon: "pointer",
    key: "H",
    hint: "Drag to pan. Click a colour to light it up.",
  },
  pencil: {
    label: "Pencil",
    icon: "pencil",
    key: "B",
    hint: "Alt-click picks a colour.",
    Bar: PencilBar,
    paint: ({ ink }) => ink,
  },
  eraser: {
    label: "Eraser",
    icon: "eraser",
    key: "E",
    hint: "Click or drag to erase.",
    Bar: EraserBar,
    paint: () => "clear",
  },
  eyedropper: {
    label: "Eyedropper",
    icon: "dropper",
    key: "I",
    hint: "Click a pixel to draw with its colour.",
    Bar: InkBar,
    press: pickInk,
  },
  recolor: {
    label: "Recolour",
    icon: "drop",
    key: "R",
    hint: "Click the colour to change.",
    Bar: RecolorBar,
    press: pickInk,
  },
  shift: {
    label: "Shift",
    icon: "move",
    key: "M",
    hint: "Drag the frame, or press Shift and an arrow.",
    Bar: ShiftBar,
    drag: (frame, { x, y }) => ({ shift: { [frame]: [x, y] } }),
  },
  pivot: {
    label: "Set the pivot",
    icon: "anchor",
    key: "F",
    hint: "Click the foot point. Shift-click: this frame alone.",
    shows: "pivot",
    Bar: PivotBar,
    press(bench, { x, y, frame, event }) {
      // A pivot lies between pixels. A foot stands on the lower edge of the pixel that is clicked.
      const pivot = [x, y + 1];
      bench.edit(event.shiftKey ? { pivots: { [frame]: pivot } } : { pivot });
    },
  },
  point: {
    label: "Point",
    icon: "pin",
    key: "J",
    hint: "Click where the point is.",
    shows: "points",
    Bar: PointBar,
    press: (bench, { x, y, frame }) => setPoint(bench, frame, [x, y]),
  },
  bodyBox: boxTool("body", "person", "Y"),
  hitBox: boxTool("hit", "bolt", "T"),
} satisfies Record<string, Tool>;
