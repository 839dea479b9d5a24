import { dirname, join, resolve } from "node:path";
import { z } from "zod";
import controlnet from "../../../recipes/approaches/controlnet.json" with { type: "json" };
import frame from "../../../recipes/approaches/frame.json" with { type: "json" };
import guided from "../../../recipes/approaches/guided.json" with { type: "json" };
import klein from "../../../recipes/approaches/klein.json" with { type: "json" };
import sheet from "../../../recipes/approaches/sheet.json" with { type: "json" };
import controlnetGraph from "../../../workflows/approaches/controlnet.json" with { type: "json" };
import kleinGraph from "../../../workflows/approaches/klein.json" with { type: "json" };
import kreaGraph from "../../../workflows/approaches/krea.json" with { type: "json" };
import { InputError } from "../../base/errors.ts";
import { readJson } from "../../base/files/read.ts";
import { loadWorkflow, type Workflow } from "../../comfy/graph/workflow.ts";
import type { Graph } from "../../comfy/server.ts";
import type { ModelSource } from "../../recipe/needs.ts";

/** The pictures that a workflow can be fed. In a sheet, each cell gets its frame's. */
const PICTURES = [
  "sprite",
  "previous",
  "skeleton",
  "pose",
  "silhouette",
  "template",
  "line",
  "depth",
  "mask",
] as const;

export type PictureName = typeof PICTURES[number];

const name = z.string().regex(/^[a-z0-9][a-z0-9._-]*$/i, "Use letters, digits, . _ and -");
const link = z.strictObject({ from: z.string(), output: z.int().min(0).default(0) });
const value = z.union([z.string(), z.number(), z.boolean(), link]);
const model = z.strictObject({ file: z.string(), folder: z.string(), source: z.string() });

/** What a file may say once for all its approaches, and each may say for itself. */
const shared = {
  family: name.optional(),
  workflow: z.string().optional(),
  cell: z.int().min(1).max(64).optional(),
  cut: z.enum(["frame", "strip", "grid"]).optional(),
  feed: z.record(z.string(), z.enum(PICTURES)).default({}),
  set: z.record(z.string(), z.record(z.string(), value)).default({}),
};

const fileSchema = z.strictObject({
  version: z.literal(1),
  ...shared,
  models: z.array(model).default([]),
  approaches: z.array(z.strictObject({ id: name, title: z.string().optional(), ...shared })).min(1),
});

/** One way to make the frames of an animation with an image model. */
export interface Approach {
  readonly id: string;
  readonly family: string;
  readonly title: string;
  readonly workflow: Workflow;
  /** The side of an art pixel in the model's pictures. */
  readonly cell: number;
  /** One job a frame, or one job whose picture is cut into frames. */
  readonly cut: "frame" | "strip" | "grid";
  /** Pictures by the title of their `LoadImage` node. */
  readonly feed: Readonly<Record<string, PictureName>>;
  /** Inputs by node title. */
  readonly set: Readonly<Record<string, Record<string, z.infer<typeof value>>>>;
  readonly sources: readonly ModelSource[];
}

/** Checks the content of an approach file. Its workflows are built in, or lie relative to it. */
async function parse(json: unknown, path: string): Promise<Approach[]> {
  const refuse = (why: string): InputError =>
    new InputError(`Cannot use the approaches in ${path} (see docs/experiments.md):\n${why}`);
  const { data: file, error } = fileSchema.safeParse(json);
  if (error) throw refuse(z.prettifyError(error));
  return await Promise.all(file.approaches.map(async (own) => {
    const { id, title = id, family = "custom", cell = 32, cut = "frame", workflow } = {
      ...file,
      ...own,
    };
    const feed = { ...file.feed, ...own.feed };
    if (!workflow) throw refuse(`${id} names no workflow.`);
    if (cut !== "frame" && Object.values(feed).includes("previous")) {
      throw refuse(`${id} draws one sheet, so it has no previous frame. Set cut to frame.`);
    }
    const set = { ...file.set };
    for (const [node, inputs] of Object.entries(own.set)) set[node] = { ...set[node], ...inputs };
    const ownFile = Object.hasOwn(GRAPHS, workflow) ? undefined : resolve(dirname(path), workflow);
    const loaded = await loadWorkflow(ownFile, GRAPHS[workflow]);
    return { id, family, title, cell, cut, feed, set, sources: file.models, workflow: loaded };
  }));
}

const GRAPHS: Record<string, Graph> = {
  krea: kreaGraph,
  controlnet: controlnetGraph,
  klein: kleinGraph,
};

/** The 42 approaches, then those in the user's files and folders. */
export async function readCatalogue(paths: readonly string[] = []): Promise<Approach[]> {
  const all: Approach[] = [];
  for (const data of [frame, guided, sheet, controlnet, klein]) {
    all.push(...await parse(data, data.family));
  }
  const known = all.flatMap(({ sources }) => sources);
  for (const path of paths) {
    for (const approach of await readPath(path)) {
      if (all.some(({ id }) => id === approach.id)) {
        throw new InputError(`The id ${approach.id} in ${path} is taken. Choose another.`);
      }
      all.push({ ...approach, sources: [...approach.sources, ...known] });
    }
  }
  return all;
}

/** The approaches with these ids or of these families; all of them if none is named. */
export function choose(all: readonly Approach[], names: readonly string[] = []): Approach[] {
  const fits = ({ id, family }: Approach, name: string): boolean => name === id || name === family;
  const unknown = names.find((name) => !all.some((one) => fits(one, name)));
  if (unknown !== undefined) {
    const families = [...new Set(all.map(({ family }) => family))].join(", ");
    throw new InputError(
      `No approach or family is called ${JSON.stringify(unknown)}. ` +
        `The families are ${families}; compare --list prints the ids.`,
    );
  }
  return all.filter((one) => !names.length || names.some((name) => fits(one, name)));
}

async function readPath(path: string): Promise<Approach[]> {
  const info = await Deno.stat(path).catch(() => undefined);
  if (!info?.isDirectory) return await parse(await readJson(path, "approach file"), path);
  const names = await Array.fromAsync(Deno.readDir(path), ({ name }) => name),
    found: Approach[] = [];
  for (const name of names.filter((name) => /^[^.].*\.json$/i.test(name)).sort()) {
    const file = join(path, name), json = await readJson(file, "approach file");
    // Workflows may lie beside the files that name them.
    if (Object.hasOwn(Object(json), "approaches")) found.push(...await parse(json, file));
  }
  if (found.length) return found;
  throw new InputError(`No JSON file in ${path} has "approaches". See docs/experiments.md.`);
}
