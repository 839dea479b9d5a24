import type { z } from "zod";
import type { Job, RunOptions } from "../comfy/server.ts";
import type { Needs } from "./needs.ts";

/**
 * Some options, as the zod schema of each by its name. In a schema's `meta`, `value` names a flag's
 * argument, `auto` describes a default that depends on other options, `path` marks a file or a
 * list of files, `words` are the values of such an option that name no file, and `stored`
 * marks what only a saved recipe holds. A new option has no fixed default: it is optional,
 * so that the receipts of earlier batches still match.
 */
export type Shape = Record<string, z.ZodType>;

/** The checked values of some options. */
export type Parsed<S extends Shape> = z.output<z.ZodObject<S>>;

/** All that the members of a union have, such as the options of every step. */
export type Merged<Union> = (Union extends unknown ? (all: Union) => void : never) extends
  (all: infer All extends Shape) => void ? All
  : never;

/**
 * One step of the chain, declared once. The recipe schema, flags, `--help`, the sharing of work
 * between runs, `--dry-run`, `check` and the handling of options that come late all derive from it.
 */
export interface Step<Input, Output, Own extends Shape, Read extends Shape> {
  /** Its name in timings and in `--dry-run`. */
  readonly name: string;
  /** The function of the module that runs it. */
  readonly call: string;
  /** The name under which later steps get its value. */
  readonly makes: string;
  /** The options that no earlier step reads. */
  readonly options: Own;
  /** The options of earlier steps that it reads too. */
  readonly reads: Read;
  /** Those of its options that have no effect with these values. */
  ignores?(options: Parsed<Own & Read>): readonly string[];
  run(input: Input, options: Parsed<Own & Read>, run: RunOptions): Output | Promise<Output>;
  /** What it decided while it ran. The recipe takes that over, so that it repeats the run. */
  settles?(value: Output, options: Parsed<Own & Read>): Partial<Parsed<Own & Read>>;
  readonly server?: ServerUse<Input, Parsed<Own & Read>>;
}

/** What a step asks of a ComfyUI server. */
export interface ServerUse<Input, Options> {
  /** What the server must have, whatever the options. */
  readonly needs?: Needs;
  /** What it must have with these options, and what it may have for others. */
  needsWith?(options: Options): readonly Needs[];
  /** Whether it sends jobs with these options. */
  used(options: Options): boolean;
  /**
   * The jobs that it would send. What an earlier job would make is missing from `input`, and the
   * start image stands in for it.
   */
  jobs(input: Partial<Input>, options: Options): Promise<Job[]>;
  /** What the user should hear before those jobs are paid for. */
  warnings?(input: Partial<Input>, options: Options): string[];
}

/** Some entries of an object, such as the options that one step reads of another's. */
export function only<T extends object, Key extends keyof T>(all: T, ...keys: Key[]): Pick<T, Key> {
  return Object.fromEntries(keys.map((key) => [key, all[key]])) as Pick<T, Key>;
}
