/** Rewrites the options in docs/reference.md from the recipe schema: `deno task docs`. */
import { describeOptions, type OptionInfo } from "../lib/base/options/describe.ts";
import { byTopic, OPTION_TOPICS } from "../lib/cli/topics.ts";
import { VOCABULARY } from "../lib/puppet/vocabulary.ts";
import { recipeSchema } from "../lib/recipe/schema.ts";

const PAGE = "docs/reference.md";
const START = "<!-- `deno task docs` writes this part from the steps' options. -->";
const END = "<!-- End of the written part. -->";

const line = (...cells: (string | undefined)[]): string =>
  `| ${cells.map((cell) => cell?.replaceAll("|", "\\|") ?? "").join(" | ")} |`;

function table(head: string[], rows: (string | undefined)[][]): string {
  return [head, head.map(() => "---"), ...rows].map((cells) => line(...cells)).join("\n");
}

function settings({ key, inner = [] }: OptionInfo): string {
  const rows = inner.map((info) => [`\`${info.key}\``, info.range, info.help]);
  const unset = key === "rig"
    ? "is [found from the sprite](puppet.md#the-rig)"
    : "keeps the value in the [workflow file](../workflows)";
  return `### \`${key}\`

Give each as \`--${key} key=value\`, or in a recipe as \`"${key}": { "key": value }\`. One that is not
set ${unset}.

${table(["Key", "Range", "Meaning"], rows)}`;
}

function actionTable(): string {
  const rows = VOCABULARY.map((
    { names, general, puppet, options: { action, mode, ...settings } },
  ) => [
    names.map((name) => `\`${name}\`${general.includes(name) ? "†" : ""}`).join(", "),
    puppet ? action : `${action} (needs a video model)`,
    mode,
    Object.entries(settings).map((pair) => pair.join(" ")).join(", "),
  ]);
  return `### Actions

${table(["Names", "Sentence", "Mode", "Settings"], rows)}

† In a manifest, this name lends no settings to a sentence of your own.`;
}

function optionTables(): string {
  const options = describeOptions(recipeSchema);
  const row = ({ key, value, fallback, help, range }: OptionInfo): string[] => {
    const values = range ?? (value && !/^(n|name|text)$/.test(value) && `\`${value}\``);
    return [`\`${key}\``, fallback ?? "", values ? `${help} (${values})` : help];
  };
  const groups = byTopic(options, ({ key }) => key, OPTION_TOPICS, "Other options")
    .flatMap(({ title, advice, items }) => [
      `### ${title}`,
      ...advice
        ? [advice.replace(/--([a-z-]+)/g, (_, flag) => `\`${flag.replaceAll("-", "_")}\``)]
        : [],
      table(["Key", "Default", "Meaning"], items.map(row)),
    ]);
  const flags =
    "A key's flag has hyphens: `frame_size` is `--frame-size`. A switch that is on by " +
    "default has `--no-hold`, and `sprite` is the first argument.";
  const inner = options.filter((info) => info.inner).map(settings);
  return [flags, ...groups, ...inner, actionTable()].join("\n\n");
}

/** The reference page with the options between its two markers brought up to date. */
export function withCurrentOptions(page: string): string {
  const start = page.indexOf(START);
  const end = page.indexOf(END, start);
  if (start < 0 || end < 0) throw new Error(`${PAGE} needs the lines ${START} and ${END}`);
  return [
    page.slice(0, start + START.length),
    // The formatter would pad every row to the length of the longest.
    "<!-- deno-fmt-ignore-start -->",
    optionTables(),
    "<!-- deno-fmt-ignore-end -->",
    page.slice(end),
  ].join("\n\n");
}

if (import.meta.main) {
  await Deno.writeTextFile(PAGE, withCurrentOptions(await Deno.readTextFile(PAGE)));
}
