// What the page is sent of a session.

import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { history } from "../../document/history.ts";
import { droppedIn } from "../../document/undrop.ts";
import { keyOf } from "../../engine/evaluate.ts";
import type { Run } from "../../engine/results.ts";
import { toHex, uniqueColors } from "../../image/color.ts";
import { encodeDataUrl } from "../../image/data_url.ts";
import { longerSide } from "../../image/geometry.ts";
import { shrink } from "../../image/resize.ts";
import { TARGETS } from "../../recipe/targets.ts";
import { appliedIn, describeEdit } from "../../steps/edit/mod.ts";
import { optionsFor } from "../../steps/mod.ts";
import { needsSprite } from "../../steps/motion/mod.ts";
import { type PickOptions, pickStep } from "../../steps/pick/mod.ts";
import { type Layers, layersOf, type ViewerData, viewerData } from "../viewer/data.ts";
import { codeFor, commandFor, controlsFor } from "./controls.ts";
import { serverAdvice } from "./offer.ts";
import { posesOf } from "./poses.ts";
import type { Filmstrip, RunState, SheetData, TakeCard } from "./protocol.ts";
import type { Session } from "./session.ts";

/** The longest side of a frame in the filmstrip, in pixels. */
const FILM_SIDE = 128;
/** The most width of a sheet on the page. */
const SHEET_WIDTH = 1100;

/** A state is sent several times for each change, and its frames are encoded once. */
const encoded = new WeakMap<Run, Promise<ViewerData>>();

/** All that the page shows of a run. */
export async function stateOf(session: Session): Promise<RunState> {
  const { run, folder, pending, doc, revision, error, job, isSaved, hasFailed, drafts, steps } =
    session;
  const { recipe, provenance } = run;
  if (!encoded.has(run)) encoded.set(run, viewerData(run));

  return {
    revision,
    name: recipe.name ?? basename(folder),
    takesId: String(session.takesRevision),
    clipId: await keyOf({ ...recipe, pick: undefined }, pickStep),
    inks: uniqueColors([...run.palette, ...provenance.edited.lockedTo]).map(toHex),
    picked: provenance.picked,
    dropped: droppedIn(run),
    locked: provenance.edited.lockedTo.map(toHex),
    controls: controlsFor(pending?.recipe ?? recipe),
    pending: pending &&
      { options: Object.keys(pending.changes), cost: pending.cost, possible: pending.possible },
    drafts,
    poses: await posesOf(recipe).catch(() => []),
    isPosable: needsSprite(recipe),
    noServer: serverAdvice("Motion from Wan", session.server),
    job: job?.progress,
    edits: appliedIn(provenance.edited).map(describeEdit),
    parked: run.parked,
    ...steps,
    notes: [...new Set([...run.notes, ...session.losses])],
    error,
    saved: isSaved,
    failed: hasFailed,
    targets: TARGETS,
    code: codeFor({ ...recipe, edits: appliedIn(provenance.edited) }, folder),
    command: commandFor(folder),
    exported: [...new Set(doc.exports.flatMap(({ to }) => to))],
    animation: await encoded.get(run)!,
  };
}

/** The clip that a run's frames are picked from. */
export async function filmstripOf(session: Session): Promise<Filmstrip | null> {
  const clip = (await session.selection())?.clip;
  if (!clip) return null;
  const options = optionsFor(pickStep, { ...session.run.recipe, pick: undefined }) as PickOptions;
  const { cycle: { distances, period, start, end } } = await pickStep.run({ clip }, options, {});
  const factor = Math.ceil(longerSide(clip.previews[0]) / FILM_SIDE);
  const frames = await Promise.all(
    clip.previews.map((frame) => encodeDataUrl(shrink(frame, factor))),
  );
  return { frames, distances, period, start, end };
}

/** The sheet that a run's figures were found in. */
export async function sheetOf(session: Session): Promise<SheetData | null> {
  const sheet = (await session.selection())?.clip.motion.sheet;
  if (!sheet) return null;
  const { image, rows } = sheet, small = shrink(image, Math.ceil(image.width / SHEET_WIDTH));
  return { image: await encodeDataUrl(small), width: image.width, height: image.height, rows };
}

/** The video, mask and redraw behind a run's frames. */
export async function sessionLayers(session: Session): Promise<Layers | null> {
  const selection = await session.selection();
  const { run } = session;
  // A later release may pick other frames than the one that made the run.
  const fits = selection && isDeepStrictEqual(selection.picked, run.provenance.picked);
  return fits ? await layersOf(selection, run) : null;
}

/** A run's takes, oldest first. */
export async function takeCards({ folder }: Session): Promise<TakeCard[]> {
  return await Promise.all([...await history(folder)].map(
    async ({ take, date, starred, current, changes, animation }) => (
      { take, date, starred, current, changes, animation: await viewerData(animation) }
    ),
  ));
}
