// What the workbench's page and its server say to each other. Every address is relative to the page's,
// which holds the token. `run` is a run's path inside the opened folder, or "" for that folder itself.
//
//   GET  runs              Gallery
//   GET  state?run=…       RunState
//   POST state?run=…       takes an Action as JSON, and gives the RunState once it is saved;
//                          `seen` beside it is the `revision` that the page showed
//   GET  events?run=…      server-sent events, each a RunState: after a save, progress, or hand work
//   GET  filmstrip?run=…   Filmstrip, or null if the clip is not to be had
//   GET  sheet?run=…       SheetData, or null likewise
//   GET  layers?run=…      Layers, or null likewise
//   GET  takes?run=…       TakeCard[], oldest first
//   POST guide?run=…       takes `{ guide? }`, and gives a GuideDraft; the run stays as it is
//   POST rig?run=…         takes `{ parts?, points?, action? }`, and gives a RigDraft; likewise
//
// A refusal has a status of 400 or more, and `{ error }` with words for the user.

import type { Progress } from "../../base/progress.ts";
import type { Point } from "../../image/bitmap.ts";
import type { Body, Skeleton } from "../../puppet/keyframes/body.ts";
import type { Keyframes, View } from "../../puppet/keyframes/format.ts";
import type { EditInput } from "../../steps/edit/mod.ts";
import type { Sheet } from "../../steps/motion/mod.ts";
import type { PartName, Plan, PointName, RigFile } from "../../steps/sprite/mod.ts";
import type { ViewerData } from "../viewer/data.ts";
import type { DraftChanges, Drafts } from "./drafts.ts";
import type { Quote } from "./offer.ts";

/** The runs in the opened folder. A folder that is itself a run lists just that, as "". */
export interface Gallery {
  readonly title: string;
  readonly runs: readonly GalleryCard[];
}

export interface GalleryCard {
  readonly run: string;
  readonly label: string;
  /** Its section, such as a batch's character. */
  readonly group?: string;
  readonly animation?: ViewerData;
  /** Why it cannot be opened, if it has no `animation`. */
  readonly error?: string;
}

/** All that the page shows of one run. */
export interface RunState {
  /** Grows with every change. A state with a lower one is out of date. */
  readonly revision: number;
  readonly name: string;
  readonly animation: ViewerData;
  /** The colours that the pencil offers: the locked palette, and any others in the frames. */
  readonly inks: readonly string[];
  /** The clip frames that were picked, before any edit. */
  readonly picked: readonly number[];
  /** Those of them that an edit has dropped. */
  readonly dropped: readonly number[];
  /** The colours that the frames are locked to, if any. */
  readonly locked: readonly string[];
  /** Changes when the filmstrip is to be fetched again. */
  readonly clipId: string;
  readonly controls: readonly Control[];
  /** Options that wait for `generate`, because they need the server. */
  readonly pending?: Quote & { readonly options: readonly string[] };
  /** Set while `generate` or a repair is at work. */
  readonly job?: Progress;
  readonly drafts: Drafts;
  /** The key poses that it was made with, as `data:` URLs. */
  readonly poses: readonly string[];
  /** Whether its motion is made from a sprite, which can then be rigged and posed. */
  readonly isPosable: boolean;
  /** Set if there is no ComfyUI: how to get one. */
  readonly noServer?: string;
  /** Each edit in a few words. */
  readonly edits: readonly string[];
  /** The parts of edits that do not fit these frames. They return when they do. */
  readonly parked: readonly string[];
  readonly canUndo: boolean;
  readonly canRedo: boolean;
  readonly notes: readonly string[];
  /** What went wrong in the background, in a job or in reading the folder. */
  readonly error?: string;
  /** False while a batch's character has still to follow. The run itself is always saved. */
  readonly saved: boolean;
  /** Whether the folder has a change that could not be taken in, even if its error was closed. */
  readonly failed: boolean;
  /** Changes when the takes are to be fetched again. */
  readonly takesId: string;
  /** Every export target, and those that the run's folder has. */
  readonly targets: readonly string[];
  readonly exported: readonly string[];
  /** TypeScript that gives this result, and the command that repeats it. */
  readonly code: string;
  readonly command: string;
}

/** An option that applies to this run, as the schema describes it. */
export interface Control {
  readonly key: string;
  /** The step that owns it: sprite, start, video, pick, redraw, raster or gameplay. */
  readonly step: string;
  readonly help: string;
  readonly kind: "switch" | "whole" | "number" | "choice" | "text";
  readonly choices?: readonly string[];
  readonly min?: number;
  readonly max?: number;
  /** Its value, with that of `pending` if it has one there. None if it is unset. */
  readonly value?: string | number | boolean;
  /** What it is when it is unset, in words. */
  readonly fallback?: string;
  /** Whether changing it is likely to cost a server job. */
  readonly costly: boolean;
}

/** What the page asks for. */
export type Action =
  | { readonly type: "edit"; readonly edit: EditInput }
  /** `null` unsets one. They apply at once, or join `pending` if that needs a server job. */
  | { readonly type: "options"; readonly options: Readonly<Record<string, unknown>> }
  /** Keep work that the frames do not show yet. The option `to` takes pictures as `poses` has them. */
  | { readonly type: "draft"; readonly drafts: DraftChanges }
  /** Start the jobs of `pending`; stop the job; forget `pending`; close `error`. */
  | { readonly type: "generate" | "cancel" | "discard" | "dismiss" }
  /** These cover options, edits and drafts alike. */
  | { readonly type: "undo" | "redo" }
  /** Save now, and keep this state as a take. */
  | { readonly type: "save" }
  /** Export into the run's folder. Those exports then follow every change. */
  | { readonly type: "export"; readonly to: readonly string[] }
  /** Take back the dropping of a picked frame, by its number in the clip. */
  | { readonly type: "undrop"; readonly frame: number }
  | { readonly type: "star"; readonly take: number; readonly starred: boolean }
  | { readonly type: "restore"; readonly take: number };

/** The clip, to pick frames from with the option `pick`. */
export interface Filmstrip {
  /** Every frame, small, as a `data:` URL. */
  readonly frames: readonly string[];

  /** How unlike frames are at each lag, from 0: the period is a dip. It may be empty. */
  readonly distances: readonly number[];
  /** What the picker chooses by itself. `end` is exclusive. */
  readonly period: number | null;
  readonly start: number;
  readonly end: number;
}

/** The sheet that a run's figures are from. Its rows count in the pixels of the file. */
export interface SheetData extends Pick<Sheet, "rows"> {
  /** A `data:` URL, which may be smaller than the file. */
  readonly image: string;
  readonly width: number;
  readonly height: number;
}

/** Keyframes on a run's sprite, which is shown facing right. */
export interface GuideDraft {
  readonly motion: Keyframes;
  /** The view whose keys the sprite plays. */
  readonly view: View;
  readonly body: Body;
  /** The puppet on each frame of the motion, as a `data:` URL. */
  readonly frames: readonly string[];
  /** Where the joints are drawn on each of those, and the limbs that the drawing does not have. */
  readonly skeletons: readonly Skeleton[];
  readonly unseen: readonly string[];
  /** Keyframes with nothing but the sprite as it is drawn. */
  readonly blank: Keyframes;
  /** The side of those frames, and where the sprite at rest has its top left in them. */
  readonly side: number;
  readonly origin: Point;
}

/** A rig on a run's sprite, as that is drawn. Pictures are `data:` URLs. */
export interface RigDraft {
  readonly sprite: string;
  /** With a letter for every pixel of the sprite; and the same as a file's text and as a mask. */
  readonly file: RigFile;
  readonly text: string;
  readonly mask: string;
  /** What is left of the option `rig` once the run takes this file. */
  readonly keys?: { readonly face: readonly number[] };
  /** The plan and every joint, whether the file gives them or they were worked out. */
  readonly plan: Plan;
  readonly joints: Partial<Record<PartName, readonly number[]>>;
  readonly points: Partial<Record<PointName, readonly number[]>>;
  readonly doubts: readonly string[];
  /** Whether the run has a rig of its own, as opposed to a found one. */
  readonly isGiven: boolean;
  /** The run's own sentence. */
  readonly action: string;
  /** The puppet on each frame of the action, or none and why. */
  readonly frames: readonly string[];
  readonly refusal?: string;
}

export interface TakeCard {
  readonly take: number;
  readonly date: string;
  readonly starred: boolean;
  readonly current: boolean;
  readonly changes: readonly string[];
  readonly animation: ViewerData;
}
