import { z } from "zod";
import { InputError } from "../../base/errors.ts";
import { whole } from "../../base/options/fields.ts";
import { entriesAsWritten, isRecord, parseOptions, tidyKeys } from "../../base/options/parse.ts";
import type { Direction } from "../../image/direction.ts";
import { termNamed } from "../../puppet/vocabulary.ts";
import { migrateOptions } from "../../recipe/migrate.ts";
import { resolvePaths } from "../../recipe/recipe.ts";
import { type RecipeInput, recipeSchema } from "../../recipe/schema.ts";
import type { heldSchema } from "../../steps/edit/mod.ts";
import { namedRows } from "../../steps/motion/mod.ts";
import { directionNamed, type Facings, MIRROR } from "./directions.ts";
import { type Hold, parseHeld, parseVariant, type Variant } from "./variants.ts";

const MANIFEST_VERSION = 1;

type Options = RecipeInput & {
  /** For each direction a file, `"mirror"` or options. */
  readonly directions?: Readonly<Partial<Record<Direction, string | RecipeInput>>>;
};

type CharacterOptions = Options & {
  readonly actions?: Actions;
  /** For each name, colours and what they become, a repainted copy of the sprite, or its `skin` and `held`. */
  readonly variants?: Readonly<Record<string, string | Readonly<Record<string, unknown>>>>;
  /** For each name, a picture to hang on a point, or that with its options. */
  readonly held?: Readonly<Record<string, string | z.input<typeof heldSchema>>>;
};

/** Names, or for each name a sentence, a preset or options. `false` leaves an action out. */
export type Actions = readonly string[] | Readonly<Record<string, string | Options | false>>;

/** A manifest as it is written: characters × actions. */
export interface Manifest {
  readonly version?: number;
  readonly defaults?: RecipeInput;
  readonly characters: Readonly<Record<string, string | CharacterOptions>>;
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

const namesSchema = (example: string): z.ZodType =>
  z.custom(isRecord, `must be an object such as ${example}`).optional();
const directionsSchema = namesSchema('{"east": "side.png", "west": "mirror"}');

/** Where each kind of options stands in a manifest. The keys above them are the names. */
const DEFAULTS = recipeSchema.omit({ name: true, action: true, preset: true, rows: true });
const ACTION = recipeSchema.omit({ name: true }).extend({ directions: directionsSchema });
const CHARACTER = DEFAULTS.extend({
  rows: recipeSchema.shape.rows,
  actions: actionsSchema,
  directions: directionsSchema,
  held: namesSchema('{"sword": "sword.png"}'),
  variants: namesSchema('{"red": {"#3050a0": "#a03030"}}'),
});
/** What all directions of an action must agree in cannot be set for one. */
const DIRECTION = DEFAULTS.omit({ colors: true, frame_size: true, fps: true, mode: true });

/** Options, with those of each direction if they name any. */
export interface Layer {
  readonly options: RecipeInput;
  readonly facings?: Facings;
}

/** A character of a checked manifest. */
export interface Character {
  readonly name: string;
  readonly defaults: RecipeInput;
  readonly own: Layer;
  /** Each action's options, from the most general to the most particular. */
  readonly actions: readonly (readonly [name: string, layers: readonly Layer[]])[];
  readonly variants: readonly (readonly [name: string, variant: Variant])[];
  readonly held: Hold;
}

/** Checks a manifest and lists who does what. Paths in it are taken as relative to `folder`. */
export function charactersOf(content: unknown, folder: string): Character[] {
  const manifest = parseOptions(manifestSchema, content);
  const checked = (schema: z.ZodType, options: unknown, where: string): CharacterOptions => {
    const tidy = tidyKeys(schema, options);
    const resolved = isRecord(tidy) ? resolvePaths(migrateOptions(tidy), folder) : tidy;
    parseOptions(schema, resolved, where);
    return resolved as CharacterOptions;
  };
  /** A direction's file is a character's `sprite`, and an action's `video`. */
  const layerOf = (written: Options, file: string, where: string): Layer => {
    const { rest, rows } = splitRows(written, where);
    const { directions: drawn, ...options } = rest;
    const directions = rows.length ? { ...Object.fromEntries(rows), ...drawn } : drawn;
    if (!directions) return { options };
    const facings = new Map<Direction, RecipeInput | typeof MIRROR>();
    for (const [name, value] of Object.entries(directions)) {
      const direction = directionNamed(name, `${where}.directions`);
      if (facings.has(direction)) throw new InputError(`${where} names ${direction} twice.`);
      const own = typeof value === "string" ? { [file]: value } : value;
      const mirrors = typeof value === "string" && value.trim().toLowerCase() === MIRROR;
      facings.set(direction, mirrors ? MIRROR : checked(DIRECTION, own, `${where}.${name}`));
    }
    return { options, facings };
  };
  const table = (actions: Actions, where: string): [string, Layer | false][] =>
    isRecord(actions)
      ? entriesAsWritten(actions).map(([name, value]) => {
        const at = `${where}.${name}`;
        const own = value !== false && checked(ACTION, spelledOut(value), at);
        return [name, own && layerOf(own, "video", at)];
      })
      : (actions as readonly string[]).map((name) => [name, NOTHING]);

  const defaults = checked(DEFAULTS, manifest.defaults ?? {}, "defaults");
  const common = table(manifest.actions ?? [], "actions"), shared = new Map(common);
  return entriesAsWritten(manifest.characters).map(([name, value]) => {
    const where = `characters.${name}`;
    const { actions = {}, variants = {}, held = {}, ...written } = checked(
      CHARACTER,
      typeof value === "string" ? { sprite: value } : value,
      where,
    );
    const { rest: options, rows } = splitRows(written, where), inSheet = new Map(rows);
    const listed = [
        ...rows.map(([action]): [string, Layer] => [action, NOTHING]),
        ...table(actions, `${where}.actions`),
      ],
      own = new Map(listed);
    for (const [action, options] of listed) {
      if (options || shared.has(action) || inSheet.has(action)) continue;
      throw new InputError(`${where} leaves out "${action}", which is not in actions.`);
    }
    // A character that is only a sheet can do nothing but what that shows.
    const names = Array.isArray(actions) || rows.length && !options.sprite && !options.directions
      ? [...own]
      : [...common, ...[...own].filter(([action]) => !shared.has(action))];
    const kept = names.filter(([action]) => own.get(action) ?? shared.get(action));
    if (!kept.length) {
      throw new InputError(`${where} has no action. Add some, such as "actions": ["idle"].`);
    }
    const layersOf = (action: string): Layer[] => [
      { options: inSheet.get(action) ?? {} },
      ...stacked(shared.get(action) || NOTHING, own.get(action) || NOTHING),
    ];
    return {
      name,
      defaults,
      own: layerOf(options, "sprite", where),
      held: parseHeld(held, folder, `${where}.held`),
      actions: kept.map(([action]) => [action, layersOf(action)]),
      variants: entriesAsWritten(variants).map(([variant, given]) => {
        return [variant, parseVariant(given, folder, `${where}.variants.${variant}`)];
      }),
    };
  });
}

/** Options without a sheet whose rows they name, and the options that take each of those rows. */
function splitRows(
  written: Options,
  where: string,
): { rest: Options; rows: [name: string, options: RecipeInput][] } {
  if (written.rows === undefined) return { rest: written, rows: [] };
  const { sheet, rows, figures, cuts, ...rest } = written;
  if (!sheet) throw new InputError(`${where} has "rows", but no "sheet" whose rows they are.`);
  const named = namedRows(recipeSchema.shape.rows.parse(rows)!);
  const twice = named.find(([name], n) => named.findIndex(([other]) => other === name) < n);
  if (twice) throw new InputError(`${where} calls two rows "${twice[0]}". Rename one.`);
  return {
    rest,
    rows: named.map(([name, sheet_row]) => [name, { sheet, figures, cuts, sheet_row }]),
  };
}

const NOTHING: Layer = { options: {} };

/** A character's own preset takes the place of a shared sentence, and of the settings beside it. */
function stacked(shared: Layer, own: Layer): Layer[] {
  return own.options.preset && shared.options.action ? [own] : [shared, own];
}

/** An action's options, if it is written as a preset or a sentence. */
export function spelledOut(value: unknown): unknown {
  if (typeof value !== "string") return value;
  return termNamed(value) ? { preset: value } : { action: value };
}
