import type { ComponentType } from "preact";
import type { Drafts } from "../../../lib/display/workbench/drafts.ts";
import type { RunState } from "../../../lib/display/workbench/protocol.ts";
import type { BenchProps } from "../bench.ts";
import { KeyPoses } from "../guide/key_poses.tsx";
import { GuidePanel } from "../guide/panel.tsx";
import { RigPanel } from "../rig/panel.tsx";
import { ClipPanel, ClipTools } from "./clip.tsx";
import { CodePanel } from "./code.tsx";
import { EditsPanel } from "./edits.tsx";
import { ExportPanel } from "./export.tsx";
import { OptionsPanel } from "./options.tsx";
import { RepairPanel } from "./repair.tsx";
import { SheetPanel } from "./sheet.tsx";
import { TakesPanel } from "./takes.tsx";
import { FrameTools, Timeline } from "./timeline.tsx";

/**
 * The side is a column beside the viewer. The dock, under both, is for what runs along time. A main
 * panel takes the room of all three.
 */
export type Place = "main" | "side" | "dock";

export interface Panel {
  readonly title: string;
  readonly place: Place;
  /** The main panel without one is the viewer with its side and dock. */
  readonly Body?: ComponentType<BenchProps>;
  /** The draft that it works on. An undo or a redo that changes it opens the panel. */
  readonly draft?: keyof Drafts;
  /** Set if its draft stays after use. Other drafts mark their tab, as work that is not used yet. */
  readonly keepsDraft?: true;
  /** Controls that stand beside the tabs while it is open. */
  readonly Tools?: ComponentType<BenchProps>;
  /** Whether a run has it. Default: every run does. */
  readonly applies?: (state: RunState) => boolean;
  /** A number to show on its tab, unless it is 0. */
  readonly badge?: (state: RunState) => number;
}

function isOfSheet({ controls }: RunState): boolean {
  return controls.some(({ key }) => key === "cuts");
}

const isPosable = (state: RunState): boolean => state.isPosable;

/** Every panel, in the order of the tabs. */
export const PANELS: readonly Panel[] = [
  { title: "Animation", place: "main" },
  { title: "Rig", place: "main", Body: RigPanel, applies: isPosable, draft: "rig" },
  { title: "Pose", place: "main", Body: GuidePanel, applies: isPosable, draft: "guide" },
  { title: "Options", place: "side", Body: OptionsPanel },
  { title: "Sheet", place: "side", Body: SheetPanel, applies: isOfSheet },

  {
    title: "Edits",
    place: "side",
    Body: EditsPanel,
    badge: ({ edits, parked }) => edits.length + parked.length,
  },
  { title: "Repair", place: "side", Body: RepairPanel, draft: "repair", keepsDraft: true },
  { title: "Export", place: "side", Body: ExportPanel },
  { title: "Code", place: "side", Body: CodePanel },
  { title: "Frames", place: "dock", Body: Timeline, Tools: FrameTools },
  { title: "Clip", place: "dock", Body: ClipPanel, Tools: ClipTools },
  { title: "Key poses", place: "dock", Body: KeyPoses, applies: isPosable, draft: "poses" },
  { title: "Takes", place: "dock", Body: TakesPanel },
];
