import { basename, dirname, extname, join, parse } from "node:path";
import { z } from "zod";
import { openTileset } from "../../apps/tiles/store.ts";
import { InputError } from "../../base/errors.ts";
import { choice, text } from "../../base/options/fields.ts";
import type { RunOptions } from "../../comfy/server.ts";
import { animateCommand, importCommand } from "../../commands/animate.ts";
import { batchCommand } from "../../commands/batch.ts";
import {
  type Arguments,
  type Command,
  only,
  optional,
  parseOwn,
  prepare,
  type Result,
  type Shape,
  without,
} from "../../commands/command.ts";
import { editCommand } from "../../commands/edit.ts";
import { exportCommand } from "../../commands/export.ts";
import { historyCommand } from "../../commands/history.ts";
import { pixelateCommand } from "../../commands/pixelate.ts";
import { rigCommand } from "../../commands/rig.ts";
import type { Root } from "../../commands/root.ts";
import { type RunData, runResult } from "../../commands/run_result.ts";
import { sequenceCommand } from "../../commands/sequence.ts";
import { spriteCommand } from "../../commands/stills.ts";
import { templateCommand } from "../../commands/template.ts";
import { mapCommand, tilesetCommand } from "../../commands/tiles.ts";
import { coordinateChart } from "../../display/contact_sheet.ts";
import type { Run } from "../../engine/results.ts";
import { stemOf } from "../../export/names.ts";
import { frameName } from "../../image/reel.ts";
import type { Bitmap } from "../../image/bitmap.ts";
import { readRecipe } from "../../recipe/recipe.ts";
import { clipFileOf } from "../../steps/motion/mod.ts";
import type { Work } from "./tasks.ts";

/** A tool that makes or changes files. */
interface Tool {
  readonly description: string;
  readonly schema: z.ZodObject;
  /** Whether it may take minutes, and so answers with a task id at once. */
  readonly slow: boolean;
  plan(args: Arguments, root: Root, call: RunOptions): Promise<Work>;
}

/** How a tool differs from its command. */
interface Offer<Own extends Shape, Data> extends Pick<Tool, "description" | "slow"> {
  /** The command's arguments that the tool lacks. */
  readonly omit?: readonly string[];
  /** Arguments that it names or describes in its own way, and what the command gets for them. */
  readonly own?: Own;
  translate?(
    own: z.output<z.ZodObject<Own>>,
    rest: Arguments,
    root: Root,
  ): Arguments | Promise<Arguments>;
  /** What an assistant is told, if not the command's data. */
  facts?(result: Result<Data>): object;
  /** What it is shown, if not the command's picture or frames. */
  picture?(result: Result<Data>): Bitmap | Promise<Bitmap>;
}

function tool<Own extends Shape, Data>(row: Command<Shape, Data>, offer: Offer<Own, Data>): Tool {
  const { description, slow, omit = [], own = {} as Own, translate, facts, picture } = offer;
  const all = { ...row.args, ...row.options, ...row.recipe };
  const shared = without(all, ["dry_run", ...omit, ...Object.keys(own)]);
  return {
    description,
    slow,
    // What only a saved recipe holds is taken, but not offered.
    schema: z.strictObject({ ...own, ...without(shared, ["version", "sent", "edits"]) }),
    async plan(given, root, call): Promise<Work> {
      const args = parseOwn(own, shared, given), rest = only(args, Object.keys(shared));
      const translated = await translate?.(args, rest, root);
      const caller = { ...call, folder: root, queues: true };
      const { holds, run } = await prepare(row, { ...rest, ...translated }, caller);
      return {
        holds,
        async run() {
          const result = await run(),
            { data, runs = [] } = result,
            image = await picture?.(result) ?? result.image;
          return {
            facts: facts?.(result) ?? data as object,
            notes: runs.flatMap(({ notes }) => notes),
            frames: image ? [image] : runs[0]?.frames,
          };
        },
      };
    },
  };
}

/** The tools that make or change files, by name. */
export const TOOLS: Readonly<Record<string, Tool>> = {
  generate_sprite: tool(spriteCommand, {
    description: "Draw a pixel-art character or item from text with Krea 2. Needs ComfyUI.",
    slow: true,
    omit: ["subject"],
    own: {
      prompt: text().describe("What the sprite shows"),
      out: optional("text", "The PNG file to write", "out/sprite-PROMPT.png"),
    },
    translate: ({ prompt, out = `out/sprite-${stemOf(prompt)}.png` }) => ({ subject: prompt, out }),
  }),
  generate_sprite_sequence: tool(sequenceCommand, {
    description: "Make a sprite idle or run, and write the frames and an AnimationClip to a new " +
      "folder in Assets/TJGenerators/History/ of the Unity project.",
    slow: true,
    omit: ["image", "prompt", "type"],
    own: {
      image_path: text().describe("The reference sprite"),
      animation_type: choice("idle", "frontRun", "backRun").default("idle")
        .describe("Stand and breathe, run forward, or run backward"),
      project: optional("dir", "The Unity project to write into", "the server's folder"),
    },
    translate: ({ image_path, animation_type, project }) => ({
      image: image_path,
      type: animation_type,
      project,
    }),
    facts: ({ data: [{ type, folder, clip, frames, fps }], runs }) =>
      runFacts(runResult(runs![0], folder), { animation_type: type, folder, clip, frames, fps }),
  }),
  animate: tool(animateCommand, {
    description: "Animate a sprite from one sentence (sprite, and action or preset), or turn a " +
      "video or an image model's sheet into pixel frames. Writes a run: frames, sheet, preview and recipe. The verdict's " +
      "advice names options of this tool to try next.",
    slow: true,
    omit: ["input"],
    own: {
      recipe: text().optional().describe(
        "A recipe file to start from, such as a run's recipe.json; the other options win",
      ),
      out: optional(
        "text",
        "The run's folder. A run that is there already is kept as a take",
        "out/SPRITE-ACTION",
      ),
    },
    async translate({ recipe, out }, options, root) {
      const path = recipe && await root.recipeFile(recipe);
      const base = path ? await readRecipe(path) : undefined;
      const source = options.sprite ?? base?.sprite ?? clipFileOf({ ...base, ...options }) ??
        options.effect ?? base?.effect;
      if (!source) {
        throw new InputError("There is nothing to animate. Give sprite, video, sheet or recipe.");
      }
      const { name } = parse(
        path && basename(path) === "recipe.json" ? dirname(path) : `${source}`,
      );
      const words = [name, options.preset ?? options.action ?? []].flat().join("-");
      return { input: recipe, out: out ?? join("out", stemOf(words)) };
    },
    facts: ({ data, runs }) =>
      "rows" in data
        ? { rows: data.rows.map((row, n) => savedFacts({ data: row, runs: [runs![n]] })) }
        : savedFacts({ data, runs }),
  }),
  rig: tool(rigCommand, {
    description: "Show a sprite with coordinates, and the points where the puppet sees its neck, " +
      "hips, hands, feet and weapon's tip. If it moves badly, give the right ones to animate as rig.points. " +
      "With out, it writes a mask or a rig file for animate's parts.",
    slow: false,
    picture: ({ image, data }) => coordinateChart(image!, Object.values(data.points)),
  }),
  template: tool(templateCommand, {
    description: "Write a picture and a prompt with which any image model draws a sprite sheet. " +
      "Then give that model's picture to animate as sheet, with the sprite and this result's options.",
    slow: false,
  }),

  import: tool(importCommand, {
    description: `${importCommand.description}, to edit or export it.`,
    slow: false,
    facts: savedFacts,
  }),

  batch: tool(batchCommand, {
    description: "Make every character's animations from a manifest; call it again to resume. " +
      'Write the file first: {"defaults": {"export": ["godot"]}, "actions": ["idle", "walk"], ' +
      '"characters": {"knight": "knight.png"}}. defaults takes options of animate, and paths are ' +
      "relative to the file. Look at an item with preview.",
    slow: true,
    // The manifest can say all of these.
    omit: Object.keys(batchCommand.recipe!),
  }),

  history: tool(historyCommand, {
    description: "List a run's takes and what differs between them, or restore or star one.",
    slow: false,
    // Nothing could undo these.
    omit: ["delete", "prune"],
    facts: ({ data }) => ({ takes: data }),
  }),

  tileset: tool(tilesetCommand, {
    description: `${tilesetCommand.description}.`,
    slow: false,
    picture: async ({ data }) => (await openTileset(data.out)).image,
  }),

  map: tool(mapCommand, {
    description: `${mapCommand.description}.`,
    slow: false,
    async translate(_, { out }, root) {
      // A file's name stands for several files beside it.
      if (typeof out === "string" && extname(out.trim())) await root.whole(dirname(out.trim()));
      return {};
    },
  }),

  edit: tool(editCommand, {
    description: "Correct a run in place; its sheet, preview, verdict and exports follow. Frames " +
      "count from 0, as the contact sheet numbers them before this call.",
    slow: false,
    facts: savedFacts,
  }),
  export: tool(exportCommand, {
    description: "Convert runs for a game engine. Several runs share a sheet and a pivot.",
    slow: false,
    facts: ({ data, runs }) => ({
      ...data,
      animations: runs!.map((run, i) => ({ name: data.animations[i], ...verdict(run) })),
    }),
  }),
  pixelate: tool(pixelateCommand, {
    description: "Turn a picture of pixel art, such as an image model's, into a true sprite: one " +
      "pixel a cell, a small palette and no backdrop.",
    slow: false,
    omit: ["image", "keep"],
    own: {
      image_path: text().describe("A PNG, JPEG, WebP or GIF file"),
      out: optional("text", "The PNG file to write", "out/NAME-pixelated.png"),
    },
    translate: ({ image_path: image, out }) => (
      { image, out: out ?? `out/${parse(image).name}-pixelated.png`, keep: true }
    ),
  }),
};

/** The files and the verdict of a run in its folder. */
function savedFacts(result: Result<RunData>): object {
  const { out } = result.data, [{ frames, recipe }] = result.runs!;
  return runFacts(result, {
    out,
    frames: frames.map((_, i) => join(out, "frames", frameName(i, frames.length))),
    spritesheet: join(out, "spritesheet.png"),
    preview: join(out, "preview.gif"),
    recipe: join(out, "recipe.json"),
    exports: recipe.export.map((target) => join(out, target)),
  });
}

/** The part of meta.json that is worth an assistant's reading, with the paths that were written. */
function runFacts({ data, runs }: Result<RunData>, paths: object): object {
  const [run] = runs!, { loop, frames: [{ width, height }] } = run;
  const { motion, durations, palette, events, suggested_events } = data;
  const facts = { width, height, loop, motion, durations, palette, events, suggested_events };
  return { ...verdict(run), ...paths, ...facts };
}

/** How good an animation is, and what to try. */
export function verdict({ score: { verdict, score, reasons } }: Run): object {
  return { verdict, score, advice: reasons };
}
