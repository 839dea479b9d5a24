import type { StandardSchemaWithJSON } from "@modelcontextprotocol/server";
import { z } from "zod";
import { isRecord } from "../../base/options/parse.ts";
import { type Arguments, only } from "../../commands/command.ts";

/**
 * Publishes one of our schemas to hosts, and lets any arguments through. The tool parses them
 * itself: parsing reads palette files, so their paths have to be checked first.
 */
export function inputSchema(
  schema: z.ZodObject,
  word: (help: string) => string,
): StandardSchemaWithJSON<Arguments> {
  const json = (): Arguments =>
    JSON.parse(
      JSON.stringify(jsonSchemaOf(schema)),
      (key, value) => key === "description" && typeof value === "string" ? word(value) : value,
    );
  return {
    "~standard": {
      version: 1,
      vendor: "spritereel",
      validate: (value) => ({ value: value as Arguments }),
      jsonSchema: { input: json, output: json },
    },
  };
}

function jsonSchemaOf(schema: z.ZodObject): Arguments {
  const json = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  const fields = Object.entries(schema.shape as Record<string, z.ZodType>);
  // Zod takes a field that converts its input for a required one, and leaves out its default.
  for (const [key, field] of fields) {
    const { data } = field.safeParse(undefined);
    if (!/undefined|object/.test(typeof data)) (json.properties![key] as Arguments).default = data;
  }
  json.required = fields.flatMap(([key, field]) => field.safeParse(undefined).success ? [] : key);
  return plain(json);
}

/** What passes to hosts as it is. One that meets a keyword it lacks may reject every tool. */
const KEYWORDS = ["description", "default", "enum", "minimum", "maximum", "required"];

/**
 * A schema in the few keywords that strict hosts share, with one type for each value. Of several
 * forms it offers the first. What our help knows of an option goes into its description.
 */
function plain(given: Arguments): Arguments {
  const [first] = (given.anyOf ?? given.oneOf ?? []) as Arguments[], node = { ...first, ...given };
  const { value, auto, properties, additionalProperties: others } = node;
  // What zod cannot describe, such as a colour, can be written as text.
  const [type] = [node.type ?? "string"].flat(),
    json: Arguments = { type, ...only(node, KEYWORDS) };
  if (json.maximum === Number.MAX_SAFE_INTEGER) delete json.maximum;
  const facts = [
    type === "string" && !/^(text|name|path)$/.test(`${value}`) && value,
    auto && `default: ${auto}`,
  ].filter(Boolean);
  if (facts.length) json.description = `${json.description} (${facts.join("; ")})`;
  if (type === "array") json.items = plain({ ...node.items as Arguments });
  if (type !== "object") return json;
  const fields = Object.entries(properties ?? {}).map(([key, field]) => [key, plain(field)]);
  const additionalProperties = isRecord(others) ? plain(others) : others;
  return { ...json, properties: Object.fromEntries(fields), additionalProperties };
}
