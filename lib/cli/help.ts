import type { Command, Help, Option } from "commander";
import { byTopic, LEADS, OPTION_TOPICS, TASKS, type Topic } from "./topics.ts";

const WIDTH = 80;

/** A command's `--help`: examples, what most people need, and then the rest by task. */
export function formatHelp(command: Command, help: Help): string {
  const { examples = [], common, topics = OPTION_TOPICS } = LEADS[command.name()] ?? {};
  const wrap = (text: string, indent: number): string =>
    help.boxWrap(text, WIDTH - indent).replaceAll("\n", `\n${" ".repeat(indent)}`);
  const section = (title: string, lines: string[], advice?: string): string | false =>
    lines.length > 0 &&
    [`${title}:`, ...advice ? [`  ${wrap(advice, 2)}`] : [], ...lines].join("\n");
  const row = (term: string, text: string, indent = 26): string => {
    const head = `  ${term}  `;
    return (head.length > indent ? `  ${term}\n${" ".repeat(indent)}` : head.padEnd(indent)) +
      wrap(text, indent);
  };
  const flagRow = ({ flags, description }: Option): string => row(flags, description);

  const commands = byTopic([...command.commands], (one) => one.name(), TASKS, "Commands");
  const ordered: Topic[] = common ? [["Common options", common], ...topics] : [];
  const keyOf = (option: Option): string =>
    option.flags.match(/--(?:no-)?([\w-]+)/)![1].replaceAll("-", "_");
  const rest = common ? "Other options" : "Options";
  const flags = byTopic(help.visibleOptions(command), keyOf, ordered, rest);
  return [
    `Usage: ${help.commandUsage(command)}`,
    wrap(command.description(), 0),
    section("Examples", examples.map((example) => `  spritereel ${example}`)),
    section(
      "Arguments",
      help.visibleArguments(command).map((one) => row(one.name(), one.description)),
    ),
    ...commands.map(({ title, items, advice }) =>
      section(title, items.map((one) => row(one.name(), one.description(), 12)), advice)
    ),
    ...flags.map(({ title, items, advice }) => section(title, items.map(flagRow), advice)),
    section("For every command", help.visibleGlobalOptions(command).map(flagRow)),
    commands.length > 0 && "Each command has its own --help.",
  ].filter(Boolean).join("\n\n") + "\n";
}
