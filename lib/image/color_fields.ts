import { z } from "zod";
import { InputError } from "../base/errors.ts";
import { writtenAsText } from "../base/options/fields.ts";
import { suggest } from "../base/phrases.ts";
import { parseColors, type Rgb, uniqueColors } from "./color.ts";
import { MOST_COLORS, readPaletteSync } from "./read_palette.ts";

// A palette file is read as soon as the options are checked. A checked recipe holds the colours
// themselves, so it repeats the run on a machine without the file.

type Colors = string | readonly (string | readonly number[])[];
type Source = "base" | "video";

const SOURCES: readonly Source[] = ["base", "video"];

/** Whether a value names a file: no way to write a colour has a slash or an extension. */
export function namesFile(value: unknown): value is string {
  return typeof value === "string" && /[/\\]|\.[a-z]\w*\s*$/i.test(value);
}

/** Colours as `r,g,b` or hex, in a list or separated by semicolons. */
export function colors(): z.ZodType<Rgb[], Colors> {
  return field(parseColors);
}

/** Colours, or a palette file. */
export function colorsOrFile(): z.ZodType<Rgb[], Colors> {
  return field(colorsIn);
}

/** Where a palette comes from: the word `base` or `video`, a palette file, or colours. */
export function paletteSource(): z.ZodType<Source | Rgb[], Colors> {
  return field((value) => {
    const word = typeof value === "string" ? value.trim().toLowerCase() : "";
    const source = SOURCES.find((known) => known === word);
    if (source) return source;
    const expected = `must be base, video, a palette file or 1 to ${MOST_COLORS} colours`;
    if (/^[a-z][\w -]*$/.test(word) && !/^[\da-f]{6}([\da-f]{2})?\b/.test(word)) {
      throw new InputError(expected + suggest(word, SOURCES));
    }
    return paletteIn(value, expected);
  });
}

/** A palette file, or at least one colour. */
export function paletteColors(): z.ZodType<Rgb[], Colors> {
  return field((value) =>
    paletteIn(value, `must be a palette file or 1 to ${MOST_COLORS} colours`)
  );
}

function paletteIn(value: unknown, expected: string): Rgb[] {
  const colors = uniqueColors(colorsIn(value));
  if (colors.length && colors.length <= MOST_COLORS) return colors;
  throw new InputError(colors.length ? `has more than ${MOST_COLORS} colours` : expected);
}

function colorsIn(value: unknown): Rgb[] {
  if (!namesFile(value)) return parseColors(value);
  try {
    return readPaletteSync(value.trim());
  } catch (cause) {
    if (!(cause instanceof InputError)) throw cause;
    throw new InputError(`has no usable file. ${cause.message.replace(/\.$/, "")}`, { cause });
  }
}

function field<T>(read: (value: unknown) => T): z.ZodType<T, Colors> {
  const schema = z.custom<Colors>().transform((value, issues) => {
    try {
      return read(value);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      issues.addIssue({ code: "custom", message: error.message });
      return z.NEVER;
    }
  });
  return writtenAsText(schema);
}
