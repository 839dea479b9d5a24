import { join } from "node:path";
import { checkReport, saveReport } from "../apps/report.ts";
import { FEATURES } from "../apps/trial/features.ts";
import { TRIAL_FILES, trialReport, trialText } from "../apps/trial/report.ts";
import { chooseFeatures, plannedGraphs, runTrial } from "../apps/trial/trial.ts";
import { requireServer } from "../comfy/server.ts";
import { readSprite } from "../engine/steps.ts";
import { command, optional, preset, several, toggle } from "./command.ts";
import { secretsInEnv } from "./environment.ts";
import { exampleRecipe } from "./recipes.ts";

const IDS = FEATURES.map(({ id }) => id).join(", ");

export const trialCommand = command({
  description:
    "After check, run each feature on your server, and write a report that is safe to send",
  args: {
    features: several("id", `Any of ${IDS} (default: all that are free)`),
    out: preset("dir", "Folder for the report", join("out", "trial")),
    sprite: optional("file", "A side view, which the report will show", "our knight"),
    description: optional("text", "What that sprite shows"),
    hosted: toggle("Also try a hosted model, which costs money"),
    dry_run: toggle("Contact nothing; print each feature's first graph"),
  },
  positional: ["features"],
  paths: { out: "written", sprite: "read" },
  async plan({ out, sprite, description, hosted, dry_run, ...args }, context) {
    const features = chooseFeatures(args.features, hosted);
    const given = sprite ? { sprite, description } : await exampleRecipe();
    const subject = { sprite: given.sprite!, description: description ?? given.description };
    // A bad sprite is one error, not a failure of every feature.
    await readSprite(subject.sprite);
    if (dry_run) return { data: await plannedGraphs({ subject, features }) };
    await checkReport(out, TRIAL_FILES);
    const server = requireServer(context.withServer(), "A trial", "add --dry-run");
    return async () => {
      const secrets = secretsInEnv();
      const trial = await runTrial({ subject, features, secrets }, { ...context, server });
      const { record } = trial, page = join(context.paths.shown(out), TRIAL_FILES.page);
      await saveReport(out, TRIAL_FILES, { report: await trialReport(trial), record }, context.say);
      const ok = record.features.every(({ status }) => status === "done");
      return { text: `${trialText(record)}\n\nOpen ${page}`, data: record, ok };
    };
  },
});
