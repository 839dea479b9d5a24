import type { ViewerData } from "../../lib/display/viewer/data.ts";
import type { Drafts } from "../../lib/display/workbench/drafts.ts";
import type { Action, RunState } from "../../lib/display/workbench/protocol.ts";
import type { EditInput } from "../../lib/steps/edit/mod.ts";

/** What every panel, tool and command is given: the open run, and the means to change it. */
export interface Bench {
  readonly run: string;
  readonly state: RunState;
  /** The state's animation, with its frames as the edits on their way will order them. */
  readonly animation: ViewerData;
  /** The state's drafts, with the changes that are on their way. */
  readonly drafts: Drafts;
  readonly frame: number;
  readonly playing: boolean;
  /** The frames that have what the viewer has lit up. */
  readonly marked: readonly number[];
  /** Pauses on a frame. */
  goTo(frame: number): void;
  /** The colour that the pencil draws with, and that recolour replaces. */
  readonly ink: string;
  setInk(ink: string): void;
  readonly toolSettings: ToolSettings;
  setToolSettings(changes: Partial<ToolSettings>): void;
  /** Whether the server has stopped answering. Nothing can be changed then. */
  readonly gone: boolean;
  /** These resolve to whether the server took it. A refusal shows by itself. */
  send(action: Action): Promise<boolean>;
  edit(edit: EditInput): Promise<boolean>;
  /** `null` unsets one. */
  setOptions(options: Readonly<Record<string, unknown>>): Promise<boolean>;
}

export interface ToolSettings {
  /** Whether all frames follow a stroke of the pencil or the eraser. */
  readonly paintsAll: boolean;
  /** The name of the point to set, and whether it is tracked through all frames. */
  readonly point: string;
  readonly tracks: boolean;
}

export interface BenchProps {
  readonly bench: Bench;
}
