// What a character's page shows, and what its actions mean for the manifest.

import { basename, dirname, join, parse, posix, relative, sep } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { type Amendment, entryOf } from "../../apps/batch/amend.ts";
import { MIRROR } from "../../apps/batch/directions.ts";
import type { CastItem } from "../../apps/batch/items.ts";
import type { Manifest } from "../../apps/batch/manifest.ts";
import { actionsFrom, understand } from "../../apps/understand.ts";
import { InputError, messageOf } from "../../base/errors.ts";
import { parseJson } from "../../base/files/parse_json.ts";
import { jsonText } from "../../base/files/write.ts";
import { text } from "../../base/options/fields.ts";
import { isRecord, parseOptions } from "../../base/options/parse.ts";
import { only } from "../../commands/command.ts";
import { EXPORT_FOLDER } from "../../document/character.ts";
import { isRunFolder, openRun } from "../../document/open_run.ts";
import { withMotion } from "../../engine/evaluate.ts";
import { readSprite } from "../../engine/steps.ts";
import type { Recipe } from "../../recipe/schema.ts";
import { needsSprite, SOURCES } from "../../steps/motion/mod.ts";
import { facingOf } from "../../steps/motion/puppet/perform.ts";
import { viewerData } from "../viewer/data.ts";
import type { Cast } from "./cast.ts";
import { controlsFor } from "./controls.ts";
import { batchCost, offerOf } from "./offer.ts";
import {
  type ActionCard,
  type CharacterAction,
  type CharacterState,
  ROLES,
  type Work,
} from "./project_protocol.ts";
import { actionFor, keepUpload } from "./start.ts";

/** The options that make a character's look, in the order of the page. */
const LOOK = [
  "description",
  "view",
  "motion",
  "palette",
  "colors",
  "size",
  "frame_size",
  "effects",
];

const table = z.record(z.string(), z.unknown()).optional();
const actionSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("amend"),
    options: table,
    variants: table,
    held: table,
    actions: z.record(z.string(), table.unwrap().nullable()).optional(),
  }),
  z.object({ type: z.literal("add"), action: text() }),
  z.object({ type: z.literal("give"), role: z.enum(ROLES), file: text() }),
  z.object({ type: z.literal("turn"), south: text().optional(), north: text().optional() }),
  z.object({ type: z.enum(["remake", "share-rig"]), run: text() }),
  z.object({ type: z.enum(["generate", "cancel", "undo", "dismiss"]) }),
]);

/** A character of a cast, with its items and then those of its variants. */
interface Found {
  readonly name: string;
  readonly entry: Record<string, unknown>;
  readonly items: readonly CastItem[];
}

/** The character whose folder, or whose variant's, is called `folder`. */
async function find(cast: Cast, folder: string): Promise<Found> {
  const all = await cast.items(),
    model = all.find((item) => posix.dirname(item.folder) === folder)?.model;
  if (!model) {
    throw new InputError(`${basename(cast.manifest)} has no character "${folder}" any more.`);
  }
  const items = all.filter((item) => item.model === model), [{ character: name }] = items;
  return {
    name,
    items,
    entry: entryOf(parseJson(await cast.text(), "The manifest") as Manifest, name),
  };
}

function pathIn({ root }: Cast, path: string): string {
  return relative(root.path, path).replaceAll(sep, "/");
}

/** What a cast's batch is doing. */
export function workOf({ revision, job, error }: Cast): Work {
  return { revision, job: job?.progress, error };
}

export async function characterState(cast: Cast, folder: string): Promise<CharacterState> {
  const work = workOf(cast), { name, entry, items } = await find(cast, folder), [{ model }] = items;
  const plan = work.job ? undefined : await cast.plan();
  const cards = await Promise.all(items.map(async (item): Promise<ActionCard> => {
    const { recipe, facing, action, character, derived } = item,
      run = pathIn(cast, join(cast.out, item.folder));
    const home = await cast.root.run(run),
      made = await isRunFolder(home) ? await openRun(home).catch(messageOf) : undefined;
    const opened = typeof made === "object" ? made : undefined;
    const asked = recipe.parts && await readSprite(recipe.sprite!, recipe).catch(() => undefined);
    return {
      ...{ run, label: action, group: character, action: facing?.of ?? action },
      sentence: needsSprite(recipe) ? recipe.action : undefined,
      hasTakes: !derived && !!opened && SOURCES[opened.provenance.motion].kind === "generated",
      hasOwnRig: !derived && typeof opened?.recipe.parts === "object" &&
        !opened.recipe.parts.loose_sides &&
        !isDeepStrictEqual(opened.recipe.parts, asked && asked.parts),
      animation: opened && await viewerData(opened),
      error: plan?.failed.find(({ folder }) => folder === item.folder)?.error ??
        (opened ? undefined : made as string ?? "Not made yet."),
    };
  }));
  const offer = offerOf(cast.server), directions = Object.keys(entry.directions ?? {});
  // The first action stands for all, but shows the character's values and not its own.
  const sample = { ...items[0].recipe, ...only(model.recipe, LOOK) } as Recipe;
  const controls = controlsFor(withMotion(sample, { server: cast.server }));
  const choices = {
    view: offer.views,
    motion: offer.sources.filter(({ ready }) => ready).map(({ id }) => id),
  };
  return {
    ...{ ...work, ...offer, name, cards, directions },
    manifest: pathIn(cast, cast.manifest),
    hasSprite: model.sprites.length > 0,
    controls: LOOK.flatMap((key) =>
      controls.filter((one) => one.key === key && !(key === "view" && directions.length))
    )
      .map((one) =>
        one.key in choices
          ? {
            ...one,
            kind: "choice",
            choices: [...new Set([...choices[one.key as "view"], `${one.value}`])],
          }
          : one
      ),
    variants: Object.keys(entry.variants ?? {}),
    held: Object.keys(entry.held ?? {}),
    exported: model.recipe.export,
    exportFolder: pathIn(cast, join(cast.out, model.folder, EXPORT_FOLDER)),
    pending: plan?.todo.length ? batchCost(plan) : undefined,
    canUndo: cast.canUndo,
    notes: cast.notes,
  };
}

/** Does what a character's page asks. A refusal changes nothing. */
export async function actOn(cast: Cast, folder: string, body: unknown): Promise<void> {
  const action = parseOptions(actionSchema, body) as CharacterAction;
  switch (action.type) {
    case "generate":
      return cast.make();
    case "cancel":
      return cast.job?.stop.abort();
    case "undo":
      return await cast.undo();
    case "dismiss":
      return void Object.assign(cast, { error: undefined, notes: [] });
  }
  const found = await find(cast, folder);
  await cast.amend(found.name, await amendmentFor(action, cast, found));
}

async function amendmentFor(action: CharacterAction, cast: Cast, found: Found): Promise<Amendment> {
  const { name, entry, items } = found,
    names = items.map(({ facing, action }) => facing?.of ?? action);
  const fromManifest = async (file: string): Promise<string> =>
    relative(dirname(cast.manifest), await cast.root.locate(file)).replaceAll(sep, "/");
  if (action.type === "add") {
    return { actions: Object.fromEntries([actionFor(action.action, [...new Set(names)])]) };
  }
  if (action.type === "give") {
    return await given(
      action.role,
      await cast.root.clip(action.file),
      await fromManifest(action.file),
      found,
    );
  }
  if (action.type === "turn") {
    const [south, north] = await Promise.all(
      [action.south, action.north].map((file) => file && fromManifest(file)),
    );
    return turned(found, { ...south && { south }, ...north && { north } });
  }
  if (!("run" in action)) {
    const { type: _, ...amendment } = action;
    return amendment;
  }
  const item = items.find(({ folder }) => pathIn(cast, join(cast.out, folder)) === action.run);
  if (!item) throw new InputError(`${name} has no action ${action.run}.`);
  const { recipe } = await openRun(await cast.root.run(action.run));
  if (action.type === "remake") {
    return {
      actions: {
        [item.facing?.of ?? item.action]: {
          seed: recipe.seed + (item.recipe.tries ?? item.recipe.best_of),
        },
      },
    };
  }
  const file = await keepUpload(
    cast.root,
    `${name}-rig.json`,
    new TextEncoder().encode(jsonText(recipe.parts)),
  );
  const rig = { parts: await fromManifest(file), rig: recipe.rig },
    direction = item.facing?.direction;
  if (!direction) return { options: rig };
  const drawn = (entry.directions as Record<string, unknown>)[direction];
  return {
    directions: { [direction]: { ...isRecord(drawn) ? drawn : { sprite: drawn }, ...rig } },
  };
}

/** What a file in some role changes. `file` is its `path` as the manifest has it. */
async function given(
  role: typeof ROLES[number],
  path: string,
  file: string,
  { items: [{ model }] }: Found,
): Promise<Amendment> {
  const { name } = parse(file);
  if (role === "skin") return { variants: { [name.replace(`${model.folder}-`, "")]: file } };
  if (role === "held") return { held: { [name]: file } };
  if (role === "motion") {
    const { kind, actions } = await understand(path);
    if (kind !== "sprite") return await actionsFrom(path, file, kind, actions);
    throw new InputError(
      `${basename(file)} is one picture. An action needs a clip, a sheet or an animation.`,
    );
  }
  return { options: { [role]: file } };
}

/** A character with these views. One that had only a side view gets that as a direction, and its mirror. */
function turned({ entry, items: [{ model }] }: Found, views: Record<string, string>): Amendment {
  if (entry.directions) return { directions: views };
  const [side, mirror] = facingOf(model.recipe.view) === "left"
    ? ["west", "east"]
    : ["east", "west"];
  const own = ["sprite", "parts", "rig", "closed_eyes", "open_mouth", "points"];
  return {
    options: Object.fromEntries([...own, "view"].map((key) => [key, null])),
    directions: { [side]: only(entry, own), [mirror]: MIRROR, ...views },
  };
}
