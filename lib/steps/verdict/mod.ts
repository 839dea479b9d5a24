import type { Search } from "../../comfy/server.ts";
import { colorsOf } from "../../image/bitmap.ts";
import type { Rgb } from "../../image/color.ts";
import { gifSpeedNotes } from "../../image/gif.ts";
import { besideFrames } from "../../image/layers.ts";
import { type FrameEvent, frameName, type Reel } from "../../image/reel.ts";
import { type Edited, type Editing, parkedIn } from "../edit/mod.ts";
import type { Gameplay } from "../gameplay/mod.ts";
import { type SourceName, spriteOf } from "../motion/mod.ts";
import type { Cycle } from "../pick/mod.ts";
import type { Raster } from "../raster/mod.ts";
import type { RedrawnSelection } from "../redraw/mod.ts";
import { SIMPLER_RIG } from "../sprite/mod.ts";
import type { Parsed, Step } from "../step.ts";
import { ADVISED } from "./advice.ts";
import { type Score, scoreFrames, type ScoreOptions } from "./score.ts";

/** How an animation was made: all that editing and scoring it need, without its clip. */
export interface Provenance {
  readonly motion: SourceName;
  readonly redraw: "krea" | "none";
  /** Each unedited frame's index in the clip. */
  readonly picked: readonly number[];
  readonly cycle: Pick<Cycle, "finding" | "period" | "start" | "end">;
  readonly key: Rgb;
  /** The colour that a user's clip was cut from, or `null` if it had alpha. Any other was on the key. */
  readonly backdrop?: Rgb | null;
  /**
   * By the key of each server job that the clip and the redraw came from, the files of the run's
   * folder that hold what it returned. A neighbour stands in for a frame that the clip dropped.
   */
  readonly jobs?: Readonly<Record<string, readonly string[]>>;
  /** The search among seeds that chose the clip. */
  readonly search?: Search;
  /** The margin that the start image had. */
  readonly margin?: number;
  /** What the steps before the edits had to say. */
  readonly notes: readonly string[];
  readonly unedited: Raster;
  /** How many of the recipe's first edits are in `unedited` already, as its record was lost. */
  readonly baked?: number;
  readonly edited: Edited;
}

/** Finished frames with their verdict. */
export interface Judged extends Reel {
  readonly kind: "animation";
  readonly events: readonly FrameEvent[];
  /** The colours in the frames, commonest first. */
  readonly palette: readonly Rgb[];
  /** How good it is, and what to try if it is not. */
  readonly score: Score;
  /** What the user should know, from every step. */
  readonly notes: readonly string[];
  /** The parts of edits that do not fit these frames, in words. They return when they fit. */
  readonly parked: readonly string[];
  readonly provenance: Provenance;
}

type Input = { selection: RedrawnSelection; raster: Raster; gameplay: Gameplay; editing: Editing };
type Output = Judged & Pick<Input, "selection">;
type Advised = Parsed<typeof ADVISED>;

/** Scores the frames. It reads options only so as not to advise one that is in force. */
export const verdictStep: Step<Input, Output, Record<never, never>, typeof ADVISED> = {
  name: "verdict",
  call: "rasterize",
  makes: "animation",
  options: {},
  reads: ADVISED,
  ignores: (options) => Object.keys(options),
  run({ selection, raster, gameplay, editing }, options) {
    const { clip, picked, redrawn, key, cycle: { finding, period, start, end } } = selection;
    const steps = [spriteOf(clip), clip.start, clip, selection, redrawn, raster, gameplay];
    const provenance: Provenance = {
      motion: clip.source,
      redraw: redrawn ? "krea" : "none",
      picked,
      cycle: { finding, period, start, end },
      key: key.color,
      ...!clip.start && { backdrop: selection.backdrop ?? null },
      jobs: jobFiles(selection),
      ...clip.search && { search: clip.search },
      margin: clip.start?.margin,
      notes: steps.flatMap((one) => one?.notes ?? []),
      unedited: gameplay.raster,
      edited: editing.edited,
    };
    return { ...judge(provenance, options, editing.notes), selection };
  },
};

function jobFiles({ clip, redrawn }: RedrawnSelection): Provenance["jobs"] {
  const entries = [
    ...Object.entries(clip.jobs ?? {})
      .map(([key, frames]) => [key, frames.map((t) => `video/${clip.files[t].name}`)]),
    ...redrawn?.keys.map((key, i, all) => [key, [`krea/${frameName(i, all.length)}`]]) ?? [],
  ];
  return entries.length ? Object.fromEntries(entries) : undefined;
}

/** The edited frames with their verdict. `notes` are what editing had to say. */
export function judge(provenance: Provenance, options: Advised, notes: readonly string[]): Judged {
  const { frames, durations, pivots, loop, events = [], tags, offsets, boxes } = provenance.edited;
  const parked = parkedIn(provenance.edited);
  return {
    kind: "animation",
    frames,
    durations,
    pivots,
    loop,
    events,
    tags,
    offsets,
    boxes,
    ...besideFrames(provenance.edited),
    palette: colorsOf(...frames),
    score: scoreFrames(frames, scoreOptionsOf(provenance, options)),
    notes: [
      ...new Set([
        ...provenance.notes,
        ...notes,
        ...gifSpeedNotes(durations),
        ...parkedNotes(parked),
      ]),
    ],
    parked,
    provenance,
  };
}

/** What an animation's frames are scored against. */
export function scoreOptionsOf(provenance: Provenance, options: Advised): ScoreOptions {
  const { motion, redraw, cycle, key, backdrop, margin = options.margin, edited } = provenance;
  const played = edited.origins.map((origin) => provenance.picked[origin]);
  const turnsBack = played.length > 2 && played.every((t, i) => !i || t === played.at(-i));
  return {
    inOrder: turnsBack || played.every((t, i) => !i || t > played[i - 1]),
    mode: edited.loop ? "loop" : "once",
    sprite: edited.sprite,
    palette: edited.lockedTo,
    edge: edited.edge,
    key: redraw === "krea" || backdrop === undefined ? key : backdrop,
    source: motion,
    recipe: { ...options, margin },
    redrawn: redraw === "krea",
    simplified: provenance.notes.some((note) => note.includes(SIMPLER_RIG)),
    finding: turnsBack && cycle.finding === "no-repeat" ? "loop" : cycle.finding,
  };
}

/** What to tell of parked edits. */
export function parkedNotes(parked: readonly string[]): string[] {
  return parked.length
    ? [`These edits do not fit the frames, and are parked until they do: ${parked.join("; ")}.`]
    : [];
}
