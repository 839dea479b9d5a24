import { applyPlan, checkPlan, missingIn, type Outcome } from "../apps/setup/apply.ts";
import { openComfy } from "../apps/setup/folder.ts";
import { Hub } from "../apps/setup/hub.ts";
import { EXTRAS, planSetup, type Wishes } from "../apps/setup/plan.ts";
import { formatPlan } from "../apps/setup/text.ts";
import { InputError } from "../base/errors.ts";
import { choice, list } from "../base/options/fields.ts";
import { count } from "../base/phrases.ts";
import { command, literal, type Result, toggle } from "./command.ts";

type Extra = Wishes["extras"][number];
const extras = Object.keys(EXTRAS) as [Extra, ...Extra[]];

export const setupCommand = command({
  description: "Put the missing model files and nodes into a ComfyUI folder",
  footnote: "HF_ENDPOINT names a mirror of Hugging Face.\nHF_TOKEN opens a gated repository.",
  args: {
    comfy: literal("dir", "ComfyUI's folder"),
    vram: choice("12", "16", "24").optional().meta({
      description: "The card's memory in GB; only 24 gets the published files",
      auto: "24, or --apple on Apple silicon",
    }),
    apple: toggle("Take the files that run on Apple silicon"),
    with: list(choice(...extras)).default([])
      .meta({ value: "list", description: `Also set up these: ${extras.join(", ")}` }),
    redraw: choice("krea", "none").default("krea").describe("With none, Krea is left out"),
    yes: toggle("Do not ask"),
    dry_run: toggle("Only show what is missing, with sizes and licences"),
  },
  paths: { comfy: "folder" },
  async plan({ comfy, vram, apple, with: extras, redraw, yes, dry_run }, context) {
    if (vram && apple) {
      throw new InputError("--vram is for a graphics card. Leave it out with --apple.");
    }
    const isApple = apple || Deno.build.target === "aarch64-apple-darwin";
    const hardware = vram ?? (isApple ? "apple" : "24"), folder = await openComfy(comfy);
    const [url, token] = ["HF_ENDPOINT", "HF_TOKEN"].map((name) =>
      Deno.env.get(name)?.trim() || undefined
    );
    const hub = new Hub({ url, token });
    const plan = await planSetup(folder, hub, { hardware, extras, redraw }, context);
    const shown = formatPlan(plan), data = { ...plan, added: [], failed: [], todo: [] };
    if (!missingIn(plan).length) return { data, text: `${shown}\n\nNothing is missing.` };
    if (dry_run) return { data, text: shown };
    await checkPlan(plan);
    if (!yes && !context.confirm) {
      context.say("Nothing was fetched, since there is no terminal to ask in. Pass --yes.");
      return { data, text: shown, ok: false };
    }
    return async (): Promise<Result> => {
      if (yes) context.say(shown);
      else if (!await context.confirm!(`${shown}\n\nGo ahead?`, context.signal)) {
        return { data, text: "Nothing was fetched.", ok: false };
      }
      const outcome = await applyPlan(plan, hub, context);
      return { data: { ...plan, ...outcome }, text: textOf(outcome), ok: !outcome.failed.length };
    };
  },
});

function textOf({ added, failed, todo }: Outcome): string {
  return [
    `Added ${count(added.length, "item")}.`,
    ...failed.map(({ name, error }) => `FAILED ${name}: ${error}`),
    ...todo,
    failed.length
      ? "Run setup again for the rest."
      : "Restart ComfyUI, then run the check command.",
  ].join("\n");
}
