import { type Command as Program, Option } from "commander";
import { z } from "zod";
import { describeOptions, flagOf, type OptionInfo } from "../base/options/describe.ts";
import type { Say } from "../base/progress.ts";
import { DEFAULT_TIMING } from "../comfy/client/http.ts";
import { DEFAULT_IN_FLIGHT } from "../comfy/connect.ts";
import { DEFAULT_SPEND_LIMIT, dollars } from "../comfy/paid/budget.ts";
import {
  type Arguments,
  type Command,
  type Shape,
  splitSetting,
  without,
} from "../commands/command.ts";
import { DEFAULT_URL } from "../commands/environment.ts";

function shapeOf(row: Command): Shape {
  return { ...row.args, ...row.flags ?? { ...row.options, ...row.recipe } };
}

/** The arguments of a row that have a flag. */
export function flagKeys(row: Command): string[] {
  return Object.keys(without(shapeOf(row), row.positional ?? []));
}

/**
 * Gives a subcommand the arguments, flags and help of a row. Returns a function that collects what
 * the user typed, under the row's names and not yet checked.
 */
export function addFlags(program: Program, row: Command): (say: Say) => Arguments {
  const shape = shapeOf(row);
  const { positional = [], footnote } = row, flags = new Map<string, string>();
  const overridden = new Set<string>();
  program.description(row.description);
  if (footnote) program.addHelpText("after", `\n${footnote}`);
  for (const info of describeOptions(z.object(shape))) {
    // `bare` is the value of a flag that is given without one.
    const { key, separator } = info, { repeated, alias, bare } = shape[key].meta() ?? {};
    const isRequired = key in row.args && !shape[key].safeParse(undefined).success;
    if (positional.includes(key)) {
      const name = repeated ? `${key}...` : key;
      program.argument(isRequired ? `<${name}>` : `[${name}]`, info.help);
      continue;
    }
    const flag = bare ? flagOf(info).replace(/<(.*)>/, "[$1]") : flagOf(info);
    const names = [key === "out" && "-o", flag, alias].filter(Boolean).join(", ");
    const option = new Option(names, helpOf(info)).makeOptionMandatory(isRequired).preset(bare);
    if (repeated) option.argParser((more, earlier: string[] = []) => [...earlier, more]);
    else if (info.inner) option.argParser(addSetting);
    else if (separator) {
      option.argParser((more, earlier?: string) => earlier ? earlier + separator + more : more);
    } else if (info.value) {
      option.argParser((value, earlier = value) => {
        if (earlier !== value) overridden.add(option.long!);
        return value;
      });
    }
    program.addOption(option);
    flags.set(key, option.attributeName());
    // The opposite switch overrides a recipe file.
    if (!info.value && !alias) {
      program.addOption(new Option(flagOf({ ...info, fallback: `${!option.negate}` })).hideHelp());
    }
  }
  return (say) => {
    overridden.forEach((flag) => say(`${flag} takes one value, so only its last counts.`));
    return Object.fromEntries([
      ...positional.map((key, i) => [key, program.processedArgs[i]]),
      ...[...flags].filter(([, name]) => program.getOptionValueSource(name) === "cli")
        .map(([key, name]) => [key, program.getOptionValue(name)]),
    ]);
  };
}

function helpOf({ help, value, range, fallback, inner }: OptionInfo): string {
  if (inner) return `${help}; repeatable (keys: ${inner.map(({ key }) => key).join(", ")})`;
  if (!value && fallback === "true") return `Do not ${help[0].toLowerCase()}${help.slice(1)}`;
  const facts = [range, value && fallback && `default: ${fallback}`].filter(Boolean).join("; ");
  return facts ? `${help} (${facts})` : help;
}

function addSetting(text: string, earlier?: Record<string, string>): Record<string, string> {
  return { ...earlier, ...Object.fromEntries([splitSetting(text)]) };
}

const SETTINGS = {
  SPRITEREEL_IN_FLIGHT: [
    "--in-flight <n>",
    `Most jobs on the servers at once (default: ${DEFAULT_IN_FLIGHT})`,
  ],
  SPRITEREEL_MIN_FREE_RAM: ["--min-free-ram <gb>", "Wait for this much free RAM before a Wan job"],
  SPRITEREEL_PATIENCE: [
    "--patience <seconds>",
    `Wait this long for a server that is silent (default: ${DEFAULT_TIMING.patience / 1000})`,
  ],
  SPRITEREEL_SPEND_LIMIT: [
    "--spend-limit <usd>",
    `Most that this command may spend on hosted models (default: ${dollars(DEFAULT_SPEND_LIMIT)})`,
  ],
  SWARM_BACKENDS: ["--swarm-backends <ids>", "The address is SwarmUI; use these back ends: 0,1,2"],
};

/**
 * Adds the global flags that describe the servers. Each setting overrides its environment variable,
 * which is how it reaches both `serverFromEnv` and the notebooks that this process starts.
 */
export function addServerFlags(program: Program): void {
  program.option(
    "--url <url>",
    `A ComfyUI or Comfy Cloud address; repeat it for several (default: COMFY_URL, else ${DEFAULT_URL})`,
    addUrl,
  );
  for (const [variable, [flags, help]] of Object.entries(SETTINGS)) {
    const option = new Option(flags, help);
    program.addOption(option);
    program.on(`option:${option.name()}`, (value: string) => Deno.env.set(variable, value));
  }
  // It has no variable, so that it cannot be left on.
  program.option("--pay-again", "Send a job again that may have been billed and is lost");
}

/** Makes one list, as in `COMFY_URL`. A scheme marks beyond doubt where an address begins. */
function addUrl(url: string, earlier?: string): string {
  if (!earlier || !url) return earlier || url;
  return `${earlier} ${url.includes("://") ? url : `http://${url}`}`;
}
