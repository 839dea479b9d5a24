import { z } from "zod";
import { fieldsOf } from "./parse.ts";

/** What the help and the reference page say of one option. */
export interface OptionInfo {
  readonly key: string;
  readonly help: string;
  /** What its flag takes, such as `n` or `loop|once`; nothing for a switch. */
  readonly value?: string;
  readonly range?: string;
  /** What kind of value it is, for a form. */
  readonly kind: "switch" | "whole" | "number" | "choice" | "text";
  readonly choices?: readonly string[];
  readonly min?: number;
  readonly max?: number;
  /** Its default, in words. */
  readonly fallback?: string;
  /** For a list, what joins the values of a repeated flag. */
  readonly separator?: string;
  /** The options inside it, for `wan` and `krea`. */
  readonly inner?: readonly OptionInfo[];
}

/** Describes every option of an object schema. */
export function describeOptions(schema: z.ZodType): OptionInfo[] {
  const fields = Object.entries(fieldsOf(schema) ?? {});
  return fields.filter(([, field]) => !field.meta()?.stored).map(([key, field]) => {
    const meta = (field.meta() ?? {}) as Partial<
      Record<"description" | "value" | "auto" | "separator", string>
    >;
    const core = innermost(field), preset = field.safeParse(undefined).data;
    const numeric = core instanceof z.ZodNumber;
    const bounded = numeric && (core.maxValue ?? Infinity) < Number.MAX_SAFE_INTEGER;
    const kind = core instanceof z.ZodEnum ? core.options.join("|") : numeric ? "n" : "text";
    return {
      key,
      help: meta.description ?? "",
      ...kindOf(core),
      value: core instanceof z.ZodBoolean ? undefined : meta.value ?? kind,
      range: bounded && !meta.value ? `${core.minValue} to ${core.maxValue}` : undefined,
      fallback: meta.auto ?? (/undefined|object/.test(typeof preset) ? undefined : String(preset)),
      separator: meta.separator ?? (core instanceof z.ZodArray ? "," : undefined),
      inner: fieldsOf(field) && describeOptions(field),
    };
  });
}

/** The flag of an option. A switch that is on by default has a `--no-` flag. */
export function flagOf({ key, value, fallback }: OptionInfo): string {
  const name = key.replaceAll("_", "-");
  return value ? `--${name} <${value}>` : fallback === "true" ? `--no-${name}` : `--${name}`;
}

function kindOf(core: z.core.$ZodType): Pick<OptionInfo, "kind" | "choices" | "min" | "max"> {
  if (core instanceof z.ZodBoolean) return { kind: "switch" };
  if (core instanceof z.ZodEnum) return { kind: "choice", choices: core.options.map(String) };
  if (!(core instanceof z.ZodNumber)) return { kind: "text" };
  const kind = core.format?.includes("int") ? "whole" : "number";
  return { kind, min: core.minValue ?? undefined, max: core.maxValue ?? undefined };
}

function innermost(schema: z.core.$ZodType): z.core.$ZodType {
  if (schema instanceof z.ZodDefault || schema instanceof z.ZodOptional) {
    return innermost(schema.unwrap());
  }
  return schema instanceof z.ZodPipe ? innermost(schema.out) : schema;
}
