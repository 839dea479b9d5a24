import { type Command, Option } from "commander";
import type { z } from "zod";
import { InputError } from "../base/errors.ts";
import { describeOptions, flagOf, type OptionInfo } from "../base/options/describe.ts";

/**
 * Gives a command one flag for each option of a schema, except those in `skip`. Returns a function
 * that collects the flags the user typed, under the options' names and not yet checked.
 */
export function addFlags(
  command: Command,
  schema: z.ZodType,
  skip: readonly string[] = [],
): () => Record<string, unknown> {
  const flags = describeOptions(schema).filter(({ key }) => !skip.includes(key)).map((info) => {
    const option = new Option(flagOf(info), helpOf(info));
    if (info.inner) option.argParser(addSetting);
    const { separator } = info;
    if (separator) {
      option.argParser((more, earlier?: string) => earlier ? earlier + separator + more : more);
    }
    command.addOption(option);
    // The opposite switch overrides a recipe file.
    if (!info.value) {
      command.addOption(
        new Option(flagOf({ ...info, fallback: String(!option.negate) })).hideHelp(),
      );
    }
    return { key: info.key, name: option.attributeName() };
  });
  return () =>
    Object.fromEntries(
      flags.filter(({ name }) => command.getOptionValueSource(name) === "cli")
        .map(({ key, name }) => [key, command.getOptionValue(name)]),
    );
}

function helpOf({ help, value, range, fallback, inner }: OptionInfo): string {
  if (inner) return `${help}; repeatable (keys: ${inner.map(({ key }) => key).join(", ")})`;
  if (!value && fallback === "true") return `Do not ${help[0].toLowerCase()}${help.slice(1)}`;
  const facts = [range, value && fallback && `default: ${fallback}`].filter(Boolean).join("; ");
  return facts ? `${help} (${facts})` : help;
}

/** Splits `KEY=VALUE` at the first `=`. */
export function splitSetting(text: string): [string, string] {
  const at = text.indexOf("=");
  if (at < 1) throw new InputError(`"${text}" is not a setting. Write KEY=VALUE.`);
  return [text.slice(0, at).trim(), text.slice(at + 1)];
}

function addSetting(text: string, earlier?: Record<string, string>): Record<string, string> {
  return { ...earlier, ...Object.fromEntries([splitSetting(text)]) };
}
