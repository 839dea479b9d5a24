// The rig file: what a user says of a sprite's parts. Positions are pixels of the trimmed sprite as
// it is drawn, from 0 at the top left.

import { z } from "zod";
import { choice, list, number, readPoints, text, truth, whole } from "../../base/options/fields.ts";
import { isRecord } from "../../base/options/parse.ts";
import { suggest } from "../../base/phrases.ts";
import { PART_NAMES, PARTS, PLANS, POINT_NAMES, UNSAID } from "./names.ts";

const VERSION = 1;
const LETTERS = UNSAID + PART_NAMES.map((name) => PARTS[name].letter).join("");

/** A value for each of some names. `kind` is what they name. */
function byName<N extends string, T, I>(
  names: readonly N[],
  kind: string,
  value: z.ZodType<T, I>,
  example: string,
): z.ZodType<Partial<Record<N, T>>, Partial<Record<N, I>>> {
  const schema = z.record(z.string(), value, `must be such as ${example}`);
  return schema.superRefine((all, context) => {
    for (const key of Object.keys(all).filter((key) => !names.includes(key as N))) {
      context.addIssue(`has "${key}", which is no ${kind}${suggest(key, names)}`);
    }
  }) as never;
}

type Written<N extends string> = Partial<Record<N, string | readonly (string | number)[]>>;

/** Positions by name, as an object or as a flag's text. */
function positions<N extends string>(
  names: readonly N[],
  kind: string,
): z.ZodType<Partial<Record<N, number[]>>, string | Written<N>> {
  const at = list(number(0, 4096)).refine(({ length }) => length === 2, "must be x,y");
  return z.preprocess(readPoints, byName(names, kind, at, `${names[1]}:12,9`)) as never;
}

/** The points that parts turn about. */
export const jointsField = positions(PART_NAMES, "part");

/** The few points that give a whole rig. */
export const pointsField = positions(POINT_NAMES, "point");
export type Points = z.output<typeof pointsField>;

export const rigFileSchema = z.strictObject({
  version: whole(1, Number.MAX_SAFE_INTEGER)
    .refine((version) => version <= VERSION, "is newer than this release reads: update spritereel"),
  plan: choice(...PLANS).optional(),
  joints: jointsField.default({}),
  /** A letter for each pixel. */
  rows: z.array(
    z.string().regex(new RegExp(`^[${LETTERS}]+$`), `must hold only the letters ${LETTERS}`),
    "must be a list of rows of letters",
  ).refine(
    (rows) => rows.length && rows.every(({ length }) => length === rows[0].length),
    "is empty, or has rows of different lengths",
  ),
  /** Whether a part lies behind the trunk. */
  behind: byName(PART_NAMES, "part", truth(), '{"cloth": true}').default({}),
  /** What other parts cover of each, as `x,y,#rrggbb` for each pixel, with spaces between. */
  covered: byName(
    PART_NAMES,
    "part",
    z.string().regex(/^(\d+,\d+,#[\da-f]{6}( |$))*$/i, "is not a list such as 3,4,#20304a"),
    '{"trunk": "3,4,#20304a"}',
  ).default({}),
  /** Left and right only tell two limbs apart, since artists mean the figure's or the picture's. */
  loose_sides: truth().default(false),
}, "must be a rig, with version and rows");

/** A sprite's parts as they are stored. */
export type RigFile = z.output<typeof rigFileSchema>;

/** A rig file that says only this much. */
export function rigFile(said: Partial<RigFile> & Pick<RigFile, "rows">): RigFile {
  return { version: VERSION, joints: {}, behind: {}, covered: {}, loose_sides: false, ...said };
}

/** The option `parts` as it is written: a path, `none`, or the rig itself. */
export type WrittenParts = string | z.input<typeof rigFileSchema>;

/** A union would hide what is wrong inside a rig behind "invalid input". */
export const partsField = z.custom<WrittenParts>().transform((value, context): string | RigFile => {
  const { data, error } = (isRecord(value) ? rigFileSchema : text()).safeParse(value);
  for (const { path, message } of error?.issues ?? []) {
    context.addIssue({ code: "custom", path, message, input: undefined });
  }
  return data ?? z.NEVER;
});
