import type { Node, ParseError } from "jsonc-parser";
import defer * as jsonc from "jsonc-parser";
import { InputError } from "../errors.ts";
import { WRITTEN_ORDER } from "../options/parse.ts";

/** The parser's complaints, in plain words. */
const PROBLEMS: Readonly<Record<string, string>> = {
  InvalidSymbol: 'keys and text need straight double quotes (")',
  InvalidNumberFormat: "a number is malformed",
  PropertyNameExpected: "a key in double quotes is missing",
  ValueExpected: "a value is missing",
  ColonExpected: "a colon is missing",
  CommaExpected: "a comma is missing before this",
  CloseBraceExpected: "a closing } is missing",
  CloseBracketExpected: "a closing ] is missing",
  EndOfFileExpected: "more follows after the end",
  UnexpectedEndOfComment: "a comment is not closed",
  UnexpectedEndOfString: "a closing quote is missing",
  UnexpectedEndOfNumber: "a number is cut short",
};

/** What a Windows path with single backslashes, or a pasted tab, causes inside a string. */
const FORGIVEN = ["InvalidEscapeCharacter", "InvalidUnicode", "InvalidCharacter"];

/**
 * JSON as people write it, with comments, trailing commas and Windows paths. An error gives the
 * line and column, after `subject`.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * assert.deepEqual(parseJson('{"seed": 1,} // lucky', "The recipe"), { seed: 1 });
 * ```
 */
export function parseJson(written: string, subject: string): unknown {
  const text = withoutPasteMarks(written);
  const refuse = (offset: number, why: string): InputError => {
    const lines = text.slice(0, offset).split(/\r\n?|\n/);
    const place = `line ${lines.length}, column ${lines.at(-1)!.length + 1}`;
    return new InputError(`${subject} is not valid JSON at ${place}: ${why}.`);
  };
  const valueOf = (node: Node): unknown => {
    if (node.type === "string") return stringOf(node, text);
    if (node.type === "array") return node.children!.map(valueOf);
    if (node.type !== "object") return node.value;
    const entries = new Map<string, unknown>();
    for (const { children: [name, content] = [] } of node.children!) {
      const key = stringOf(name, text);
      const value = valueOf(content);
      if (entries.has(key) && JSON.stringify(entries.get(key)) !== JSON.stringify(value)) {
        throw refuse(name.offset, `"${key}" is given twice with different values. Keep one`);
      }
      entries.set(key, value);
    }
    const record = Object.fromEntries(entries);
    WRITTEN_ORDER.set(record, [...entries.keys()]);
    return record;
  };

  if (!text.trim()) throw new InputError(`${subject} is empty.`);
  try {
    const errors: ParseError[] = [];
    const tree = jsonc.parseTree(text, errors, { allowTrailingComma: true });
    const first = errors.find(({ error }) => !FORGIVEN.includes(jsonc.printParseErrorCode(error)));
    if (first) throw refuse(first.offset, problemOf(first, text));
    return valueOf(tree!);
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause;
    throw new InputError(`${subject} is nested too deeply.`, { cause });
  }
}

/** Blanks what comes along from a web page: a Markdown fence, and odd spaces outside strings. */
function withoutPasteMarks(text: string): string {
  return text.replace(
    /"(?:[^"\\\r\n]|\\.)*"|^```\w*(?=\s*$)|[\u00a0\u200b\ufeff]/gm,
    (found) => found.startsWith('"') ? found : " ".repeat(found.length),
  );
}

/** A string with an escape that JSON lacks, as in `"art\knight.png"`, means its backslashes. */
function stringOf({ value, offset, length }: Node, text: string): string {
  const written = text.slice(offset + 1, offset + length - 1);
  return written.replace(/\\(["\\/bfnrt]|u[\da-fA-F]{4})/g, "").includes("\\")
    ? written.replace(/\\(["\\])/g, "$1")
    : value;
}

function problemOf({ error, offset }: ParseError, text: string): string {
  const code = jsonc.printParseErrorCode(error);
  const rest = text.slice(offset, offset + 8);
  if (/\d,$/.test(text.slice(0, offset).slice(-2)) && /^\d/.test(rest)) {
    return "write a number with a decimal point and no comma, and a list inside [ ]";
  }
  if (/^(true|false|null)\b/i.test(rest) && code === "InvalidSymbol") {
    return "write true, false and null in lower case";
  }
  if (/^-?(NaN|Infinit)/.test(rest)) return "NaN and Infinity are no numbers here";
  if (rest.startsWith("#")) return "a comment starts with //, and a colour needs quotes";
  return PROBLEMS[code] ?? "this is unexpected";
}
