/** Writes docs/options.md from the recipe schema: `deno task docs`. */
import { describeOptions, flagOf, type OptionInfo } from "../lib/base/options/describe.ts";
import { recipeSchema } from "../lib/recipe/schema.ts";

const line = (...cells: (string | undefined)[]): string =>
  `| ${cells.map((cell) => cell?.replaceAll("|", "\\|") ?? "").join(" | ")} |`;

function table(head: string[], rows: (string | undefined)[][]): string {
  return [head, head.map(() => "---"), ...rows].map((cells) => line(...cells)).join("\n");
}

function settings({ key, inner = [] }: OptionInfo): string {
  const rows = inner.map((info) => [`\`${info.key}\``, info.range, info.help]);
  const unset = key === "rig"
    ? "is [found from the sprite](rig.md)"
    : "keeps the value in the [workflow file](../workflows)";
  return `## \`${key}\`

Give each as \`--${key} key=value\`, or in a recipe as \`"${key}": { "key": value }\`. One that is not
set ${unset}.

${table(["Key", "Range", "Meaning"], rows)}`;
}

/** The text of the reference page. */
export function referencePage(): string {
  const options = describeOptions(recipeSchema);
  const rows = options.map((info) => [
    `\`${info.key}\``,
    { version: "", sprite: "first argument" }[info.key] ?? `\`${flagOf(info)}\``,
    info.fallback,
    info.range ? `${info.help} (${info.range})` : info.help,
  ]);
  return `<!-- deno-fmt-ignore-file -->
<!-- Made by \`deno task docs\` from lib/run/schema.ts. -->

# Options

A recipe is a JSON object of these keys, and the module's functions take the same object. A flag
overrides the recipe. Paths in a recipe are relative to its file; paths in flags, to the folder where
you typed the command.

${table(["Key", "Flag", "Default", "Meaning"], rows)}

${options.filter((info) => info.inner).map(settings).join("\n\n")}
`;
}

if (import.meta.main) await Deno.writeTextFile("docs/options.md", referencePage());
