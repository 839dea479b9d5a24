import { z } from "zod";
import { InputError } from "../../../base/errors.ts";
import { list, names, text, whole } from "../../../base/options/fields.ts";
import { only, type Parsed } from "../../step.ts";
import { COMMON, type Source } from "../source.ts";

const SKIPPED = "-";

const own = {
  sheet: text().optional().meta({
    path: true,
    value: "file",
    description: "Take the motion from the figures of an image model's sprite sheet",
  }),
  rows: names().refine((all) => all.some((name) => name !== SKIPPED), "must name a row").optional()
    .meta({
      value: "a,b,c",
      description:
        "Make each row of the sheet a run of this name, all with one look; - skips a row",
    }),
  figures: list(whole(1, 256)).optional().meta({
    value: "8|4,3",
    description: "How many figures the sheet has, in all or in each row",
    auto: "as many as are found",
  }),
  cuts: z.union([z.string(), z.number().transform(String)], "must be text, such as 160,344;170")
    .refine(
      (cuts) => /^[\d\s,;]*$/.test(cuts),
      "must be columns, with ; between rows, such as 160,344;170",
    ).optional().meta({
      value: "x,x;x",
      description: "The columns at which each row of the sheet is cut; an empty row stays as found",
      auto: "between the figures",
    }),
};
const reads = only(COMMON, "view");

/** The options that a sheet is read with. */
export type SheetOptions = Partial<Parsed<typeof own & typeof reads>>;

/** The names in `rows`, each with the number of its row. */
export function namedRows(rows: readonly string[]): [name: string, row: number][] {
  return rows.flatMap((name, row): [string, number][] => name === SKIPPED ? [] : [[name, row]]);
}

/** Motion from the figures of a sheet, in reading order. */
export const sheet: Source<typeof own, typeof reads> = {
  label: "a sprite sheet",
  kind: "recorded",
  redraw: false,
  chosenBy: "sheet",
  options: own,
  reads,
  async make({ sprite }, options, call) {
    if (options.rows) {
      throw new InputError(
        "rows makes several animations, which the animate command and animateRows() do. " +
          "For one, give sheet_row.",
      );
    }
    const { readSheet } = await import("./read_sheet.ts");
    return { ...await readSheet(options.sheet!, options, call), sprite };
  },
};
