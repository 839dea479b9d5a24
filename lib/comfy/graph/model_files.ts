import type { Graph } from "../server.ts";

const MODEL_FILE = /\.(safetensors|sft|gguf|ckpt|pth?|bin)$/i;

/** The choices of each list input of a node type, or `undefined` if a server lacks the type. */
export type Choices = Record<string, string[]> | undefined;

/** A model file, and the input of a node type that names it. */
interface ModelInput {
  readonly name: string;
  readonly type: string;
  readonly input: string;
}

/** Each input of a graph that names a model file, with the id of its node. */
export function modelFiles(graph: Graph): (ModelInput & { id: string })[] {
  return Object.entries(graph).flatMap(([id, { class_type: type, inputs }]) =>
    Object.entries(inputs).flatMap(([input, name]) =>
      typeof name === "string" && MODEL_FILE.test(name) ? [{ id, type, input, name }] : []
    )
  );
}

/**
 * The server's own names for a model file: none if it is missing, and several if the name is
 * ambiguous. An input of free text has no list to be missing from, so its name stands.
 */
export function namesOnServer({ name, input }: ModelInput, choices: Choices): string[] {
  if (!choices) return [];
  return choices[input] ? matchModelName(name, choices[input]) : [name];
}

/** A path in one spelling: forward slashes, lower case. */
function plain(name: string): string {
  return name.replaceAll("\\", "/").toLowerCase();
}

function fileName(name: string): string {
  return plain(name).split("/").at(-1)!;
}

/**
 * The choices that fit `wanted` best: none if the model is missing, several if the name is
 * ambiguous. The exact name beats the same path in other slashes or case, which beats the same
 * path inside a subfolder, which beats the same file name anywhere.
 */
export function matchModelName(wanted: string, choices: readonly string[]): string[] {
  const rules: ((choice: string) => boolean)[] = [
    (choice) => choice === wanted,
    (choice) => plain(choice) === plain(wanted),
    (choice) => plain(choice).endsWith(`/${plain(wanted)}`),
    (choice) => fileName(choice) === fileName(wanted),
  ];
  const distinct = [...new Set(choices)];
  return rules.map((rule) => distinct.filter(rule)).find((found) => found.length > 0) ?? [];
}
