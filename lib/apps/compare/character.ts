import { basename, extname } from "node:path";
import { fileURLToPath } from "node:url";
import fox from "../../../recipes/fox-walk.json" with { type: "json" };
import knight from "../../../recipes/knight-run.json" with { type: "json" };
import { InputError } from "../../base/errors.ts";
import type { StartImage } from "../../engine/results.ts";
import { readSprite, startImage } from "../../engine/steps.ts";
import type { Bitmap, Point } from "../../image/bitmap.ts";
import { loadRecipe } from "../../recipe/recipe.ts";
import type { RecipeInput } from "../../recipe/schema.ts";
import { withParts } from "../../steps/motion/puppet/mod.ts";
import { perform, performerOf, puppetMargin } from "../../steps/motion/puppet/perform.ts";
import { type Joints, type Limb, posedJoints } from "../../puppet/render/joints.ts";
import { readSentence } from "../../puppet/sentence.ts";
import { defaultCanvas } from "../../steps/start/mod.ts";

/** A sprite and an action, with the puppet's poses for the guides. */
export interface Character {
  readonly name: string;
  readonly start: StartImage;
  readonly mode: "loop" | "once";
  /** One for each frame, on the start image's grid. */
  readonly poses: readonly { readonly figure: Bitmap; readonly joints: Joints }[];
}

/** Each pose costs a job or a cell of a sheet, so the 16 of a quadruped's walk are halved. */
const MOST_POSES = 12;

const NEEDS_POSES = "The guides are drawn from the puppet's poses, so choose one of these.";

/** The running knight and the walking fox. */
export function defaultCharacters(): RecipeInput[] {
  return [knight, fox].map(({ sprite, action, description }) => ({
    sprite: fileURLToPath(new URL(`../../../recipes/${sprite}`, import.meta.url)),
    action,
    description,
  }));
}

/** Reads a recipe's sprite and poses it. The puppet must know the action. */
export async function poseCharacter(options: RecipeInput): Promise<Character> {
  const recipe = await loadRecipe(options);
  if (!recipe.sprite) throw new InputError("A character to compare on needs a sprite.");
  const sprite = await readSprite(recipe.sprite, recipe);
  const { action, manner } = readSentence(recipe.action ?? "", NEEDS_POSES);
  const margin = recipe.margin ??
    puppetMargin(sprite.image, recipe.canvas ?? defaultCanvas(sprite), withParts(recipe, sprite));
  const start = startImage(sprite, { ...recipe, margin }), { grid: side, at } = start;
  const performer = performerOf(withParts(recipe, sprite)), { seed } = recipe;
  const stage = { side, origin: at, seed, key: start.key.color, manner };
  const { frames, beats, rig } = perform(sprite.image, action, { ...stage, ...performer });
  // A rig faces right, so a sprite that faces left is posed in the mirror.
  const place = ({ x, y }: Point): Point => ({
    x: at.x + (performer.facing === "left" ? sprite.image.width - x : x),
    y: at.y + y,
  });
  const placeLimb = ([a, b, c]: Limb): Limb => [place(a), place(b), place(c)];
  const poses = beats.map((beat, i) => {
    const { head, neck, legs, arms } = posedJoints(rig, beat);
    const joints = {
      head: place(head),
      neck: place(neck),
      legs: legs.map(placeLimb),
      arms: arms.map(placeLimb),
    };
    return { figure: frames[i], joints };
  }).filter((_, i) => i % Math.ceil(beats.length / MOST_POSES) === 0);
  return { name: basename(recipe.sprite, extname(recipe.sprite)), start, mode: action.mode, poses };
}
