import { z } from "zod";
import { InputError } from "../base/errors.ts";
import { range } from "../base/numbers.ts";
import { choice } from "../base/options/fields.ts";
import { parseOptions } from "../base/options/parse.ts";
import { describeUndo, edit, undo } from "../document/edit.ts";
import { updateRun } from "../document/save.ts";
import type { Run } from "../engine/results.ts";
import { type EditInput, editSchema } from "../steps/edit/mod.ts";
import { parkedNotes } from "../steps/verdict/mod.ts";
import {
  type Arguments,
  command,
  type Context,
  literal,
  optional,
  several,
  toggle,
} from "./command.ts";
import { runResult } from "./run_result.ts";

/** The parts of an edit, as programs write them. */
const PARTS = {
  drop: "Frames to leave out",
  order: "Play just these frames, in this order; one may repeat",
  duration: 'Milliseconds by frame: {"2": 200}',
  replace: 'Pictures of the same size by frame: {"3": "fixed.png"}',
  pixels: 'Pixels by frame: {"3": {"4,5": "#ff0000", "4,6": "clear"}}',
  everywhere: "Have all frames follow the pixels that are changed on one",
  skin: "The run's sprite, or else its frame 0, repainted; every frame follows",
  track: 'A point on one frame, to follow through all: {"0": {"hand": [12, 20]}}',
  points: 'Points by frame, each x, y and perhaps an angle: {"3": {"hand": [12, 20, 45]}}',
  hold: 'Pictures to hang on points: [{"picture": "sword.png", "point": "hand"}]',
  recolor: 'Colours to change in every frame: {"#3050a0": "#a03030"}',
  shift: 'Pixels right and down by frame: {"3": [1, 0]}',
  flip: "Mirror every frame, and the pivot",
  pivot: "The foot point, as [x, y] from the top left corner",
  pivots: 'The foot point by frame: {"3": [16, 30]}',
  canvas: "The size of every frame, as [width, height]",
  event: 'Events by frame: {"3": "hit"}',
  box: 'Body or hit boxes by frame: {"3": {"hit": "4,5,8,6"}}',
  loop: "Loop, or play once",
};

/** The parts as people write them, each with an example of its value. */
const FLAGS = {
  drop: several("2,3", "Leave out these frames"),
  order: several("0,2,1", PARTS.order),
  duration: several("2=200", "Milliseconds that frames show"),
  replace: several("3=FILE", "Take a frame from a picture of the same size"),
  pixel: several("3=X,Y,#rrggbb", "Set one pixel; clear in place of the colour erases it"),
  everywhere: toggle(PARTS.everywhere),
  skin: optional("file", PARTS.skin),
  track: several("0=hand:X,Y", "Follow a point from this frame through all the others"),
  points: several("3=hand:X,Y,ANGLE", "Move a point on these frames alone"),
  hold: optional("file", "Hang a picture, drawn upright, on a point, as a layer apart"),
  on: optional("point", "The point for --hold", "hand"),
  grip: optional("X,Y", "The pixel of that picture which lies on the point", "low on its handle"),
  behind: toggle("Hang it behind the body"),
  baked: toggle("Draw it into the frames"),
  recolor: several("#rrggbb=#rrggbb", "Change a colour in every frame"),
  shift: several("3=1,0", "Move frames right and down, in pixels"),
  event: several("3=hit", "Name an event on a frame; no name removes its events"),
  box: several(
    "3=hit:X,Y,W,H",
    "Set a frame's body or hit box; auto in place of the numbers measures it",
  ),
  flip: toggle(PARTS.flip),
  pivot: optional("X,Y", "The foot point, in pixels from the top left corner"),
  mode: choice("loop", "once").optional().describe("How it plays"),
};

export const editCommand = command({
  description: "Correct a run in place; its sheet, preview, verdict and exports follow",
  footnote:
    "Frames count from 0, as they are before the command.\nSeveral are written 2,3 or 2-5 or all.",
  args: { run: literal("dir", "The folder of the run"), undo: toggle("Take back the last edit") },
  positional: ["run"],
  options: Object.fromEntries(
    Object.entries(PARTS).map(([key, help]) => [
      key,
      editSchema.shape[key as keyof typeof PARTS].describe(help),
    ]),
  ),
  flags: FLAGS,
  paths: { run: "written" },
  async plan({ run: folder, undo: isUndo, options }, context) {
    const isEmpty = Object.keys(options).length === 0;
    if (isUndo && !isEmpty) throw new InputError("--undo goes alone. Edit in a second command.");
    if (!isUndo && isEmpty) throw new InputError("Say what to change, such as --drop 2 or --flip.");
    const editFor = async (frames: number): Promise<EditInput> => {
      const checked = parseOptions(editSchema, editOf(options, frames));
      return (await context.paths.options({ edits: [checked] })).edits![0];
    };
    // Only `all` depends on the run, so every other mistake shows now.
    await editFor(1);
    return async () => {
      const saved = await changeRun(folder, context, async (run) => {
        const changed = isUndo
          ? await undo(run)
          : await edit(run, await editFor(run.frames.length));
        const notes = [
          ...run.notes.filter((note) => !parkedNotes(run.parked).includes(note)),
          ...changed.notes,
        ];
        context.tell(notes.filter((note) => !run.provenance.notes.includes(note)));
        if (isUndo) context.say(`Undone: ${describeUndo(run)}.`);
        return changed;
      });
      return runResult(saved, folder, context.paths.shown(folder));
    };
  },
});

/** Changes the run in a folder, for every command that does. */
export function changeRun(
  folder: string,
  { say, paths: { guard } }: Context,
  change: (run: Run) => Promise<Run>,
): Promise<Run> {
  return updateRun(folder, change, { say, guard });
}

/** An edit with each list of texts, as flags give them, spelled out for a run of `length` frames. */
function editOf(
  { on: point, grip, behind, baked, ...given }: Arguments,
  length: number,
): Arguments {
  if (typeof given.hold === "string") {
    given.hold = { picture: given.hold, point, grip, behind, baked };
  } else if (point ?? grip ?? behind ?? baked) {
    throw new InputError("--on, --grip, --behind and --baked go with --hold FILE.");
  }
  const framesIn = (text: string, flag: string): number[] =>
    text.trim().split(/[\s,;]+/).flatMap((part) => {
      const [, first, last = first] = part.match(/^(\d{1,6})(?:(?:-|\.\.)(\d{1,6}))?$/) ?? [];
      if (part.toLowerCase() === "all") return range(0, length);
      if (first && +last < +first) return range(+last, +first + 1).reverse();
      if (first) return range(+first, +last + 1);
      throw new InputError(`--${flag} has "${part}" for a frame. Count from 0, as in 2,3 or 2-5.`);
    });
  const spelledOut = (flag: keyof typeof FLAGS, texts: string[]): unknown => {
    if (flag === "drop" || flag === "order") return framesIn(texts.join(), flag);
    const settings = texts.map((text) => {
      const at = text.indexOf("="), example = FLAGS[flag].meta()!.value;
      if (at > 0) return [text.slice(0, at), text.slice(at + 1)];
      throw new InputError(`--${flag} has "${text}". Write it as --${flag} ${example}.`);
    });
    if (flag === "recolor") return Object.fromEntries(settings);
    const byFrame: Record<number, string[]> = {};
    for (const [frames, value] of settings) {
      for (const frame of framesIn(frames, flag)) (byFrame[frame] ??= []).push(value);
    }
    const split = flag === "pixel" ? splitPixel : flag === "box" ? splitBox : undefined;
    return Object.fromEntries(
      Object.entries(byFrame).map(([frame, values]) => [
        frame,
        split
          ? Object.fromEntries(values.map(split))
          : flag === "event"
          ? values
          : flag === "track" || flag === "points"
          ? values.join(" ")
          : values.at(-1),
      ]),
    );
  };
  const parts = Object.entries(given).map(([key, value]): [string, unknown] => {
    if (key === "mode") {
      return ["loop", parseOptions(z.object(FLAGS).pick({ mode: true }), given).mode === "loop"];
    }
    const isTexts = FLAGS[key as keyof typeof FLAGS]?.meta()?.repeated && Array.isArray(value) &&
      value.length > 0 && value.every((one) => typeof one === "string");
    const part = isTexts ? spelledOut(key as keyof typeof FLAGS, value) : value;
    return [key === "pixel" ? "pixels" : key, part];
  });
  if (new Map(parts).size === parts.length) return Object.fromEntries(parts);
  throw new InputError("pixel and pixels are one option, as are mode and loop. Keep one.");
}

function splitBox(text: string): [kind: string, box: string] {
  const [, kind, box] = text.match(/^\s*(body|hit)\s*[:=,]\s*(.+)$/i) ?? [];
  if (box) return [kind.toLowerCase(), box.trim()];
  throw new InputError(
    `--box has "${text}". Write it as --box 3=hit:4,5,8,6 or --box 3=body:auto.`,
  );
}

function splitPixel(text: string): [at: string, ink: string] {
  const [, x, y, ink] = text.match(/^\s*(\d+)\s*,\s*(\d+)\s*[,=]\s*(.+)$/) ?? [];
  if (ink) return [`${x},${y}`, ink];
  throw new InputError(`--pixel has "${text}". Write it as --pixel 3=4,5,#ff0000.`);
}
