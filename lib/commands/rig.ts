import { rigOf, saveRig } from "../apps/rig.ts";
import { parseRecipe } from "../recipe/recipe.ts";
import { recipeSchema } from "../recipe/schema.ts";
import { PARTS, readSprite, spriteStep } from "../steps/sprite/mod.ts";
import { command, literal, only, optional } from "./command.ts";

const TAKEN = [
  ...Object.keys(spriteStep.options).filter((key) => key !== "sprite"),
  "view",
  "description",
  "rig",
];

export const rigCommand = command({
  description: "Write the parts that the puppet sees in a sprite, to correct and give to --parts",
  args: {
    sprite: literal("file", "The sprite's file"),
    out: optional(
      "file",
      "A mask to paint over (.png), or a rig file (.json)",
      "only list the parts and points",
    ),
  },
  positional: ["sprite"],
  recipe: only(recipeSchema.shape, TAKEN),
  paths: { sprite: "read", out: "written" },
  plan: ({ sprite: path, out, options }, context) => async () => {
    const recipe = parseRecipe(options);
    const sprite = await readSprite(path, recipe), { width, height } = sprite.image;
    if (out) await saveRig(sprite, out, recipe);
    const { rig: { plan, parts, doubts }, joints, points } = rigOf(sprite, recipe);
    const notes = [...sprite.notes, ...doubts];
    context.tell(notes);
    const text = [
      `${context.paths.shown(out ?? path)}: ${plan}, ${width}×${height}`,
      ...parts.map(({ name }) => `  ${PARTS[name].color} ${name}, joint ${joints[name]}`),
      ...Object.keys(points).length
        ? [`  points ${Object.entries(points).map(([name, at]) => `${name}:${at}`).join(" ")}`]
        : [],
    ].join("\n");
    return { text, data: { out, plan, width, height, joints, points, notes }, image: sprite.image };
  },
});
