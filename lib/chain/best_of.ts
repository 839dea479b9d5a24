import { range } from "../base/numbers.ts";
import { showable } from "../base/showable.ts";
import type { Recipe } from "../recipe/schema.ts";
import type { Clip } from "../steps/motion/clip.ts";

/** One recipe for each seed that `best_of` tries. */
export function candidatesOf(recipe: Recipe): Recipe[] {
  return range(0, recipe.best_of).map((n) => ({ ...recipe, seed: recipe.seed + n, best_of: 1 }));
}

/** Makes a clip for each candidate and keeps the one that scores best. Its recipe has its seed. */
export async function bestClip(
  recipe: Recipe,
  make: (candidate: Recipe) => Promise<Clip>,
  judge: (clip: Clip) => Promise<number>,
): Promise<Clip> {
  let best: Clip | undefined, most = -1;
  const scores: string[] = [];
  for (const candidate of candidatesOf(recipe)) {
    const clip = await make(candidate), score = await judge(clip);
    scores.push(`${candidate.seed}: ${score.toFixed(2)}`);
    if (score > most) [best, most] = [clip, score];
  }
  const note = `Seed ${best!.recipe!.seed} scored best before any redraw (${scores.join(", ")}).`;
  return showable({ ...best!, notes: [...best!.notes ?? [], note] });
}
