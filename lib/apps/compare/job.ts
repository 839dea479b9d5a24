import { InputError, ServerError } from "../../base/errors.ts";
import { range } from "../../base/numbers.ts";
import type { CallOptions } from "../../base/progress.ts";
import { runCached } from "../../comfy/cache/run_cached.ts";
import { upstream } from "../../comfy/graph/graph.ts";
import {
  findNode,
  matchNodes,
  RESULT,
  setInputs,
  type Workflow,
} from "../../comfy/graph/workflow.ts";
import type { Graph, Job, Server } from "../../comfy/server.ts";
import { type Bitmap, type Box, createBitmap } from "../../image/bitmap.ts";
import { decodeImage } from "../../image/codec.ts";
import { paste } from "../../image/geometry.ts";
import { subjectOf } from "../../steps/motion/mod.ts";
import { clipOfSheet } from "../../steps/motion/sheet/read_sheet.ts";
import { artOfFigures } from "../../vision/sheet/art.ts";
import { collapsePlate } from "../../vision/raster/collapse_plate.ts";
import type { Approach, PictureName } from "./catalogue.ts";
import type { Character } from "./character.ts";
import { drawPicture } from "./pictures.ts";

/** The size of one job's picture, and the frames in it. */
interface SheetLayout {
  readonly width: number;
  readonly height: number;
  readonly columns: number;
  readonly rows: number;
  readonly boxes: readonly Box[];
}

type SheetOptions = Pick<Approach, "cut" | "cell">;

/** Lays out one job's picture: a frame, a strip, or a grid of two rows. */
export function sheetLayout({ cut, cell }: SheetOptions, { start, poses }: Character): SheetLayout {
  const count = cut === "frame" ? 1 : poses.length, side = start.grid * cell;
  const rows = cut === "grid" ? 2 : 1, columns = Math.ceil(count / rows);
  const boxes = Array.from({ length: count }, (_, i) => ({
    x: i % columns * side,
    y: Math.floor(i / columns) * side,
    width: side,
    height: side,
  }));
  return { width: columns * side, height: rows * side, columns, rows, boxes };
}

/** A picture as the job for `frame` gets it. A sheet has one job, for frame 0. */
export function inputPicture(
  name: PictureName,
  sheet: SheetOptions,
  character: Character,
  frame: number,
): Bitmap {
  const { width, height, boxes } = sheetLayout(sheet, character);
  const cells = boxes.map((_, i) => drawPicture(name, character, frame + i, sheet.cell));
  const page = createBitmap(width, height, character.start.key.color);
  cells.forEach((cell, i) => paste(page, cell, boxes[i]));
  return page;
}

/** An approach's workflow with its inputs set, less the nodes that the result does not need. */
export function graphOf(approach: Approach, character: Character, frame = 0): Graph {
  const workflow = {
    name: `${approach.workflow.name} of ${approach.id}`,
    graph: structuredClone(approach.workflow.graph),
  };
  const { width, height, columns, rows } = sheetLayout(approach, character),
    { start, poses } = character;
  const placeholders = new Map(Object.entries({
    ...subjectOf(start.recipe),
    key: start.key.name,
    width,
    height,
    columns,
    rows,
    frame: frame + 1,
    frames: poses.length,
  }));
  // A placeholder that stands alone keeps its type, so that "{width}" is a number.
  const fill = (text: string): unknown =>
    placeholders.get(/^\{(\w+)\}$/.exec(text)?.[1] ?? "") ??
      text.replace(/\{(\w+)\}/g, (whole, name) => String(placeholders.get(name) ?? whole));
  for (const [title, inputs] of Object.entries(approach.set)) {
    for (const [input, given] of Object.entries(inputs)) {
      const value = typeof given === "object"
        ? [titled(workflow, given.from), given.output]
        : typeof given === "string"
        ? fill(given)
        : given;
      setInputs(workflow, titled(workflow, title), { [input]: value });
    }
  }
  const output = findNode(workflow, RESULT), used = [output, ...upstream(workflow.graph, output)];
  workflow.graph = Object.fromEntries(used.map((id) => [id, workflow.graph[id]]));
  checkFeed(approach, workflow);
  return workflow.graph;
}

/** The job for one frame, or for a whole sheet. */
export function jobOf(approach: Approach, character: Character, frame = 0, previous?: Bitmap): Job {
  const graph = graphOf(approach, character, frame), workflow = { ...approach.workflow, graph };
  const images = Object.entries(approach.feed).map(([title, name]) => [
    titled(workflow, title),
    name === "previous" && previous || inputPicture(name, approach, character, frame),
  ]);
  const part = approach.cut === "frame" ? `, frame ${frame + 1} of ${character.poses.length}` : "";
  const label = `${approach.id} (${character.name}${part})`;
  return { label, graph, images: Object.fromEntries(images), output: findNode(workflow, RESULT) };
}

function checkFeed({ id, feed }: Approach, workflow: Workflow): void {
  const fed = Object.keys(feed).map((title) => titled(workflow, title));
  for (const [node, { class_type, _meta }] of Object.entries(workflow.graph)) {
    if ((class_type === "LoadImage") === fed.includes(node)) continue;
    throw new InputError(
      `The feed of ${id} must name exactly the LoadImage nodes that its result needs. ` +
        `Check "${_meta?.title ?? node}" (${class_type}).`,
    );
  }
}

function titled(workflow: Workflow, title: string): string {
  const [id] = matchNodes(workflow, { title, types: [] });
  if (id) return id;
  throw new InputError(
    `Cannot find one node titled "${title}" in ${workflow.name}. Give that title to exactly one node that the result needs.`,
  );
}

/** Runs an approach on a character, and reads what it drew as the chain does Krea's frames or a sheet. */
export async function attempt(
  approach: Approach,
  character: Character,
  server: Server,
  options: CallOptions,
): Promise<Bitmap[]> {
  const { start: { grid, sprite, recipe }, poses } = character;
  const { width, height } = sheetLayout(approach, character), pages: Bitmap[] = [];
  while (pages.length < (approach.cut === "frame" ? poses.length : 1)) {
    const job = jobOf(approach, character, pages.length, pages.at(-1));
    const pngs = await runCached(server, job, options);
    const page = pngs.length === 1 ? await decodeImage(pngs[0], job.label) : undefined;
    if (page?.width !== width || page.height !== height) {
      const got = page ? `a ${page.width}×${page.height} picture` : `${pngs.length} pictures`;
      throw new ServerError(
        `${job.label} returned ${got} instead of one of ${width}×${height}. Set the workflow's size to "{width}" and "{height}".`,
      );
    }
    pages.push(page);
  }
  const palette = [...sprite.palette, ...recipe.extra_colors];
  if (approach.cut === "frame") {
    return pages.map((page) =>
      collapsePlate(page, grid, { palette, colors: palette, sprite: sprite.image })
    );
  }
  const clip = clipOfSheet(pages[0], `The sheet of ${approach.id}`, { view: recipe.view });
  const figures = await clip.frames(range(0, clip.previews.length));
  return artOfFigures(figures, { sprite: sprite.image, canvas: grid }, { fixed: palette, free: 0 });
}
