import { z } from "zod";
import { InputError } from "../../base/errors.ts";
import { whole } from "../../base/options/fields.ts";
import { isRecord, knownSpelling, parseOptions, tidyKeys } from "../../base/options/parse.ts";
import { PRESETS } from "../../recipe/presets.ts";
import { resolvePaths } from "../../recipe/recipe.ts";
import { type RecipeInput, recipeSchema } from "../../recipe/schema.ts";

const MANIFEST_VERSION = 1;

/** Names, or for each name a sentence, a preset or options. `false` leaves an action out. */
export type Actions = readonly string[] | Readonly<Record<string, string | RecipeInput | false>>;

/** A manifest as it is written: characters × actions. */
export interface Manifest {
  readonly version?: number;
  readonly defaults?: RecipeInput;
  readonly characters: Readonly<Record<string, string | RecipeInput & { actions?: Actions }>>;
  readonly actions?: Actions;
}

// Options stay as they are written here: filled-in defaults would override the layers below them.
const actionsSchema = z.custom<Actions>(
  (value) => isRecord(value) || Array.isArray(value) && value.every((x) => typeof x === "string"),
  "must be a list of names, or an object of names",
).optional();

const manifestSchema = z.strictObject({
  version: whole(1, Number.MAX_SAFE_INTEGER).refine(
    (version) => version <= MANIFEST_VERSION,
    "is newer than this release reads: update spritereel",
  ).optional(),
  defaults: z.custom<RecipeInput>(isRecord, "must be an object of options").optional(),
  characters: z.custom<Manifest["characters"]>(
    (value) => isRecord(value) && Object.keys(value).length > 0,
    'must name at least one character, such as {"knight": "knight.png"}',
  ),
  actions: actionsSchema,
}, "must be an object with characters and actions");

/** Where each kind of options stands in a manifest. The keys above them are the names. */
const ACTION = recipeSchema.omit({ name: true });
const DEFAULTS = ACTION.omit({ action: true, preset: true });
const CHARACTER = DEFAULTS.extend({ actions: actionsSchema });

/** An action's name, and its options from the most general to the most particular. */
export type ActionLayers = readonly [name: string, layers: readonly RecipeInput[]];

/** A character of a checked manifest. */
export interface Character {
  readonly name: string;
  /** The manifest's defaults, then the character's own options. */
  readonly layers: readonly RecipeInput[];
  readonly actions: readonly ActionLayers[];
}

/** Checks a manifest and lists who does what. Paths in it are taken as relative to `folder`. */
export function charactersOf(content: unknown, folder: string): Character[] {
  const manifest = parseOptions(manifestSchema, content);
  const checked = (schema: z.ZodType, options: unknown, where: string): RecipeInput => {
    const tidy = tidyKeys(schema, options);
    const resolved = isRecord(tidy) ? resolvePaths(tidy, folder) : tidy;
    parseOptions(schema, resolved, where);
    return resolved as RecipeInput;
  };
  const table = (actions: Actions, where: string): [string, RecipeInput | false][] =>
    isRecord(actions)
      ? Object.entries(actions).map(([name, value]) => [
        name,
        value !== false && checked(ACTION, spelledOut(value), `${where}.${name}`),
      ])
      : (actions as readonly string[]).map((name) => [name, {}]);

  const defaults = checked(DEFAULTS, manifest.defaults ?? {}, "defaults");
  const common = table(manifest.actions ?? [], "actions"), shared = new Map(common);
  return Object.entries(manifest.characters).map(([name, value]) => {
    const where = `characters.${name}`;
    const { actions = {}, ...options }: RecipeInput & { actions?: Actions } = checked(
      CHARACTER,
      typeof value === "string" ? { sprite: value } : value,
      where,
    );
    const listed = table(actions, `${where}.actions`), own = new Map(listed);
    for (const [action, options] of listed) {
      if (options || shared.has(action)) continue;
      throw new InputError(`${where} leaves out "${action}", which is not in actions.`);
    }
    const names = Array.isArray(actions)
      ? listed
      : [...common, ...listed.filter(([action]) => !shared.has(action))];
    const kept = names.filter(([action]) => own.get(action) ?? shared.get(action));
    if (!kept.length) {
      throw new InputError(`${where} has no action. Add some, such as "actions": ["idle"].`);
    }
    return {
      name,
      layers: [defaults, options],
      actions: kept.map((
        [action],
      ) => [action, stacked(shared.get(action) || {}, own.get(action) || {})]),
    };
  });
}

/** A character's own preset takes the place of a shared sentence, and of the settings beside it. */
function stacked(shared: RecipeInput, own: RecipeInput): RecipeInput[] {
  return own.preset && shared.action ? [own] : [shared, own];
}

/** Whether a name is a preset's, however it is spelled. */
export function isPreset(name: string): boolean {
  return Object.hasOwn(PRESETS, knownSpelling(name, Object.keys(PRESETS)));
}

function spelledOut(value: unknown): unknown {
  if (typeof value !== "string") return value;
  return isPreset(value) ? { preset: value } : { action: value };
}
