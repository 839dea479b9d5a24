// Changes one character of a manifest's text. All else stays as its author wrote it, comments too.

import { applyEdits, modify } from "jsonc-parser";
import { parseJson } from "../../base/files/parse_json.ts";
import { jsonText } from "../../base/files/write.ts";
import { isRecord, knownSpelling } from "../../base/options/parse.ts";
import { type Actions, type Manifest, spelledOut } from "./manifest.ts";

type Entry = Record<string, unknown>;

/** A change to a character. `null` removes what it stands for. */
export interface Amendment {
  /** Its options, or for a new character all that it is. */
  readonly options?: Entry;
  /** Options for actions, which are added if they are new. */
  readonly actions?: Readonly<Record<string, Entry | null>>;
  readonly variants?: Entry;
  readonly held?: Entry;
  readonly directions?: Entry;
}

/** A manifest without characters, which is not valid until it has one. */
export const EMPTY_MANIFEST = jsonText({ version: 1, characters: {} });

/** A character as a manifest has it, in its long form. */
export function entryOf({ characters }: Manifest, name: string): Entry {
  const written = characters[name];
  return typeof written === "string" ? { sprite: written } : written ?? {};
}

/** The text of a manifest whose character `name` is changed or added. */
export function amended(
  text: string,
  name: string,
  { options = {}, actions, ...tables }: Amendment,
): string {
  const manifest = parseJson(text, "The manifest") as Manifest, entry = entryOf(manifest, name);
  const set = (path: string[], value: unknown): void => {
    const formattingOptions = { insertSpaces: true, tabSize: 2 };
    text = applyEdits(
      text,
      modify(text, ["characters", name, ...path], value ?? undefined, { formattingOptions }),
    );
  };
  if (entry !== manifest.characters[name]) set([], entry);
  const spelled = (key: string): string => knownSpelling(key, Object.keys(entry));
  for (const [key, value] of Object.entries(options)) set([spelled(key)], value);
  for (const [table, changes] of Object.entries(tables)) {
    for (const [key, value] of Object.entries(changes ?? {})) set([table, key], value);
  }
  if (!actions) return text;
  const namesIn = (all: Actions = []): readonly string[] =>
    isRecord(all) ? Object.keys(all) : all as string[];
  const shared = namesIn(manifest.actions);
  let own = entry.actions as Entry | string[] | undefined ?? {};
  if (Array.isArray(own)) {
    // A list means these actions alone, where an object adds to the shared ones.
    own = Object.fromEntries([
      ...shared.map((one) => [one, false]),
      ...own.map((one) => [one, {}]),
    ]);
    set(["actions"], own);
  }
  for (const [action, change] of Object.entries(actions)) {
    const earlier = (own as Entry)[action];
    const merged = Object.entries({ ...earlier ? spelledOut(earlier) as Entry : {}, ...change })
      .filter(([, value]) => value !== null);
    set(
      ["actions", action],
      change ? Object.fromEntries(merged) : shared.includes(action) ? false : null,
    );
  }
  return text;
}
