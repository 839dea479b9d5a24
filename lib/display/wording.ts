// Messages, notes and advice are written once, for the command line. Here they are put in the terms
// of those who have none: a notebook has options, an assistant's tools have arguments, and the
// workbench's page has labelled controls. A schema's refusals name keys, which `inFlags` respells.

import { describeOptions, type OptionInfo } from "../base/options/describe.ts";
import { labelOf } from "../base/options/label.ts";
import { isRecord } from "../base/options/parse.ts";
import { PATH_OPTIONS, recipeSchema } from "../recipe/schema.ts";

/** Who a text is for. */
export type Reader = "terminal" | "notebook" | "page";

/** Options that name a file, or say how the original sprite's file was read. The run has its copy. */
export const WITHOUT_CONTROL: readonly string[] = [
  ...PATH_OPTIONS,
  ...["version", "as_drawn", "rows", "layers"],
  ...["sheet_cell", "sheet_index", "sprite_scale", "sprite_backdrop"],
];

const OPTIONS = new Map(describeOptions(recipeSchema).map((option) => [option.key, option]));

/** Advice that only a command line can follow, and what the others can do instead. */
const INSTEAD: readonly [said: RegExp, notebook: string, page: string][] = [
  [/edit --undo/g, "undo()", "Undo"],
  [/history --restore (\d+)/g, "restore take $1 in the workbench", "restore take $1 under Takes"],
  [/edit --recolor or --replace/g, "edit() with `recolor` or `replace`", "the Recolour tool"],
  [/edit --replace with ((?:a )?retouched frames?)/g, "edit() with $1 as `replace`", "the Pencil"],
  [
    /with --points (\S+), or on a saved run with edit --track \S+Y/g,
    'with { points: "$1" }',
    "with the Point tool",
  ],
  [/--rig points, or the workbench's Rig panel/g, "$&", "correcting the rig"],
  [/with animate --video/g, "with animate({ video })", "by animating it as a clip"],
  [
    /: animate (\S+) --to (\S+)/g,
    ': animate({ sprite: "$1", to: "$2" })',
    ", in a new run from the last frame to the first",
  ],
  [/leaving out --no-hold/g, "--hold", "--hold"],
  [/an --action\b/g, "$&", "a --action"],
  [/Drop --pin\b/g, "Use --no-pin", "Turn --no-pin"],
  [
    /Give its address with --url or COMFY_URL \(in code, [^)]*\)\)/g,
    "Pass { server } from connect()",
    "Open the workbench again with one",
  ],
  [
    /(?:give|pass) --url or set COMFY_URL/g,
    "pass { server } from connect()",
    "open the workbench again with a ComfyUI server",
  ],
  [/with --url\b/g, "in connect()", "when you open the workbench"],
  [/ \(--url or COMFY_URL\)/g, "", ""],
  [/ \(in code, (?:payAgain|spendLimit)\)/g, "", ""],
  [/, such as --frame \d+| with --frame\b/g, "", ""],
];

/** Our flags that say how a server is used, and so are in no recipe. */
const SERVER_FLAG =
  /(higher )?--(patience|in-flight|min-free-ram|spend-limit|pay-again|swarm-backends|new-videos)\b/g;

/** A flag and the word after it, which may be its value. */
const FLAG = /(?<=^|[\s(])--(no-)?([a-z][a-z-]*)(?: (?!--)("[^"]*"|[\w#](?:[\w#=:,.]*\w)?))?/g;

/** Values of text options that are plain words. Any other plain word goes on with the sentence. */
const VALUE_WORDS = ["base", "video", "none"];

/** The start of a refusal by a schema, such as `guide.keys.frame must`. */
const SCHEMA_PATH = /(?<=^|: )([a-z_]+)((?:\.[\w#,-]+)*)(?= (must|has|is|names|Invalid)\b)/gm;
/** The keys that a note says were not used. */
const UNUSED = /(?<=^|: )[a-z_]+(?:, [a-z_]+)*(?= had no effect)/g;
const FILE_ENDING = /\.(json|png|gif|webp|jpe?g|mp4|ase|aseprite|gpl|hex|pal|ya?ml)$/;

/** An option's key by itself, and not in a path or between a user's quotes. */
const KEY = /(?<=^|\s)[a-z]+(?:_[a-z]+)+(?=[.,;]?(?:\s|$))/g;

/** A message, a note or advice in its reader's terms. The flags of other programs stay. */
export function reword(text: string, reader: Reader): string {
  if (reader === "terminal") return text;
  const onPage = reader === "page";
  for (const [said, notebook, page] of INSTEAD) text = text.replace(said, onPage ? page : notebook);
  text = text.replace(SERVER_FLAG, (_, higher: string | undefined, name: string) => {
    if (onPage) return `${higher ?? "the "}${name.replaceAll("-", " ")} setting`;
    return `${higher ?? ""}\`${name.replace(/-(.)/g, (_, letter) => letter.toUpperCase())}\``;
  });
  text = replaceFlags(text, onPage ? asControl : asOption, OPTIONS);
  if (!onPage) return text;
  return text.replace(SCHEMA_PATH, asPlace)
    .replace(KEY, (key) => OPTIONS.has(key) ? quoted(key) : key)
    .replace(/(” (?:on|off|set to \S*\w)) (?=“)/g, "$1 and ");
}

/** `reword` for a notebook: `--no-hold` becomes `{ hold: false }`. */
export function inOptions(text: string): string {
  return reword(text, "notebook");
}

/**
 * A text for an assistant whose tools take a recipe's options and these `others`. The flags about
 * servers stay, since its user starts spritereel with them.
 */
export function inArguments(text: string, others: readonly OptionInfo[]): string {
  const options = new Map([...others.map((one) => [one.key, one] as const), ...OPTIONS]);
  const plain = text.replaceAll("leaving out --no-hold", "--hold").replace(
    / \(in code, [^)]*\)+/g,
    "",
  );
  return replaceFlags(plain, asOption, options);
}

/**
 * A text with flags for the keys in it. `flags` are the keys that a schema's refusal may begin with.
 * A mistake in a file keeps the file's keys.
 */
export function inFlags(text: string, flags: readonly string[] = []): string {
  if (text.startsWith("In ")) return text;
  const flag = (key: string): string => `--${key.replaceAll("_", "-")}`;
  return text.replace(SCHEMA_PATH, (whole, key: string, below: string) => {
    // A flag that is repeated has the singular: `--pixel` for `pixels`.
    const name = [key, key.replace(/s$/, "")].find((one) => flags.includes(one));
    return name && !FILE_ENDING.test(whole) ? flag(name) + placeIn(below) : whole;
  }).replace(UNUSED, (keys) => keys.split(", ").map(flag).join(", "))
    .replace(KEY, (key) => OPTIONS.has(key) || flags.includes(key) ? flag(key) : key);
}

function replaceFlags(
  text: string,
  as: (option: OptionInfo, value?: string | boolean) => string,
  options: ReadonlyMap<string, OptionInfo>,
): string {
  return text.replace(FLAG, (whole, no: string | undefined, flag: string, next?: string) => {
    const option = options.get(flag.replaceAll("-", "_"));
    if (!option) return whole;
    const value = option.kind === "switch" ? !no : next && isValue(next, option) ? next : undefined;
    return as(option, value) + (next && value !== next ? ` ${next}` : "");
  }).replace(/(?<=[\w"]) \} \{ (?=\w+: )/g, ", ");
}

/** The fields in which a server of ours sends words, alone or in a list. */
const WORDED = [
  "advice",
  "error",
  "refusal",
  "notes",
  "facts",
  "pending",
  "doubts",
  "cost",
  "message",
  "reasons",
];

/** JSON for the workbench's page, with all its messages in the page's terms. */
export function pageJson(value: unknown): string {
  return wordedJson(value, (text) => reword(text, "page"));
}

/** JSON in which every message has passed through `word`. */
export function wordedJson(value: unknown, word: (text: string) => string): string {
  const worded = (one: unknown): unknown => {
    if (Array.isArray(one)) return one.map(worded);
    if (isRecord(one) && "text" in one) return { ...one, text: worded(one.text) };
    return typeof one === "string" ? word(one) : one;
  };
  return JSON.stringify(value, (key, field) => WORDED.includes(key) ? worded(field) : field);
}

function isValue(word: string, { kind, choices }: OptionInfo): boolean {
  if (choices) return choices.includes(word);
  return /^\d/.test(word) ||
    kind === "text" && (/^["#A-Z]|[=:_]/.test(word) || VALUE_WORDS.includes(word));
}

function asOption({ key, inner }: OptionInfo, value?: string | boolean): string {
  if (value === undefined) return `\`${key}\``;
  const literal = (text: string): string => /^("|[\d.]+$)/.test(text) ? text : `"${text}"`;
  if (typeof value === "boolean") return `{ ${key}: ${value} }`;
  const [name, setting] = value.split("=");
  return `{ ${key}: ${inner && setting ? `{ ${name}: ${literal(setting)} }` : literal(value)} }`;
}

function asControl({ key, inner }: OptionInfo, value?: string | boolean): string {
  const setting = value === undefined
    ? ""
    : typeof value === "boolean"
    ? value ? " on" : " off"
    : ` set to ${value}`;
  return quoted(key) + setting + (inner || WITHOUT_CONTROL.includes(key) ? " in the recipe" : "");
}

/** `duration.3` is “Duration” (frame 3). */
function asPlace(whole: string, key: string, below: string, verb: string): string {
  const isPath = verb === "must" || verb === "Invalid" || OPTIONS.has(key);
  if (!isPath || FILE_ENDING.test(whole)) return whole;
  return quoted(key) + placeIn(below.replaceAll("_", " "));
}

function placeIn(below: string): string {
  const steps = below.split(".").slice(1).map((step) =>
    /^\d+$/.test(step) ? `frame ${step}` : step
  );
  return steps.length ? ` (${steps.join(", ")})` : "";
}

function quoted(key: string): string {
  return `“${labelOf(key)}”`;
}
