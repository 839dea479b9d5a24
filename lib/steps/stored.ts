import { z } from "zod";
import { digest } from "../base/digest.ts";
import { text } from "../base/options/fields.ts";

const sentPrompt = z.strictObject({ prompt: text(), from: text() });

/** A prompt as a model got it. `from` is a digest of the options that it was written from. */
export type SentPrompt = z.output<typeof sentPrompt>;

/** The prompts that a saved recipe holds. */
export const sentSchema = z.strictObject({
  wan: sentPrompt.optional(),
  krea: sentPrompt.optional(),
}, "must be the record of prompts that spritereel saved");

/**
 * The prompt that was sent before, as long as the options it was written from are the same, and
 * otherwise `fresh`. So a saved recipe keeps its wording, and a changed action is not ignored.
 */
export function keepPrompt(
  earlier: SentPrompt | undefined,
  options: readonly unknown[],
  fresh: string,
): SentPrompt {
  const from = digest(JSON.stringify(options)).slice(0, 12);
  return earlier?.from === from ? earlier : { prompt: fresh, from };
}
