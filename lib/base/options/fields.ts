import { z } from "zod";
import { suggest } from "../phrases.ts";

// Flags arrive as text, and people quote numbers in recipes, so each kind of field accepts both.

function toNumber(value: unknown): unknown {
  return typeof value === "string" && value.trim() && !isNaN(Number(value)) ? Number(value) : value;
}

/** "1.000" is one in some countries and a thousand in others, so it stays text and is refused. */
function toWhole(value: unknown): unknown {
  return /^\s*\d{1,3}\.000\s*$/.test(String(value)) ? value : toNumber(value);
}

/** A number from `min` to `max`. */
export function number(min: number, max: number): z.ZodType<number, number | string> {
  const error = `must be a number from ${min} to ${max}`;
  const schema = z.number(error).min(min, error).max(max, error);
  return z.preprocess<number, typeof schema, number | string>(toNumber as () => number, schema);
}

/** A whole number from `min` to `max`. */
export function whole(min: number, max: number): z.ZodType<number, number | string> {
  const error = `must be a whole number from ${min} to ${max}`;
  const schema = z.int(error).min(min, error).max(max, error);
  return z.preprocess<number, typeof schema, number | string>(toWhole as () => number, schema);
}

/** Text that is not empty. */
export function text(): z.ZodType<string, string> {
  return z.string("must be text").trim().min(1, "must not be empty");
}

const freeText = z.registry();

/** Marks a field that is written as free text, though its value is something else. */
export function writtenAsText<T extends z.ZodType>(field: T): T {
  freeText.add(field);
  return field;
}

/**
 * Whether a value leaves an optional text option unset, as an empty cell of a table does. Where
 * empty text has a meaning of its own, such as no subfolder, it stays a value.
 */
export function isLeftBlank(field: z.core.$ZodType | undefined, value: unknown): boolean {
  if (typeof value !== "string" || value.trim()) return false;
  if (!(field instanceof z.ZodOptional || field instanceof z.ZodDefault)) return false;
  const inner = field.unwrap();
  return (inner instanceof z.ZodString || freeText.has(inner)) && !field.safeParse(value).success;
}

/** True or false. */
export function truth(): z.ZodType<boolean, boolean> {
  const schema = z.boolean("must be true or false");
  const read = (value: unknown): unknown => {
    const word = String(value).trim().toLowerCase();
    return /^(true|yes|on|1)$/.test(word) || (/^(false|no|off|0)$/.test(word) ? false : value);
  };
  return z.preprocess<boolean, typeof schema, boolean>(read as () => boolean, schema);
}

/** One of a few words, in any letter case. */
export function choice<const T extends string>(...words: [T, ...T[]]): z.ZodType<T, T> {
  const schema = z.enum(words, {
    error: ({ input }) => `must be one of ${words.join(", ")}${suggest(String(input), words)}`,
  });
  const read = (value: unknown): unknown =>
    words.find((word) => word.toLowerCase() === String(value).trim().toLowerCase()) ?? value;
  return z.preprocess<T, typeof schema, T>(read as () => T, schema) as z.ZodType<T, T>;
}

/** A list, or its items separated by commas. */
export function list<T, I>(item: z.ZodType<T, I>): z.ZodType<T[], readonly I[] | string> {
  const schema = z.array(item, "must be a list");
  const read = (value: unknown): unknown =>
    typeof value === "string" ? value.split(/[\s,;]+/).filter(Boolean) : [value].flat();
  return z.preprocess<I[], typeof schema, readonly I[] | string>(read as () => I[], schema);
}

/** A list of names, or the names separated by commas. Unlike the items of a `list`, they may hold spaces. */
export function names(): z.ZodType<string[], readonly string[] | string> {
  const schema = z.array(text(), "must be a list of names").min(1, "must not be empty");
  const read = (value: unknown): unknown => typeof value === "string" ? value.split(",") : value;
  return z.preprocess<string[], typeof schema, readonly string[] | string>(
    read as () => string[],
    schema,
  );
}

/** `head:12,9 tail:3,20` as an object of texts. Text of any other form stays, to be refused. */
export function readPoints(value: unknown): unknown {
  if (typeof value !== "string") return value;
  const point = /([\p{L}_][\p{L}\d_-]*)\s*[:=]\s*([\d.]+(?:\s*,\s*-?[\d.]+){1,2})[\s,;]*/gu;
  if (value.replace(point, "").trim()) return value;
  return Object.fromEntries([...value.matchAll(point)].map(([, name, at]) => [name, at]));
}

/** Named points, each as x, y and perhaps an angle. */
export const socketsField: z.ZodType<
  Record<string, number[]>,
  string | Readonly<Record<string, string | readonly number[]>>
> = z.preprocess(
  readPoints,
  z.record(
    text(),
    list(whole(-8192, 8192)).refine(
      ({ length }) => length === 2 || length === 3,
      "must be X,Y or X,Y,ANGLE",
    ),
    "must be named points, such as hand:12,20",
  ),
) as never;
