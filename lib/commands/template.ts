import { join, parse } from "node:path";
import { saveTemplate, sheetTemplate } from "../apps/sheets/template.ts";
import { InputError } from "../base/errors.ts";
import { stemOf } from "../export/names.ts";
import { parseRecipe } from "../recipe/recipe.ts";
import { recipeSchema } from "../recipe/schema.ts";
import { spriteStep } from "../steps/sprite/mod.ts";
import { command, literal, only, optional } from "./command.ts";

const TAKEN = [
  ...Object.keys(spriteStep.options).filter((key) => key !== "sprite"),
  ...["action", "preset", "description", "view", "key", "rig"],
];

export const templateCommand = command({
  description: "Write a picture and a prompt with which any image model draws a sheet for --sheet",
  args: {
    sprite: literal("file", "The sprite's file"),
    out: optional("dir", "Folder for template.png and prompt.txt", "out/SPRITE-ACTION-template"),
  },
  positional: ["sprite"],
  recipe: only(recipeSchema.shape, TAKEN),
  paths: { sprite: "read", out: "written" },
  async plan({ sprite, out, options }, { paths, tell }) {
    const recipe = parseRecipe(options, { sprite });
    if (!recipe.action) throw new InputError('Say what the sprite does, such as --action "runs".');
    const words = `${options.preset ?? recipe.action}`.split(/\s/)[0];
    const usual = join("out", stemOf(`${parse(sprite).name}-${words}-template`));
    const folder = out ?? await paths.locate(usual, "written");
    return async () => {
      const template = await sheetTemplate(recipe), { image, prompt, options, notes } = template;
      await saveTemplate(template, folder);
      tell(notes);
      const flags = `--mode ${options.mode}${options.pick ? ` --pick ${options.pick}` : ""}`;
      const text =
        `Give ${join(paths.shown(folder), "template.png")} to an image model, with the ` +
        `words in prompt.txt.\nThen: animate SPRITE --sheet ITS_PICTURE ${flags}`;
      return { text, data: { out: folder, prompt, options, notes }, image };
    };
  },
});
